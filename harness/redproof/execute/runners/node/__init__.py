"""Runs a Node project's tests, in vitest or jest. `driver/` is the part that runs inside Node."""
