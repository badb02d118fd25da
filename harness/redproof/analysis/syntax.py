"""The small syntax that every language is translated into, and that all tracing reads.

It keeps what bears on queues: names, calls, option tables, strings, and handlers. Anything else is an
`Other`. Nodes compare by identity. Positions are byte offsets into `File.code`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal, cast

from redproof.analysis.files import File
from redproof.model import Edit


@dataclass(slots=True, eq=False, repr=False)
class Node:
    scope: Scope
    start: int
    end: int

    @property
    def file(self) -> File:
        return self.scope.home

    @property
    def text(self) -> str:
        return self.file.code[self.start : self.end].decode()

    def holds(self, other: Node) -> bool:
        return self.file is other.file and self.start <= other.start and other.end <= self.end

    def replaced(self, text: str) -> Edit:
        return self.file.edit(self.start, self.end, text)


@dataclass(slots=True, eq=False, repr=False)
class Scope(Node):
    """A module, whose `scope` is itself, or a class or function. A loop is the body of a `Mapped`."""

    home: File
    kind: Literal["module", "class", "function", "lambda", "loop"]
    name: str = ""
    # Each value that a name is given, with the statement that gives it. A class also lists its fields.
    bindings: dict[str, list[tuple[Node, Statement | None]]] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)
    parameters: tuple[Parameter, ...] = ()
    returns: tuple[Node, ...] = ()
    decorators: tuple[Node, ...] = ()
    bases: tuple[Node, ...] = ()
    # Its `if` statements, at any depth.
    conditions: tuple[Statement, ...] = ()
    constructor: Scope | None = None
    # Only a signature, as in an interface.
    abstract: bool = False
    # Reading it as an attribute calls it.
    getter: bool = False
    returns_boolean: bool = False
    # A callback whose promise nobody takes, as with `forEach`.
    detached: bool = False

    @classmethod
    def module(cls, file: File) -> Scope:
        module = cls(cast(Scope, None), 0, len(file.code), file, "module")
        module.scope = module
        return module

    def outwards(self) -> Iterator[Scope]:
        scope = self
        while scope.kind != "module":
            yield scope
            scope = scope.scope
        yield scope

    @property
    def function(self) -> Scope:
        """The scope that a `return` here would leave."""
        return next(scope for scope in self.outwards() if scope.kind != "loop")

    @property
    def qualified(self) -> str:
        return ".".join(reversed([scope.name for scope in self.outwards() if scope.name]))


@dataclass(slots=True, eq=False, repr=False)
class Block:
    owner: Statement | None
    statements: list[Statement] = field(default_factory=list)
    # Those that catch what this block throws.
    handlers: tuple[Handler, ...] = ()


@dataclass(slots=True, eq=False, repr=False)
class Statement(Node):
    block: Block
    kind: Literal["expression", "raise", "if", "with", "other"]
    # An expression statement's expression, what is raised, the condition, or the `Items` that `with` enters.
    value: Node | None = None
    blocks: tuple[Block, ...] = ()

    def outwards(self) -> Iterator[Statement]:
        statement: Statement | None = self
        while statement:
            yield statement
            statement = statement.block.owner


@dataclass(slots=True, eq=False, repr=False)
class Handler(Node):
    # The last names of the types that it catches; none if it catches every error.
    types: tuple[str, ...]
    raises: list[Statement] = field(default_factory=list)
    # It deals with the language's own signals, such as cancellation, and not with failures.
    routine: bool = False
    # For one on a promise: the function that it is given, and the statement that attaches it.
    callback: Node | None = None
    attached_in: Statement | None = None
    # The statements of a callback that is written in place.
    body: Block | None = None


@dataclass(slots=True, eq=False, repr=False)
class Other(Node):
    children: tuple[Node, ...] = ()


@dataclass(slots=True, eq=False, repr=False)
class Constant(Node):
    """A number, a truth value or the language's nothing."""

    value: object


@dataclass(slots=True, eq=False, repr=False)
class Name(Node):
    name: str


@dataclass(slots=True, eq=False, repr=False)
class Member(Node):
    """`owner.name`, or `owner["name"]`."""

    owner: Node
    name: str


@dataclass(slots=True, eq=False, repr=False)
class Element(Node):
    """Any one of the things in a list or a table."""

    owner: Node


@dataclass(slots=True, eq=False, repr=False)
class Import(Node):
    module: str
    # None for the module itself, and "*" for all that it offers.
    name: str | None


@dataclass(slots=True, eq=False, repr=False)
class Typed(Node):
    """Some instance of one of the types that an annotation names."""

    types: tuple[Node, ...]
    # A compiler accepts only certain strings for it.
    closed: bool = field(default=False, kw_only=True)


@dataclass(slots=True, eq=False, repr=False)
class Parameter(Typed):
    name: str
    # "rest" gathers further positional arguments, and "keywords" further named ones.
    kind: Literal["plain", "self", "rest", "keywords"]
    # Not counting `self`; None if it can only be given by name.
    position: int | None
    default: Node | None = None
    # For one that is unpacked from a table, the keys that lead to it inside the argument.
    keys: tuple[str, ...] = ()


@dataclass(slots=True, eq=False, repr=False)
class Choice(Node):
    options: tuple[Node, ...]
    # A later option counts only where the earlier ones give nothing, as with `or`.
    fallback: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Spread(Node):
    value: Node


@dataclass(slots=True, eq=False, repr=False)
class Entry(Node):
    key: str | None
    value: Node


@dataclass(slots=True, eq=False, repr=False)
class Table(Node):
    """A dict or object, or a call's named arguments. `x["k"] = v` binds `x` to an implied `{**x, "k": v}`."""

    entries: tuple[Entry | Spread, ...]
    form: Literal["literal", "keywords", "implied"] = "literal"


@dataclass(slots=True, eq=False, repr=False)
class Items(Node):
    items: tuple[Node, ...]


@dataclass(slots=True, eq=False, repr=False)
class Mapped(Node):
    """What a function of one parameter gives for each of `items`."""

    items: Node
    function: Scope


@dataclass(slots=True, eq=False, repr=False)
class Call(Node):
    callee: Node
    arguments: tuple[Node, ...]
    keywords: Table
    # None inside a lambda, which runs apart from the statement around it.
    statement: Statement | None
    # The `await` keyword and the space after it.
    awaited: Node | None = None
    # Where calls give promises, what becomes of this one's. A `try` here does not see the failure of one
    # that is "returned" without `await`, and nobody sees that of one that is "dropped".
    promise: Literal["awaited", "kept", "returned", "dropped"] = "awaited"
    # Those attached to its promise, as by `.catch()`, innermost first.
    catchers: tuple[Handler, ...] = ()

    @property
    def name(self) -> str:
        return self.callee.name if isinstance(self.callee, Name | Member) else ""


@dataclass(slots=True, eq=False, repr=False)
class Characters(Node):
    """A run of a string literal. One that is not written as it reads, such as an escape, has no width."""

    value: str


@dataclass(slots=True, eq=False, repr=False)
class Placeholder(Node):
    """The place in a string literal where `value` goes, which is either written there or passed in."""

    value: Node
    # A format that only some types accept, as in `%d`.
    format: str = ""


@dataclass(slots=True, eq=False, repr=False)
class Text(Node):
    """Any way of building a string from parts in a row, a plain literal included."""

    parts: tuple[Node, ...]

    @property
    def literal(self) -> str | None:
        runs = [part.value for part in self.parts if isinstance(part, Characters)]
        return "".join(runs) if len(runs) == len(self.parts) else None


@dataclass(slots=True, eq=False, repr=False)
class Formatted(Node):
    """A template that is given by name, and filled in here. Tracing finds its text."""

    template: Node
    # What the expression is if the name turns out to be no template.
    unfilled: Node
    fill: Callable[[Text], Text]


@dataclass(slots=True, eq=False, repr=False)
class Joined(Node):
    separator: Node
    items: Node


@dataclass(slots=True, eq=False, repr=False)
class Scrubbed(Node):
    """`subject` with its colons replaced."""

    subject: Node
    replacement: Text
