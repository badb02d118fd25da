"""Where the lines that a fix wrote are today, and the file with the old lines back in their place."""

import codecs
import io
from collections.abc import Callable, Iterator
from typing import NamedTuple

from redproof.project.git import Hunk, compare

Lines = list[bytes]
_CONTEXT = 3


class Passage(NamedTuple):
    """The same stretch of a file with and without the fix."""

    fixed: Lines
    buggy: Lines
    # A commit gives the whole file. A patch gives an excerpt, and the index of its first line.
    start: int | None = None


class ConflictError(Exception):
    """The message says what stands in the way of undoing the fix in one file."""


def plain_lines(stored: bytes) -> Lines:
    """Without a BOM, and each ending in a line feed."""
    stream = io.BytesIO(stored.removeprefix(codecs.BOM_UTF8))
    return [line.removesuffix(b"\n").rstrip(b"\r") + b"\n" for line in stream]


def undone(today: Lines, passages: list[Passage], is_optional: Callable[[Lines, Lines], bool]) -> Lines:
    """A hunk that cannot be placed is passed over if `is_optional(fixed, buggy)`."""
    placed = [each for passage in passages for each in _placed(today, passage, is_optional)]
    lines: Lines = []
    done = 0
    for span, buggy in sorted(placed, key=lambda each: (each[0].start, each[0].stop)):
        if span.start < done:
            raise ConflictError(f"it changes line {span.start + 1} twice")
        lines += today[done : span.start] + buggy
        done = span.stop
    return lines + today[done:]


def cut(lines: Lines, span: range) -> Lines:
    return lines[span.start : span.stop]


def _placed(
    today: Lines, passage: Passage, is_optional: Callable[[Lines, Lines], bool]
) -> Iterator[tuple[range, Lines]]:
    later = compare(passage.fixed, today) if passage.start is None else None
    for hunk in compare(passage.fixed, passage.buggy):
        fixed, buggy = cut(passage.fixed, hunk.old), cut(passage.buggy, hunk.new)
        start = None if later is None else _followed(hunk.old, later)
        if start is None or _is_lookalike(today, passage.fixed, hunk.old, start, later or []):
            start = _searched(today, passage, hunk.old, later)
        if start is not None:
            span = range(start, start + len(fixed))
            yield span, _reindented(buggy, fixed, cut(today, span))
        elif not is_optional(fixed, buggy):
            quoted = next((line.strip() for line in fixed + buggy if line.strip()), b"")
            raise ConflictError(f"the code at `{quoted.decode(errors='replace')[:80]}` has changed since")


def _followed(span: range, later: list[Hunk]) -> int | None:
    """Where the span starts today, unless a later change overlaps it. A merge would refuse neighbours too."""
    shift = 0
    for old, new in later:
        if (
            old.start < span.stop and span.start < old.stop
        ) or old.start == old.stop == span.start == span.stop:
            return None
        if old.stop <= span.start:
            shift += len(new) - len(old)
    return span.start + shift


def _is_lookalike(today: Lines, fixed: Lines, span: range, start: int, later: list[Hunk]) -> bool:
    """A diff can pair the fix's lines with the same lines in a block that was added after them."""
    depth = len(_indent(fixed[span.start])) if span else 0

    def headers(lines: Lines) -> int:
        return sum(len(_indent(line)) < depth for line in lines if line.rstrip().endswith((b":", b"{")))

    return any(
        old.stop == span.start and headers(cut(today, new)) > headers(cut(fixed, old)) for old, new in later
    )


def _searched(today: Lines, passage: Passage, span: range, later: list[Hunk] | None) -> int | None:
    """The one place that has the span's lines, at any indentation, amid most of their old neighbours."""
    was, now = ([line.strip() for line in lines] for lines in (passage.fixed, today))
    around = [*range(span.start - _CONTEXT, span.start), *range(span.stop, span.stop + _CONTEXT)]
    context = [index for index in around if 0 <= index < len(was) and was[index]]
    # Blank or absent lines are found anywhere, so they need their nearest neighbour on each side.
    nearest = [i for i in context if i < span.start][-1:] + [i for i in context if i >= span.stop][:1]
    required = [*span, *([] if any(cut(was, span)) else nearest)]
    # Lines that have stayed put since the commit are lookalikes, not the moved fix.
    moved = range(len(now) + 1) if later is None else {index for hunk in later for index in hunk.new}

    def agrees(index: int, start: int) -> bool:
        return 0 <= (at := start + index - span.start) < len(now) and now[at] == was[index]

    scores = {
        start: sum(agrees(index, start) for index in context)
        for start in moved
        if all(agrees(index, start) for index in required)
    }
    enough = max([len(context) / 2, *scores.values()])
    best = [start for start, score in scores.items() if score >= enough]
    if passage.start is not None and passage.start + span.start in best:
        return passage.start + span.start
    return best[0] if len(best) == 1 else None


def _reindented(buggy: Lines, fixed: Lines, found: Lines) -> Lines:
    pairs = [(_indent(was), _indent(now)) for was, now in zip(fixed, found, strict=True) if was.strip()]
    old, new = min(pairs, key=lambda pair: len(pair[0]), default=(b"", b""))
    if old == new and all(was == now for was, now in pairs):
        return buggy

    def shifted(line: bytes) -> bytes:
        deeper = (
            new.removesuffix(old) + line if new.endswith(old) else line.removeprefix(old.removesuffix(new))
        )
        return deeper if line.strip() else line

    if any(_indent(shifted(was + b".")) != now for was, now in pairs):
        raise ConflictError("its lines have been indented differently since")
    return list(map(shifted, buggy))


def _indent(line: bytes) -> bytes:
    return line[: len(line) - len(line.lstrip())]
