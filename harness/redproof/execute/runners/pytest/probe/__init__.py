"""Runs inside the project's pytest: it pauses at checkpoints, and forks there for each run."""
