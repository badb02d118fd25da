"""Lets `ast` read a file that is written for a newer Python than this one, with libcst's help.

Each newer construct is covered by an older one of the same length, so that every position stays true.
"""

import re

import libcst
from libcst.metadata import ByteSpanPositionProvider, MetadataWrapper

_NOT_LINE_END = re.compile(rb"[^\r\n]")


def in_older_syntax(code: bytes) -> bytes | None:
    """None if libcst cannot parse it either."""
    try:
        module = libcst.parse_module(code.decode())
    except (libcst.ParserSyntaxError, libcst.CSTValidationError):
        return None
    if module.code.encode() != code:
        return None
    covered = bytearray(code)
    spans = MetadataWrapper(module, unsafe_skip_copy=True).resolve(ByteSpanPositionProvider)
    # Outer nodes come last, and cover what was done inside them.
    for node, span in sorted(spans.items(), key=lambda each: each[1].length):
        place = slice(span.start, span.start + span.length)
        if cover := _cover(node, bytes(covered[place])):
            covered[place] = cover
    return bytes(covered)


def _cover(node: libcst.CSTNode, text: bytes) -> bytes | None:
    blank = _NOT_LINE_END.sub(b" ", text)
    match node:
        case libcst.FormattedString() | libcst.TemplatedString():
            quote = b'"""' if b"\n" in text else b'"'
            return b"f" + quote + blank[1 + len(quote) : -len(quote)] + quote
        case libcst.TypeParameters():
            return re.sub(rb" (?=\r?\n)", rb"\\", blank)
        case libcst.TypeAlias():
            return re.sub(rb"^type +", lambda found: b"_" * len(found[0]), text)
        case libcst.ExceptHandler(type=libcst.Tuple(lpar=[])):
            header, colon, body = text.partition(b":")
            return header.replace(b",", b"|") + colon + body
    return None
