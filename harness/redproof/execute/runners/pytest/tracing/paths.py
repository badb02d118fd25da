"""The project's names for the paths of its copy."""

import os


class Paths:
    def __init__(self, root: str) -> None:
        self._root = root + os.sep

    def relative(self, path: str) -> str | None:
        """For an absolute path, if it is in the copy."""
        return path[len(self._root) :].replace(os.sep, "/") if path.startswith(self._root) else None

    def of_code(self, filename: str) -> str | None:
        """For a code object's file name, which may be relative, or not a path at all."""
        return None if filename.startswith("<") else self.relative(os.path.realpath(filename))

    def source_of(self, path: str) -> str | None:
        """The Python file that opening `path` gives a view of, through its bytecode or directly."""
        name = self.relative(path)
        if name and name.endswith(".pyc"):
            folder, _, cached = name.rpartition("__pycache__/")
            return f"{folder}{cached.partition('.')[0]}.py"
        return name if name and name.endswith(".py") else None
