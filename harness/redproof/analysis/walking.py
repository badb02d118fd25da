"""The expressions inside an expression."""

import re
from collections.abc import Iterable, Iterator

from redproof.analysis import syntax
from redproof.analysis.syntax import Node


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case syntax.Call():
            return (node.callee, *node.arguments, node.keywords)
        case syntax.Member() | syntax.Element():
            return (node.owner,)
        case syntax.Spread() | syntax.Entry() | syntax.Placeholder():
            return (node.value,)
        case syntax.Table():
            return node.entries
        case syntax.Items():
            return node.items
        case syntax.Choice():
            return node.options
        case syntax.Text():
            return node.parts
        case syntax.Joined():
            return (node.separator, node.items)
        case syntax.Mapped():
            return (node.items, *node.function.returns)
        case syntax.Scrubbed():
            return (node.subject,)
        case syntax.Formatted():
            return (node.unfilled,)
        case syntax.Other():
            return node.children
    return ()


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from walk(child)


def last_name(node: Node) -> str:
    """`c` for `a.b.c` and for `a.b.c()`."""
    while isinstance(node, syntax.Call):
        node = node.callee
    return node.name if isinstance(node, syntax.Name | syntax.Member | syntax.Parameter) else ""


def in_snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def is_named(node: Node, names: Iterable[str]) -> bool:
    """Whether it is written as one of the dotted names, or ends in one; a call counts as its callee."""
    written = (node.callee if isinstance(node, syntax.Call) else node).text
    return any(written == name or written.endswith(f".{name}") for name in names)


def is_plain_name(node: Node) -> bool:
    """A name or a chain of members, which can be read a second time with no effect."""
    while isinstance(node, syntax.Member):
        node = node.owner
    return isinstance(node, syntax.Name)
