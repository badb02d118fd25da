"""Notes the files and the environment variables that the tests read."""

import os
import sys
from typing import Any

from .paths import Paths

# Looking up source text on someone's behalf, and looking at it only to import or to show it.
_GO_BETWEENS = (__package__, "linecache", "tokenize", "inspect", "pathlib", "codecs")
_BYSTANDERS = ("importlib._", "_frozen_importlib", "_pytest", "doctest", "traceback", "warnings", "_py_warn")


class Reads:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self.files: set[str] = set()
        self.variables: set[str] = set()
        # The project's Python files, in the order in which they were first opened.
        self.opened: dict[str, None] = {}
        self._read: set[str] = set()
        self._inspected: set[str] = set()
        self._note_variables()
        opening = self._opening

        def on_event(event: str, arguments: tuple[Any, ...]) -> None:
            if event == "open":
                opening(*arguments)

        sys.addaudithook(on_event)

    def take(self) -> tuple[list[str], list[str]]:
        """The Python files read as text since the last call, and those of them looked up by line."""
        taken = sorted(self._read), sorted(self._inspected)
        self._read, self._inspected = set(), set()
        return taken

    def _opening(self, path: Any, mode: str | None, flags: int) -> None:
        if isinstance(path, int) or flags & os.O_WRONLY:
            return
        name = os.path.abspath(os.fsdecode(path))
        if not name.endswith(".pyc"):
            self.files.add(name)
        if source := self._paths.source_of(name):
            self.opened[source] = None
            frame, is_by_line = sys._getframe(), False
            while frame.f_back and str(frame.f_globals.get("__name__")).startswith(_GO_BETWEENS):
                is_by_line |= frame.f_globals["__name__"] == "linecache"
                frame = frame.f_back
            if not str(frame.f_globals.get("__name__")).startswith(_BYSTANDERS):
                self._read.add(source)
                self._inspected.update([source] * is_by_line)

    def _note_variables(self) -> None:
        kind, note = type(os.environ), self.variables.add
        look_up = kind.__getitem__

        def looking_up(environment: Any, name: Any) -> Any:
            if type(name) is str:
                note(name)
            return look_up(environment, name)

        kind.__getitem__ = looking_up  # type: ignore[method-assign]
