"""Lets `ast` read a file that is written for a newer Python than this one, with libcst's help.

Each newer construct is covered by an older one of the same length, so that every position stays true.
"""

import libcst
from libcst.metadata import ByteSpanPositionProvider, MetadataWrapper


def in_older_syntax(code: bytes) -> bytes | None:
    """None if libcst cannot parse it either."""
    try:
        module = libcst.parse_module(code.decode())
    except libcst.ParserSyntaxError, libcst.CSTValidationError:
        return None
    if module.code.encode() != code:
        return None
    covered = bytearray(code)
    spans = MetadataWrapper(module, unsafe_skip_copy=True).resolve(ByteSpanPositionProvider)
    for node, span in spans.items():
        match node:
            case libcst.LazyImport() | libcst.LazyImportFrom():
                _cover(covered, span.start, b"lazy", b"0;  ")
            case libcst.ListComp() | libcst.SetComp() | libcst.GeneratorExp() if isinstance(
                node.elt, libcst.StarredElement
            ):
                _cover(covered, spans[node.elt].start, b"*", b" ")
            case libcst.StarredDictComp():
                _cover(covered, span.start, b"**", b"0:")
    return bytes(covered)


def _cover(code: bytearray, after: int, newer: bytes, older: bytes) -> None:
    start = code.index(newer, after)
    code[start : start + len(newer)] = older
