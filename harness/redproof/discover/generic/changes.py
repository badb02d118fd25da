"""From a node and its mutated copy to the narrowest edit of the text."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import cache
from typing import Any, NamedTuple

import libcst as cst

from redproof.discover.generic.layout import Layout

_QUOTED = 40


class Change(NamedTuple):
    # The node that is replaced by `text`, or dropped if that is empty.
    node: cst.CSTNode
    start: int
    end: int
    text: str


def narrowest_change(layout: Layout, old: cst.CSTNode, new: cst.CSTNode) -> Change:
    change = _narrowed(layout, old, new)
    before, after = layout.stored[change.start - 1 : change.start], layout.stored[change.end : change.end + 1]
    # Upper-casing can leave the file's encoding, as with `ÿ` in Latin-1.
    text = change.text.encode(layout.encoding, "backslashreplace")
    # Words must stay apart where only punctuation divided them, as in `return~x`.
    if _is_word(before) and _is_word((text or after)[:1]):
        text = b" " + text
    if _is_word(text[-1:]) and _is_word(after):
        text += b" "
    return Change(change.node, change.start, change.end, text.decode(layout.encoding))


def summary(layout: Layout, change: Change) -> str:
    node = change.node
    if type(node) is cst.MatchCase:
        return f"`case {_brief(layout.text(*layout.outer_span(node.pattern)))}` is dropped"
    if type(node) is cst.Arg:
        argument = layout.text(layout.outer_span(node)[0], layout.outer_span(node.value)[1])
        return f"the argument `{_brief(argument)}` is dropped"
    old, new = _brief(layout.text(change.start, change.end)), _brief(change.text)
    return f"`{old}` becomes `{new}`" if new else f"`{old}` is dropped"


def effect(layout: Layout, change: Change) -> tuple[int, int, bytes]:
    """Equal for changes that give the same file, such as dropping either argument of `f(a, a)`."""
    stored, start, end, text = layout.stored, change.start, change.end, change.text.encode(layout.encoding)
    while text and start < end and stored[end - 1] == text[-1]:
        end, text = end - 1, text[:-1]
    while text and start < end and stored[start] == text[0]:
        start, text = start + 1, text[1:]
    while not text and 0 < start < end and stored[start - 1] == stored[end - 1]:
        start, end = start - 1, end - 1
    return start, end, text


def _narrowed(layout: Layout, old: cst.CSTNode, new: cst.CSTNode) -> Change:
    if type(old) is cst.AugAssign and type(new) is cst.Assign:
        return Change(old.operator, *layout.span(old.operator), "=")
    if type(old) is cst.UnaryOperation and isinstance(old.operator, cst.Not | cst.BitInvert):
        return Change(old.operator, *layout.outer_span(old.operator), "")
    values = _field_values(type(old))
    pairs = zip(values(old), values(new), strict=True) if type(old) is type(new) else ()
    match [(was, now) for was, now in pairs if was is not now and not _same(was, now)]:
        case [(cst.CSTNode() as was, cst.CSTNode() as now)]:
            return _narrowed(layout, was, now) if _is_edited(old, was, now) else _replaced(layout, was, now)
        case [([*were], [*are])]:
            at = next((at for at, now in enumerate(are) if not _same(were[at], now)), len(are))
            return (
                _dropped(layout, were, at) if len(are) < len(were) else _narrowed(layout, were[at], are[at])
            )
    return _replaced(layout, old, new)


def _is_edited(parent: cst.CSTNode, old: cst.CSTNode, new: cst.CSTNode) -> bool:
    """Only a method's name is changed in depth; any other child is replaced whole."""
    return isinstance(parent, cst.Call) and type(old) is type(new)


@cache
def _field_values(kind: type[cst.CSTNode]) -> Callable[[cst.CSTNode], list[Any]]:
    names = [field.name for field in fields(kind)]
    return lambda node: [getattr(node, name) for name in names]


def _same(old: object, new: object) -> bool:
    if old is new:
        return True
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return len(old) == len(new) and all(map(_same, old, new, strict=True))
    if type(old) is not type(new):
        return False
    if isinstance(old, str) or not isinstance(old, cst.CSTNode):
        return old == new
    assert isinstance(new, cst.CSTNode)
    values = _field_values(type(old))
    return all(map(_same, values(old), values(new), strict=False))


def _replaced(layout: Layout, old: cst.CSTNode, new: cst.CSTNode) -> Change:
    code = layout.code(new, instead_of=old)
    if isinstance(old, cst.BaseExpression):
        return Change(old, *layout.outer_span(old), code)
    if isinstance(old, cst.BaseUnaryOp):
        start = layout.span(old)[0]
        return Change(old, start, start + 1, code)
    return Change(old, *layout.span(old), code.strip())


def _dropped(layout: Layout, nodes: Sequence[cst.CSTNode], at: int) -> Change:
    node = nodes[at]
    start, end = layout.outer_span(node)
    if isinstance(node, cst.MatchCase):
        start = layout.line_starts[layout.line(node) - 1]
    elif isinstance(node, cst.Arg) and not isinstance(node.comma, cst.Comma):
        start = layout.outer_span(cst.ensure_type(nodes[at - 1], cst.Arg).value)[1]
        end = layout.outer_span(node.value)[1]
    return Change(node, start, end, "")


def _is_word(byte: bytes) -> bool:
    return byte.isalnum() or byte == b"_" or byte > b"\x7f"


def _brief(code: str) -> str:
    # A backtick would end the quotation early.
    code = " ".join(code.split()).replace("`", "'")
    return code if len(code) <= _QUOTED else f"{code[: _QUOTED // 2]}…{code[-_QUOTED // 2 :]}"
