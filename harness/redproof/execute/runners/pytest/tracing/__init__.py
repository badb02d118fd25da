"""Runs inside the project's pytest during the survey, and records what each test runs and reads."""
