"""Reads source code into one small syntax, and traces values through it. It knows no queue library."""
