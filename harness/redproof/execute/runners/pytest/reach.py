"""Which steps of the survey an edit can make a difference to."""

import bisect
import itertools
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol

from redproof.execute.runners.pytest.outline import Function, Outline, outline
from redproof.execute.runners.pytest.syntax import tree_of
from redproof.model import Edit, Record
from redproof.project.sources import decode, edited

_CLAUSE = re.compile(rb"\s*(elif|else|except|finally)\b")


class Coverage(Protocol):
    def running(self, path: str, first: int, last: int) -> int:
        """The steps that run any of these lines, as bits."""


class Reach(Record, frozen=True):
    # The steps that run the edited statements, and those that must be taken to depend on the edit.
    running: int
    affected: int
    # The innermost function that holds the edit.
    function: Function | None
    added_lines: int


class SourceMap:
    def __init__(self, path: str, stored: bytes) -> None:
        self.path = path
        self._stored = stored
        self._source = decode(path, stored)
        self.outline = Outline([], [], [])
        with suppress(SyntaxError, ValueError, RecursionError):
            self.outline = outline(tree_of(self._source.text))
        lengths = map(len, self._stored.splitlines(keepends=True))
        self._line_starts = [0, *itertools.accumulate(lengths)]
        self.line_count = len(self._line_starts)

    def reach(self, edit: Edit, survey: Coverage) -> Reach:
        replaced = self._stored[edit.start : edit.end]
        first, last = self.lines_of(edit)
        if not replaced and edit.start == self._line_starts[first - 1] and edit.text[:1].isspace():
            first = max(1, first - 1)  # indented lines put in between two statements may follow either
        holders = [each for each in self.outline.functions if each.first <= first and last <= each.last]
        function = max(holders, key=lambda each: each.first, default=None)
        if function and self._dedents(edit, function.first):
            function = None
        statements = self._statements(first, last)
        whole = (function.first, function.last) if function else (0, self.line_count)
        around = survey.running(self.path, *whole)
        running = survey.running(self.path, statements[0][0], statements[-1][1]) if statements else around
        # Anything else may change which block its neighbours belong to.
        is_contained = len(statements) == 1 and self._is_within(edit, *statements[0])
        added_lines = edit.text.count("\n") - replaced.count(b"\n")
        return Reach(running, (running if is_contained else around), function, added_lines)

    def protected(self, edit: Edit, survey: Coverage) -> int:
        """The steps that run the code whose handler the edit is in."""
        line, steps = self._line(edit.start), 0
        for first, last, protected in self.outline.handlers:
            if first <= line <= last:
                for start, end in self._statements(protected, protected):
                    steps |= survey.running(self.path, start, end)
        return steps

    def lines_of(self, edit: Edit) -> tuple[int, int]:
        return self._line(edit.start), self._line(max(edit.start, edit.end - 1))

    def text_of(self, line: int) -> str:
        return self._stored[self.start_of(line) : self.start_of(line + 1)].decode(errors="replace")

    def start_of(self, line: int) -> int:
        return self._line_starts[min(line, self.line_count) - 1]

    def outermost(self, function: Function) -> Function:
        return next(each for each in self.outline.functions if each.first <= function.first <= each.last)

    def unit_text(self, function: Function, edits: Sequence[Edit]) -> str:
        """As little text as defines the function with its edits, on the same lines as in the file."""
        stored = edited(self._source, edits)
        if function.unit:
            starts, growth = self._line_starts, len(stored) - len(self._stored)
            pieces, done = [], 0
            for first, last in function.unit:
                end = starts[last] + (growth if last == function.last else 0)
                pieces += [b"\n" * (first - 1 - done), stored[starts[first - 1] : end]]
                done = last
            stored = b"".join(pieces)
        return stored.decode(self._source.encoding).removeprefix("\ufeff")

    def _line(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)

    def _statements(self, first: int, last: int) -> list[tuple[int, int]]:
        statements = self.outline.statements
        start = bisect.bisect_left(statements, first, key=lambda lines: lines[1])
        return statements[start : bisect.bisect_right(statements, last, key=lambda lines: lines[0])]

    def _is_within(self, edit: Edit, first: int, last: int) -> bool:
        """Whether the edit replaces part or all of one statement, which stays where it is among the rest."""
        start, end = self._line_starts[first - 1], self._line_starts[last]
        old = self._stored[start:end]
        indent = _indent(old)
        if edit.start < start + indent or edit.end > start + len(old.rstrip()):
            return False
        new = self._stored[start : edit.start] + edit.text.encode() + self._stored[edit.end : end]
        return _indent(new) == indent and _clause(new) == _clause(old) and not self._dedents(edit, first)

    def _dedents(self, edit: Edit, reference: int) -> bool:
        """Whether it leaves a line less indented than the line `reference`."""
        start, end = self.start_of(self._line(edit.start)), self._stored.find(b"\n", edit.end)
        tail = self._stored[edit.end : end if end >= 0 else None]
        lines = (self._stored[start : edit.start] + edit.text.encode() + tail).splitlines()
        if self._stored[start : edit.start].strip():  # it begins as before, perhaps inside of a string
            del lines[0]
        least = _indent(self._stored[self.start_of(reference) : self.start_of(reference + 1)])
        return any(line.strip() and _indent(line) < least for line in lines)


def _indent(text: bytes) -> int:
    return len(text) - len(text.lstrip())


def _clause(statement: bytes) -> bytes | None:
    """The keyword that makes it a part of the statement before it."""
    keyword = _CLAUSE.match(statement)
    return keyword[1] if keyword else None
