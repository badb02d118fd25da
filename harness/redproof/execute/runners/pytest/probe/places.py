"""Tells whose a path is: the private copy's, the user's, or the machine's."""

import os
from typing import Any


class Places:
    def __init__(self, setup: dict[str, Any]) -> None:
        self.setup = setup
        self.copy = os.getcwd() + os.sep
        self.private: str = setup["private"] + os.sep
        self.pristine: str = setup["pristine"] + os.sep
        self.original: str = setup["original"] + os.sep
        self.import_roots: list[str] = setup["import_roots"]

    def relative(self, path: str) -> str | None:
        """The project's name for an absolute path, if it is in the copy."""
        return path[len(self.copy) :].replace(os.sep, "/") if path.startswith(self.copy) else None

    def of_code(self, filename: str) -> str | None:
        """The same for a code object's file name, which may be relative, or not a path at all."""
        if filename.startswith("<"):
            return None
        return self.relative(os.path.realpath(filename))

    def source_of(self, path: str) -> str | None:
        """The Python file that opening `path` gives a view of, through its bytecode or directly."""
        name = self.relative(path)
        if name and name.endswith(".pyc"):
            folder, _, cached = name.rpartition("__pycache__/")
            return f"{folder}{cached.partition('.')[0]}.py"
        return name if name and name.endswith(".py") else None
