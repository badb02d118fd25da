"""One package for each way to run a project's tests."""
