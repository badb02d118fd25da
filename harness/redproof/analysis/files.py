"""A source file: its bytes, its lines, and what its language's reader found in it."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from redproof.model import Edit, Source

if TYPE_CHECKING:
    from redproof.analysis.syntax import Call, Handler, Import, Scope


class File:
    def __init__(self, path: str, source: Source) -> None:
        self.path = path
        self.encoding = source.encoding
        # Always UTF-8, with the BOM and the line endings as they are stored.
        self.code = source.text.encode()
        # By the last name of what they call.
        self.calls: dict[str, list[Call]] = {}
        # Each with the name that it binds.
        self.imports: list[tuple[str, Import]] = []
        self.scopes: list[Scope] = []
        self.handlers: list[Handler] = []
        self._deferred: dict[Scope, tuple[int, Callable[[], None]]] = {}
        self._strings: list[tuple[int, int]] = []

    def defer(self, scope: Scope, start: int, read: Callable[[], None]) -> None:
        """A reader may put off a definition's inside until it is needed, which most never are."""
        self._deferred[scope] = start, read

    def complete(self, scope: Scope) -> None:
        if scope in self._deferred:
            self._deferred.pop(scope)[1]()

    def complete_with(self, word: str) -> None:
        sought = word.encode()
        for scope, (start, _) in list(self._deferred.items()):
            if self.code.find(sought, start, scope.end) >= 0:
                self.complete(scope)

    def note_string(self, start: int, end: int) -> None:
        """A literal that may hold line breaks or code, which edits must take care with."""
        insort(self._strings, (start, end))

    def strings_from(self, start: int, end: int) -> list[tuple[int, int]]:
        """The noted strings that begin in this span."""
        return self._strings[bisect_left(self._strings, (start, 0)) : bisect_left(self._strings, (end, 0))]

    @cached_property
    def line_starts(self) -> list[int]:
        starts = [3 if self.code.startswith(b"\xef\xbb\xbf") else 0]
        for line in self.code[starts[0] :].splitlines(keepends=True):
            starts.append(starts[-1] + len(line))
        return starts

    def line(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def column(self, offset: int) -> int:
        """In characters, from 1."""
        return len(self.code[self.line_starts[self.line(offset) - 1] : offset].decode()) + 1

    def line_of(self, edit: Edit) -> int:
        if self.encoding == "utf-8":
            return self.line(edit.start)
        return self.line(
            len(self.code.decode().encode(self.encoding)[: edit.start].decode(self.encoding).encode())
        )

    def edit(self, start: int, end: int, text: str) -> Edit:
        if self.encoding != "utf-8":
            start, end = (len(self.code[:offset].decode().encode(self.encoding)) for offset in (start, end))
        return Edit(self.path, start, end, text)
