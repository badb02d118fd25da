"""Runs inside the project's own interpreter, 3.10 or later, so it imports only the stdlib and pytest."""
