"""Runs the project's guards on mutants, in private copies of the project."""
