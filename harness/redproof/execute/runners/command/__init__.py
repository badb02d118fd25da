"""The reference runner: the mutant on disk, and the project's own pytest command on the whole suite."""
