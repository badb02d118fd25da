"""Lines of styled text, in which nothing that a project wrote can act as markup or as a command."""

import os
import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from redproof.model import Verdict
from redproof.report.text import visible

# Text, or text and its style.
Piece = str | tuple[str, str]

STYLES = dict.fromkeys(Verdict, "magenta") | {
    Verdict.CAUGHT: "blue",
    Verdict.PINNED: "yellow",
    Verdict.MISSED: "red",
    Verdict.UNREACHED: "red",
    Verdict.IGNORED: "dim",
}
DIFF_STYLES = {"-": "dim red", "+": "bold"}
PROSE_WIDTH = 100
# CI runners obey `::` at the start of a line, and `##[` or `##vso[` anywhere in it.
_LOG_COMMAND = re.compile(r"(^\s*:(?=:)|##(?:vso)?(?=\[))")


class Screen:
    """Never wraps a line by itself, so that paths and commands can be clicked and copied."""

    def __init__(self) -> None:
        self.pieces: list[tuple[str, str]] = []

    def line(self, *pieces: Piece) -> None:
        for piece in pieces:
            text, style = (piece, "") if isinstance(piece, str) else piece
            self.pieces.append((_LOG_COMMAND.sub(r"\1\\", visible(text).replace("\n", " ")), style))
        self.pieces.append(("\n", ""))

    def heading(self, *pieces: Piece) -> None:
        if self.pieces:
            self.line()
        self.line(*((piece, "bold") if isinstance(piece, str) else piece for piece in pieces))

    def prose(self, text: str, indent: int = 2, style: str = "") -> None:
        for line in textwrap.wrap(text, PROSE_WIDTH - indent, break_long_words=False, break_on_hyphens=False):
            self.line((" " * indent + line, style))

    def table(self, rows: Sequence[Sequence[tuple[str, str]]]) -> None:
        """The first column is aligned left, and the numbers after it right."""
        widths = [max(len(text) for text, _ in column) for column in zip(*rows, strict=True)]
        for (name, style), *cells in rows:
            numbers = [
                (text.rjust(width + 2), look) for (text, look), width in zip(cells, widths[1:], strict=True)
            ]
            self.line((f"  {name.ljust(widths[0])}", style), *numbers)


@contextmanager
def screen(stream: TextIO | None = None) -> Iterator[Screen]:
    lines = Screen()
    yield lines
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    pieces = [
        (text.encode(encoding, "backslashreplace").decode(encoding), look) for text, look in lines.pieces
    ]
    if stream.isatty() or os.environ.get("FORCE_COLOR"):
        _print_styled(pieces, stream)
    else:
        print("".join(text for text, _ in pieces), end="", file=stream, flush=True)


def _print_styled(pieces: list[tuple[str, str]], stream: TextIO) -> None:
    from rich.console import Console
    from rich.segment import Segment, Segments
    from rich.style import Style

    segments = Segments(Segment(text, Style.parse(style)) for text, style in pieces)
    Console(file=stream, soft_wrap=True).print(segments, end="")


def print_error(message: str) -> None:
    first, *rest = message.splitlines() or [""]
    with screen(sys.stderr) as out:
        out.line(("redproof:", "bold red"), f" {first}")
        for line in rest:
            out.line(line)
