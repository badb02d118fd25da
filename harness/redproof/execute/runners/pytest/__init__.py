"""The controller's side of pytest. The other side, in the project's interpreter, is `probe`."""
