"""A file's own style: indentation, line endings and quotation marks."""

import re
from functools import lru_cache

from redproof.analysis.files import File
from redproof.analysis.language import Edits
from redproof.analysis.syntax import Node

_INDENT = re.compile(rb"[ \t]*")
_FIRST_STEP = re.compile(rb"\{\r?\n(\t| {2,4})\S")


def is_typed(file: File) -> bool:
    return file.path.endswith((".ts", ".tsx", ".mts", ".cts"))


@lru_cache(maxsize=4)
def quote(file: File) -> str:
    return "'" if file.code.count(b"'") > file.code.count(b'"') else '"'


@lru_cache(maxsize=4)
def step(file: File) -> str:
    found = _FIRST_STEP.search(file.code)
    return found[1].decode() if found else "  "


def new_line(node: Node) -> str:
    """A line break, and the indentation of the line that the node starts on."""
    file = node.file
    indent = _INDENT.match(file.code, file.line_starts[file.line(node.start) - 1])
    is_windows = file.code[: file.line_starts[1]].endswith(b"\r\n")
    return ("\r\n" if is_windows else "\n") + (indent[0].decode() if indent else "")


def indented(node: Node) -> Edits:
    """Moves its later lines one step in, but for those inside a string."""
    file = node.file
    strings = file.strings_from(node.start, node.end)
    return tuple(
        file.edit(start, start, step(file))
        for start in file.line_starts[file.line(node.start) : file.line(node.end - 1)]
        if file.code[start] not in b"\r\n"
        and not any(opening < start < closing for opening, closing in strings)
    )
