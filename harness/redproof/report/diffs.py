"""Edits as people and tools read them: changed lines, positions, and a patch."""

import bisect
import difflib
import io
import itertools
import operator
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from redproof.model import Edit, Source
from redproof.model.errors import UsageError
from redproof.project.sources import edited


class Hunk(NamedTuple):
    """From `line` on, `removed` lines give way to `added`."""

    path: str
    line: int
    removed: int
    added: list[str]


class Lines:
    """One file, indexed once for the many mutants in it."""

    def __init__(self, source: Source) -> None:
        self._encoding = source.encoding
        self._stored = source.text.encode(source.encoding)
        lines = self._stored.splitlines(keepends=True)
        self._starts = [0, *itertools.accumulate(map(len, lines))]
        self._last = len(lines) if self._stored.endswith((b"\n", b"\r")) else max(len(lines) - 1, 0)
        self.text = self._split(self._stored)

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column. Columns count UTF-16 units, as editors and browsers do."""
        row = self._row(offset)
        before = self._decoded(self._stored[self._starts[row] : offset])
        return row + 1, len(before.encode("utf-16-le")) // 2 + 1

    def replacement(self, edits: list[Edit]) -> str:
        """What stands from the start of the first of these sorted edits to the end of the last."""
        return self._decoded(self._spliced(edits, edits[0].start, edits[-1].end))

    def hunks(self, edits: list[Edit]) -> Iterator[Hunk]:
        groups: list[list[Edit]] = []
        for edit in edits:
            if not groups or self._row(edit.start) > self._row(groups[-1][-1].end) + 1:
                groups.append([])
            groups[-1].append(edit)
        for group in groups:
            first, after = self._row(group[0].start), min(self._row(group[-1].end) + 1, len(self.text))
            old = self.text[first:after]
            new = self._split(self._spliced(group, self._starts[first], self._starts[after]))
            while old and new and old[-1] == new[-1]:
                old, new = old[:-1], new[:-1]
            while old and new and old[0] == new[0]:
                old, new, first = old[1:], new[1:], first + 1
            yield Hunk(group[0].path, first + 1, len(old), new)

    def _row(self, offset: int) -> int:
        return min(bisect.bisect_right(self._starts, offset) - 1, self._last)

    def _spliced(self, edits: list[Edit], start: int, end: int) -> bytes:
        pieces = []
        for edit in edits:
            pieces += [self._stored[start : edit.start], edit.text.encode(self._encoding)]
            start = edit.end
        return b"".join(pieces) + self._stored[start:end]

    def _split(self, stored: bytes) -> list[str]:
        return [self._decoded(line) for line in stored.splitlines()]

    def _decoded(self, stored: bytes) -> str:
        return stored.decode(self._encoding, "replace").removeprefix("\ufeff")


def index(sources: Mapping[str, Source]) -> dict[str, Lines]:
    return {path: Lines(source) for path, source in sources.items()}


def by_file(edits: Iterable[Edit]) -> dict[str, list[Edit]]:
    files: dict[str, list[Edit]] = {}
    for edit in edits:
        files.setdefault(edit.path, []).append(edit)
    return {path: sorted(found, key=lambda edit: edit.start) for path, found in files.items()}


def hunks(edits: Iterable[Edit], files: Mapping[str, Lines]) -> list[Hunk]:
    return [hunk for path, own in by_file(edits).items() if path in files for hunk in files[path].hunks(own)]


def rows(hunk: Hunk, lines: Lines, context: int) -> list[tuple[int | None, str, str]]:
    """The hunk among its neighbours: a line's old number, its sign and its text."""
    start, end = hunk.line - 1, hunk.line - 1 + hunk.removed

    def old(sign: str, first: int, after: int) -> list[tuple[int | None, str, str]]:
        return [(number, sign, text) for number, text in enumerate(lines.text[first:after], first + 1)]

    before = old(" ", max(start - context, 0), start) + old("-", start, end)
    return [*before, *((None, "+", text) for text in hunk.added), *old(" ", end, end + context)]


def margins(removed: list[str], added: list[str]) -> tuple[int, int] | None:
    """Where one line replaces one, how many characters they share at the start and at the end."""
    if len(removed) != 1 or len(added) != 1:
        return None
    start = _shared_start(removed[0], added[0])
    return start, _shared_start(removed[0][start:][::-1], added[0][start:][::-1])


def _shared_start(one: str, other: str) -> int:
    return len([*itertools.takewhile(bool, map(operator.eq, one, other, strict=False))])


def patch(edits: Iterable[Edit], sources: Mapping[str, Source]) -> bytes:
    """For `git apply` in the project's folder.

    It has no `diff --git` line, which would make git take paths from the top of the repository.
    """
    lines: list[bytes] = []
    for path, own in by_file(edits).items():
        if path not in sources:
            raise UsageError(f"the results do not hold the text of {path}; run redproof again")
        old, new = (io.BytesIO(edited(sources[path], made)).readlines() for made in ((), own))
        lines += difflib.diff_bytes(difflib.unified_diff, old, new, _label("a", path), _label("b", path))
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
    )


def _label(side: str, path: str) -> bytes:
    name = f"{side}/{path}".encode()
    escaped = re.sub(rb'["\\\x00-\x1f]', lambda found: b"\\%03o" % ord(found[0]), name)
    if escaped != name:
        return b'"%b"' % escaped
    return name + b"\t" if b" " in name else name
