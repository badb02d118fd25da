"""The shape of a job id: the literal runs and the data that it is built from."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from redproof.analysis import syntax
from redproof.analysis.syntax import Characters, Node, Placeholder, Scope, Scrubbed, Text
from redproof.analysis.tracer import Tracer
from redproof.analysis.values import Frame, Unknown, Value, given
from redproof.analysis.walking import is_plain_name, last_name
from redproof.queues.variation import frozen_sample

_MOST_PARTS = 64
_NUMBER_TYPE = re.compile(r"int|number|bigint")
_NUMBER_NAME = re.compile(r"(^|_)(id|pk|no|num|number)$|[a-z](Id|ID|Number)$")


@dataclass(frozen=True)
class Run:
    """Characters that are written in the source."""

    node: Characters
    # The whole string that they are in, as it was handed in.
    use: Node
    # A builder replaces any colon in them.
    scrubbed: bool
    # They stand between the items of a join.
    joins: bool = False


@dataclass(frozen=True)
class Datum:
    """A part that is known only when the code runs."""

    use: Node
    placeholder: Placeholder | None
    # For a part that differs each time, a constant that looks like it.
    frozen: str | None
    # None where no type says.
    is_number: bool | None
    # Where its trail ends.
    value: Value
    # A builder replaces any colon in it.
    scrubbed: bool

    @property
    def may_be_number(self) -> bool:
        by_name = self.is_number is None and bool(_NUMBER_NAME.search(last_name(self.use)))
        return not self.frozen and (bool(self.is_number) or by_name)


@dataclass
class JobId:
    # The expression that is given as the id.
    use: Node
    parts: list[Run | Datum] = field(default_factory=list)
    scrubs: list[Scrubbed] = field(default_factory=list)
    # The functions that it comes out of.
    builders: list[Scope] = field(default_factory=list)
    # It comes whole from somewhere that tracing cannot see into.
    opaque: bool = False

    @property
    def runs(self) -> list[Run]:
        return [part for part in self.parts if isinstance(part, Run)]

    @property
    def data(self) -> list[Datum]:
        return [part for part in self.parts if isinstance(part, Datum)]

    @property
    def varying(self) -> list[Datum]:
        return [datum for datum in self.data if datum.frozen]

    def example(self, changed: Mapping[Characters, str] = {}, datum: str = "x") -> str:
        """What the id might read, perhaps with some runs changed."""
        texts = []
        for part in self.parts:
            text = datum if isinstance(part, Datum) else changed.get(part.node, part.node.value)
            texts.append(text.replace(":", "-") if isinstance(part, Run) and part.scrubbed else text)
        return "".join(texts)


def job_id(tracer: Tracer, value: Value) -> JobId:
    return _Reading(tracer, value).id


class _Reading:
    def __init__(self, tracer: Tracer, value: Value) -> None:
        self._tracer = tracer
        self._steps = 0
        self.id = JobId(value.use or value.node)
        self.id.parts += self._parts(value, None, scrubbed=False)
        is_built = isinstance(value.node, Text | syntax.Joined | Scrubbed)
        self.id.opaque = not is_built and not self.id.varying

    def _parts(
        self, value: Value, placeholder: Placeholder | None, *, scrubbed: bool
    ) -> Iterator[Run | Datum]:
        node, frame, use = value.node, value.frame, value.use or value.node
        self._steps += 1
        self.id.builders += [node.scope] if node.scope.kind == "function" else []
        self.id.builders += [each.function for each in frame.outwards()] if frame else []
        if self._steps > _MOST_PARTS:
            yield self._datum(value, placeholder, scrubbed=scrubbed)
        elif isinstance(node, Text):
            for part in node.parts:
                if isinstance(part, Characters):
                    yield Run(part, use, scrubbed)
                else:
                    yield from self._inner(part, frame, scrubbed=scrubbed)
        elif isinstance(node, Scrubbed):
            self.id.scrubs.append(node)
            yield from self._inner(node.subject, frame, scrubbed=True)
        elif isinstance(node, syntax.Joined):
            separator = list(self._inner(node.separator, frame, scrubbed=scrubbed))
            items = self._tracer.items(node.items, frame)
            for index, item in enumerate(items * 2 if len(items) == 1 and _is_many(items[0]) else items):
                for each in separator if index else ():
                    yield replace(each, joins=True) if isinstance(each, Run) else each
                yield from self._inner(item.node, item.frame, scrubbed=scrubbed)
        else:
            yield self._datum(value, placeholder, scrubbed=scrubbed)

    def _inner(self, node: Node, frame: Frame | None, *, scrubbed: bool) -> Iterator[Run | Datum]:
        placeholder = node if isinstance(node, Placeholder) else None
        node = placeholder.value if placeholder else node
        values = given(annotated := self._tracer.used(node, frame))
        if any(isinstance(each.node, syntax.Typed) and each.node.closed for each in annotated):
            values = [_uneditable(each) for each in values]
        if all(type(each.node) is syntax.Typed for each in values):
            values = values[:1]  # an argument's type, and then its parameter's
        if len(values) == 1 and not (placeholder and placeholder.format):
            yield from self._parts(values[0], placeholder, scrubbed=scrubbed)
        else:
            yield self._datum(Value(node, frame, node), placeholder, scrubbed=scrubbed)

    def _datum(self, value: Value, placeholder: Placeholder | None, *, scrubbed: bool) -> Datum:
        use = value.use or value.node
        placeholder = placeholder if placeholder and placeholder.value is use else None
        frozen = frozen_sample(self._tracer, value, placeholder.format if placeholder else "")
        annotated = (
            each.node for node in (value.node, use) for each in self._tracer.resolve(node, value.frame)
        )
        types = [name for node in annotated for name in self._type_names(node)]
        is_number = any(map(_NUMBER_TYPE.fullmatch, types)) if types else None
        return Datum(use, placeholder, frozen, is_number, value, scrubbed)

    def _type_names(self, node: Node) -> Iterator[str]:
        """Looks one step into a type that is another's alias or field."""
        for each in node.types if isinstance(node, syntax.Typed) else ():
            meant = [value.node for value in self._tracer.resolve(each)]
            inner = [named for typed in meant if isinstance(typed, syntax.Typed) for named in typed.types]
            is_unknown = isinstance(each, syntax.Member | syntax.Element) and not is_plain_name(each)
            yield from map(last_name, inner or ([] if is_unknown else [each]))


def _uneditable(value: Value) -> Value:
    """A literal argument whose characters have no width, so that no edit changes them."""
    text = value.node
    if not isinstance(text, Text) or text.literal is None or value.use is not text:
        return value
    return value._replace(
        node=replace(text, parts=(Characters(text.scope, text.end, text.end, text.literal),))
    )


def _is_many(item: Value) -> bool:
    source = item.frame.source if item.frame else None
    return isinstance(item.node, Unknown) or (isinstance(source, Value) and isinstance(source.node, Unknown))
