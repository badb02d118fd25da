"""Finds where each character and each field of a string literal is written."""

import re
from collections.abc import Iterator

from redproof.analysis.syntax import Characters, Node, Placeholder, Text

# Longer literals are prose, and no id.
_LONGEST_SCANNED = 200
_OPENING = re.compile(rb"""(?:\s|\\|#[^\r\n]*)*+(([A-Za-z]*)('''|\"\"\"|'|"))""")
_PLAIN_RUN = re.compile(rb"""[^\\{}'"\r\n]+""")
_ESCAPE = re.compile(rb"\\(?:N\{[^}]*\}|x..|u.{4}|U.{8}|[0-7]{1,3}|\r\n|[^{}\x80-\xff]|)", re.DOTALL)
_RAW_ESCAPE = re.compile(rb"""\\[\\'"]?""")
_IN_FIELD = re.compile(rb"""'''.*?'''|\"\"\".*?\"\"\"|'(?:\\.|[^'])*'|"(?:\\.|[^"])*"|[=!<>]=|.""", re.DOTALL)


def plain(whole: Node, value: str) -> Text:
    scope, start, end = whole.scope, whole.start, whole.end
    code = whole.file.code
    if end - start - 2 == len(value) and code[start] in b"'\"" and value.isascii():
        return Text(scope, start, end, (Characters(scope, start + 1, end - 1, value),))
    if len(value) <= _LONGEST_SCANNED:
        return scanned(whole, iter(()))
    whole.file.note_string(start, end)
    return Text(scope, start, end, (Characters(scope, start, start, value),))


def scanned(whole: Node, fields: Iterator[Node]) -> Text:
    """Also reads several literals in a row. `fields` are the expressions in their braces."""
    parts: list[Node] = []
    position = whole.start
    while position < whole.end and (opening := _OPENING.match(whole.file.code, position)):
        prefix, quote = opening[2].lower(), opening[3]
        position = opening.end()
        while position < whole.end and not whole.file.code.startswith(quote, position):
            part, position = _part(whole, position, prefix, fields)
            parts.append(part)
        position += len(quote)
        whole.file.note_string(opening.start(1), position)
    return Text(whole.scope, whole.start, whole.end, tuple(_merged(parts)))


def _part(whole: Node, start: int, prefix: bytes, fields: Iterator[Node]) -> tuple[Node, int]:
    code, scope = whole.file.code, whole.scope
    if run := _PLAIN_RUN.match(code, start):
        return Characters(scope, start, run.end(), run[0].decode()), run.end()
    if escape := (_RAW_ESCAPE if b"r" in prefix else _ESCAPE).match(code, start):
        value = escape[0].decode("ascii" if b"r" in prefix or escape[0] == b"\\" else "unicode_escape")
        return Characters(scope, start, start, value), escape.end()
    character = chr(code[start])
    if not prefix.strip(b"rub") or character not in "{}":
        return Characters(scope, start, start + 1, character), start + 1
    if code[start + 1] == code[start]:
        return Characters(scope, start, start, character), start + 2
    value_end, end = _field(code, start + 1)
    _, _, format = code[value_end : end - 1].decode().partition(":")
    return Placeholder(scope, start, end, next(fields, whole), format), end


def _field(code: bytes, start: int) -> tuple[int, int]:
    """Where the expression that starts here ends, and where its field does."""
    depth, value_end = 0, start
    for token in _IN_FIELD.finditer(code, start):
        value_end = token.start()
        if not depth and token[0] in (b"}", b":", b"!", b"="):
            break
        depth += (token[0] in (b"(", b"[", b"{")) - (token[0] in (b")", b"]", b"}"))
    end, depth = value_end, 1
    while depth and end < len(code):
        depth += (code[end] == ord("{")) - (code[end] == ord("}"))
        end += 1
    return value_end, end


def _merged(parts: list[Node]) -> Iterator[Node]:
    """Joins runs that touch, so that a `{}` for `str.format` lies in one run."""
    last: Node | None = None
    for part in parts:
        if (
            isinstance(last, Characters)
            and isinstance(part, Characters)
            and last.start < last.end == part.start < part.end
        ):
            last.end, last.value = part.end, last.value + part.value
        else:
            last = part
            yield part
