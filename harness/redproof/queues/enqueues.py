"""One job that the project enqueues: its task, its options and its id."""

from dataclasses import dataclass
from functools import cached_property

from redproof.analysis.syntax import Call, Constant, Items, Member, Node, Scope
from redproof.analysis.tracer import Tracer, entry_key
from redproof.analysis.values import (
    Absent,
    External,
    Frame,
    Unknown,
    Value,
    given,
    is_nothing,
    literal_of,
    open_parameter,
    unknown,
)
from redproof.analysis.walking import last_name
from redproof.project.sources import words
from redproof.queues import Profile
from redproof.queues.ids import JobId, job_id
from redproof.queues.libraries import Place, Producer, place, preparation
from redproof.queues.places import Site

_MOST_ARGUMENTS = 4


@dataclass(frozen=True, eq=False)
class Enqueue:
    tracer: Tracer
    producer: Producer
    # From the call that says what the job is, inwards to the library's.
    calls: tuple[Call, ...]
    frame: Frame | None
    # What holds the task and the options: the library's call, or one job of a bulk call.
    job: Value

    @property
    def profile(self) -> Profile:
        return self.producer.profile

    @property
    def call(self) -> Call:
        return self.calls[0]

    @property
    def site(self) -> Site:
        return Site(self.call, (self.task_name or "").rpartition(".")[2] or words(self.call.callee.text, 4))

    def site_at(self, call: Call) -> Site:
        """For any call on the way to it."""
        return self.site if call is self.call else Site(call, call.name)

    def option(self, key: str) -> list[Value]:
        return self._option_at((*place(self.producer.shape.options), key))

    def is_set(self, key: str) -> bool:
        return any(
            not isinstance(each.node, Unknown) and (not isinstance(each.node, Constant) or each.node.value)
            for each in given(self.option(key))
        )

    @cached_property
    def task(self) -> list[Value]:
        if self.producer.shape.task:
            return given(self._at(self.job, place(self.producer.shape.task), self.producer.shape.parameters))
        callee = self.producer.call.callee
        is_method = isinstance(callee, Member) and callee.name in self.producer.shape.methods
        return self.tracer.used(
            callee.owner if is_method and isinstance(callee, Member) else callee, self.frame
        )

    @cached_property
    def task_name(self) -> str | None:
        if literal := literal_of(self.task):
            return literal
        if len(self.task) != 1 or open_parameter(self.task[0]):
            return None
        node = self.task[0].node
        if isinstance(node, Member) and node.name == "__name__":
            node = node.owner
        return (node.name if isinstance(node, Scope | External) else last_name(node)) or None

    @cached_property
    def id_values(self) -> list[Value]:
        return self._option_at(self.producer.id_place) if self.producer.id_place else []

    @cached_property
    def ids(self) -> list[JobId]:
        """One for each form that the id can take; none if the library makes it up."""
        values = (each for each in given(self.id_values) if not isinstance(each.node, Unknown))
        return [job_id(self.tracer, each) for each in values]

    @property
    def hidden_options(self) -> Node | None:
        """A table that tracing cannot see into, and that may hold an id."""
        return next((each.node.holder for each in self.id_values if isinstance(each.node, Unknown)), None)

    @property
    def vacancy(self) -> tuple[Call, Node] | None:
        """The outermost of its calls that could give an id, and where: an `Absent`, or a written nothing."""
        places = [each.node for each in self.id_values if each.node is each.use and is_nothing(each)]
        places += [
            each.node for each in self.id_values if isinstance(each.node, Absent) and _is_free(each.node)
        ]
        passed = [(call, each) for call in self.calls for each in places if call.holds(each)]
        # The jobs of a bulk call are often listed ahead of it.
        listed = [(self.producer.call, each) for each in places if self.job.node.holds(each)]
        return next(iter(passed + listed), None)

    @property
    def data(self) -> list[Value]:
        """What the job carries to its task by position."""
        shape = self.producer.shape
        if shape.each:
            return given(self.tracer.inside([self.job], "data"))
        names = (*shape.parameters, *[""] * (0 if shape.only_options or shape.options else _MOST_ARGUMENTS))
        values = [
            value
            for position, name in enumerate(names)
            if not shape.repeating
            and (not name or name not in (shape.task, shape.options, shape.id, "kwargs"))
            for value in given(self.tracer.argument(self.producer.call, self.frame, name, position))
        ]
        items = (
            item for each in values if isinstance(each.node, Items) for item in self.tracer.items_of(each)
        )
        return values + [value for item in items for value in self.tracer.resolve(item.node, item.frame)]

    @property
    def repeating(self) -> bool:
        return self.producer.shape.repeating or bool(self.profile.repeat and self.is_set(self.profile.repeat))

    def _option_at(self, where: Place) -> list[Value]:
        shape = self.producer.shape
        if shape.via is None:
            return self._at(self.job, where, shape.parameters)
        if via := preparation(self.tracer, self.producer, self.frame):
            return self._at(via, where, shape.via_parameters)
        prepared = self.producer.call.arguments[:1] if shape.required else ()
        return [unknown(each) for node in prepared for each in self.tracer.resolve(node, self.frame)]

    def _at(self, holder: Value, where: Place, parameters: tuple[str, ...]) -> list[Value]:
        first, *rest = where
        if isinstance(holder.node, Call):
            if holder.node is not self.producer.call and self.producer.shape.each:
                parameters = (self.producer.shape.task or "",)
            position = parameters.index(first) if first in parameters else None
            values = self.tracer.argument(holder.node, holder.frame, first, position)
        else:
            values = self.tracer.inside([holder], first)
        for key in rest:
            values = self.tracer.inside(values, key)
        return values


def _is_free(absent: Absent) -> bool:
    """Not where the call passes a variable that happens to be empty."""
    keywords = (
        absent.holder.keywords.entries if isinstance(absent.holder, Call) and not absent.in_table else ()
    )
    return all(entry_key(entry) != absent.place[0] for entry in keywords)
