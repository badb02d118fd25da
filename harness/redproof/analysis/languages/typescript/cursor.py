"""Where the translation of a file stands, and the parts of it that call each other."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from ast_grep_py import SgNode

from redproof.analysis import syntax
from redproof.analysis.files import File
from redproof.analysis.syntax import Handler, Node, Scope, Statement

FUNCTIONS = {"arrow_function", "function_expression", "generator_function"}
# Each has the value of the one expression in it.
WRAPPERS = {"parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression"}


class Fate(NamedTuple):
    """What becomes of an expression's promise, if it gives one."""

    promise: Literal["awaited", "kept", "returned", "dropped"] = "kept"
    catchers: tuple[Handler, ...] = ()
    # The `await` expression that waits for it.
    awaiting: Node | None = None


KEPT = Fate()


def parts(node: SgNode | None) -> list[SgNode]:
    return [each for each in node.named_children() if each.kind() != "comment"] if node else []


def field(node: SgNode, name: str) -> SgNode:
    """One that the grammar requires."""
    found = node.field(name)
    assert found is not None
    return found


def unwrapped(node: SgNode) -> SgNode:
    while node.kind() in WRAPPERS:
        node = parts(node)[0]
    return node


def has_token(node: SgNode, *kinds: str) -> bool:
    return any(each.kind() in kinds for each in node.children())


class Cursor(ABC):
    def __init__(self, file: File, locate: Callable[[str, str], str | None], *, outline: bool) -> None:
        self.file = file
        self.locate = locate
        self.outline = outline
        self.top = self.scope = Scope.module(file)
        self.statement: Statement | None = None
        # The one whose body this is.
        self.handler: Handler | None = None

    def span(self, node: SgNode) -> tuple[Scope, int, int]:
        found = node.range()
        return self.scope, found.start.index, found.end.index

    def text(self, node: SgNode) -> str:
        _, start, end = self.span(node)
        return self.file.code[start:end].decode()

    def key(self, node: SgNode) -> str | None:
        """Of a property; None if it is computed."""
        if node.kind() == "computed_property_name":
            return None
        return self.text(node)[1:-1] if node.kind() == "string" else self.text(node)

    def name(self, node: SgNode) -> syntax.Name:
        _, start, end = self.span(node)
        # A field's first value does not see the other fields by their names.
        scope = self.scope.scope if self.scope.kind == "class" else self.scope
        return syntax.Name(scope, start, end, self.file.code[start:end].decode())

    def bind(self, name: str, value: Node, statement: Statement | None, scope: Scope | None = None) -> None:
        (scope or self.scope).bindings.setdefault(name, []).append((value, statement))

    def expressions(self, nodes: Iterable[SgNode | None], fate: Fate = KEPT) -> tuple[Node, ...]:
        return tuple([self.expression(node, fate) for node in nodes if node])

    def skips(self, node: SgNode) -> bool:
        """An outline needs only the definitions that have handlers."""
        return self.outline and self.file.code.find(b"catch", *self.span(node)[1:]) < 0

    @abstractmethod
    def expression(self, node: SgNode, fate: Fate = KEPT) -> Node: ...

    @abstractmethod
    def named(self, node: SgNode, name: str) -> Node:
        """An expression that is given this name, which a function or class then takes as its own."""

    @abstractmethod
    def function(self, node: SgNode, name: str = "") -> Scope: ...

    @abstractmethod
    def callback(self, node: SgNode, fate: Fate, handler: Handler | None = None) -> Scope:
        """A function passed to a call whose promise has this fate; perhaps the body of a handler."""

    @abstractmethod
    def class_(self, node: SgNode, name: str = "") -> Scope: ...
