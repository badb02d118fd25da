"""What tracing finds: values, the calls through which they were reached, and the ends of a trail."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from redproof.analysis.syntax import Call, Constant, Node, Parameter, Scope, Text, Typed


class Frame(NamedTuple):
    """Binds a function's parameters to a call, or its only parameter to one item."""

    function: Scope
    source: Call | Value
    outer: Frame | None

    def outwards(self) -> Iterator[Frame]:
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.outer


class Value(NamedTuple):
    node: Node
    frame: Frame | None
    # The expression that hands the value in: an argument or an option, and not a variable's definition.
    # An edit there changes nothing else that reads the variable.
    use: Node | None = None

    def used_at(self, use: Node | None) -> Value:
        return self if self.use else Value(self.node, self.frame, use)


@dataclass(slots=True, eq=False, repr=False)
class External(Node):
    """Something from outside the project."""

    module: str
    name: str = ""


@dataclass(slots=True, eq=False, repr=False)
class Absent(Node):
    """Not given, though `holder`, a call or a table, could give it at `place`."""

    holder: Node
    place: tuple[str, ...]
    position: int | None = None
    # The holder gives a table, even if it is itself a call.
    in_table: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Unknown(Node):
    """Perhaps inside `holder`, whose content cannot be seen."""

    holder: Node


def span(node: Node) -> tuple[Scope, int, int]:
    return node.scope, node.start, node.end


def unknown(holder: Value) -> Value:
    if isinstance(holder.node, Unknown):
        return holder
    return Value(Unknown(*span(holder.node), holder.node), holder.frame)


def is_nothing(value: Value) -> bool:
    return isinstance(value.node, Absent) or (isinstance(value.node, Constant) and value.node.value is None)


def given(values: Iterable[Value]) -> list[Value]:
    """Without what is absent, and without annotations where the values themselves are known."""
    present = [value for value in values if not is_nothing(value)]
    return [value for value in present if type(value.node) is not Typed] or present


def literal_of(values: Iterable[Value]) -> str | None:
    """The string, if the values are all the same one."""
    texts = {value.node.literal if isinstance(value.node, Text) else None for value in given(values)}
    return texts.pop() if len(texts) == 1 else None


def open_parameter(value: Value) -> Parameter | None:
    """The parameter that the value is, or is inside of, and that only a caller can fill."""
    node = value.node.holder if isinstance(value.node, Unknown) else value.node
    is_open = isinstance(node, Parameter) and node.kind != "self" and node.scope.kind == "function"
    return node if is_open and isinstance(node, Parameter) else None
