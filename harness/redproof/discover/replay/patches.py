"""Patch files in the unified format, as `git diff`, `git format-patch` and `diff -u` write them."""

from collections.abc import Iterator

from redproof.discover.replay.hunks import Passage, plain_lines
from redproof.project.git import HUNK_HEADER, Hunk, hunk_at, unquoted

NO_FILE = "/dev/null"


def read_patch(patch: bytes) -> dict[tuple[str, str], list[Passage]]:
    """The passages under each pair of old and new file names. Raises ValueError for a damaged patch."""
    files: dict[tuple[str, str], list[Passage]] = {}
    names: dict[bytes, str] = {}
    lines = iter(plain_lines(patch))
    for line in lines:
        if line.startswith((b"--- ", b"+++ ")):
            names[line[:1]] = unquoted(line[4:-1].partition(b"\t")[0])
        elif len(names) == 2 and (header := HUNK_HEADER.match(line)):
            files.setdefault((names[b"-"], names[b"+"]), []).append(_passage(hunk_at(header), lines))
    if not files:
        raise ValueError("it holds no unified diff")
    return files


def _passage(hunk: Hunk, lines: Iterator[bytes]) -> Passage:
    passage = Passage([], [], hunk.new.start)
    while len(passage.buggy) < len(hunk.old) or len(passage.fixed) < len(hunk.new):
        line = next(lines, b"")
        # Editors strip the space that marks an empty line of context.
        mark, text = line[:1], b"".join(plain_lines(line[1:])) or b"\n"
        if mark not in (b" ", b"\n", b"-", b"+", b"\\"):
            raise ValueError("a hunk is shorter than its header says")
        if mark in b" \n-":
            passage.buggy.append(text)
        if mark in b" \n+":
            passage.fixed.append(text)
    return passage
