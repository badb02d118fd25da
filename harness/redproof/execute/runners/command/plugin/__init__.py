"""Runs inside the project's pytest, on its public hooks alone. Python 3.10 and pytest 7 are the oldest."""
