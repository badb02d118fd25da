"""Indentation and line endings, for edits that add statements."""

import re
from collections.abc import Sequence

from redproof.analysis.files import File
from redproof.analysis.language import Edits
from redproof.analysis.syntax import Node, Statement

_INDENT = re.compile(rb"[ \t\f]*")
_LINE_END = re.compile(rb"\r\n?|\n|\Z")
_SEMICOLON = re.compile(rb"(?:[ \t]|\\\r?\n)*;")


def new_lines(statement: Statement, statements: Sequence[str]) -> str:
    """Simple statements that take the place of one."""
    if not _starts_line(statement):
        return "; ".join(statements)
    return (_newline(statement.file) + _indent(statement)).join(statements)


class LogicalLine:
    """A statement, with any others that semicolons join it to; for an `elif`, the whole `if`."""

    def __init__(self, statement: Statement) -> None:
        code = statement.file.code
        while statement.kind == "if" and code.startswith(b"elif", statement.start) and statement.block.owner:
            statement = statement.block.owner
        siblings = statement.block.statements
        first = last = siblings.index(statement)
        while first and _SEMICOLON.match(code, siblings[first - 1].end) and not _starts_line(siblings[first]):
            first -= 1
        while last + 1 < len(siblings) and not _starts_line(siblings[last + 1]):
            last += 1
        self._first, self._last = siblings[first], siblings[last]

    def nested(self, header: str, clause: str, body: Sequence[str]) -> Edits:
        """Moves it under `header`, and adds a further clause."""
        first, file = self._first, self._first.file
        newline, indent, lead = _newline(file), _indent(first), ""
        step = "\t" if "\t" in indent else "    "
        if not _starts_line(first):
            indent = max(indent, _indent(first.block.owner or first.scope), key=len)
            step = "\t" if "\t" in indent else step
            indent += step
            lead = newline + indent
        end = _line_end(file, self._last.end)
        edits = [file.edit(first.start, first.start, f"{lead}{header}{newline}{indent}{step}")]
        strings = file.strings_from(first.start, end)
        for start in file.line_starts[file.line(first.start) : file.line(end - 1)]:
            is_text = any(opening < start < closing for opening, closing in strings)
            if (
                not is_text
                and file.code.startswith(indent.encode(), start)
                and _line_end(file, start) > start
            ):
                edits.append(file.edit(start + len(indent), start + len(indent), step))
        lines = [indent + clause, *(indent + step + each for each in body)]
        return (*edits, file.edit(end, end, "".join(newline + line for line in lines)))


def _line_start(node: Node) -> int:
    return node.file.line_starts[node.file.line(node.start) - 1]


def _line_end(file: File, offset: int) -> int:
    found = _LINE_END.search(file.code, offset)
    return found.start() if found else len(file.code)


def _indent(node: Node) -> str:
    found = _INDENT.match(node.file.code, _line_start(node))
    return found[0].decode() if found else ""


def _starts_line(statement: Statement) -> bool:
    start = _line_start(statement)
    before = statement.file.code[max(start - 4, 0) : start].rstrip(b"\r\n")
    is_continued = before.endswith((b" \\", b";\\", b":\\")) and b"#" not in _line_before(statement)
    return start + len(_indent(statement)) == statement.start and not is_continued


def _line_before(node: Node) -> bytes:
    starts = node.file.line_starts
    line = node.file.line(node.start)
    return node.file.code[starts[line - 2] : starts[line - 1]]


def _newline(file: File) -> str:
    end = _line_end(file, 0)
    return "\r\n" if file.code.startswith(b"\r\n", end) else "\n"
