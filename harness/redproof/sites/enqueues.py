"""Each job that the project enqueues, followed outwards from the library through its wrappers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from redproof.queues import Profile
from redproof.sites.ids import JobId, job_id
from redproof.sites.libraries import Door, Libraries, Place, place, preparation
from redproof.sites.syntax import Call, Constant, Member, Node, Scope, Table
from redproof.sites.tracer import Tracer
from redproof.sites.values import (
    Absent,
    External,
    Frame,
    Unknown,
    Value,
    given,
    literal_of,
    open_parameter,
    unknown,
)
from redproof.sites.walking import last_name

_MOST_WRAPPERS = 6


@dataclass(frozen=True, eq=False)
class Enqueue:
    tracer: Tracer
    door: Door
    # From the call that says what the job is, inwards to the library's.
    calls: tuple[Call, ...]
    frame: Frame | None
    # What holds the task and the options: the library's call, or one job of a bulk call.
    job: Value

    @property
    def profile(self) -> Profile:
        return self.door.profile

    @property
    def call(self) -> Call:
        return self.calls[0]

    def option(self, key: str) -> list[Value]:
        return self._option_at((*place(self.door.shape.options), key))

    def is_set(self, key: str) -> bool:
        return any(
            not isinstance(each.node, Unknown) and (not isinstance(each.node, Constant) or each.node.value)
            for each in given(self.option(key))
        )

    @cached_property
    def task(self) -> list[Value]:
        if self.door.shape.task:
            return given(self._at(self.job, place(self.door.shape.task), self.door.shape.parameters))
        callee = self.door.call.callee
        is_method = isinstance(callee, Member) and callee.name in self.door.shape.methods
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
        return self._option_at(self.door.id_place) if self.door.id_place else []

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
    def vacancy(self) -> tuple[Call, Absent] | None:
        """The outermost of its calls that could give an id, and where."""
        absences = [each.node for each in self.id_values if isinstance(each.node, Absent)]
        return next(
            ((call, each) for call in self.calls for each in absences if call.holds(each.holder)), None
        )

    @property
    def repeating(self) -> bool:
        return self.door.shape.repeating or bool(self.profile.repeat and self.is_set(self.profile.repeat))

    def _option_at(self, where: Place) -> list[Value]:
        shape = self.door.shape
        if shape.via is None:
            return self._at(self.job, where, shape.parameters)
        if via := preparation(self.tracer, self.door, self.frame):
            return self._at(via, where, shape.via_parameters)
        prepared = self.door.call.arguments[:1] if shape.required else ()
        return [unknown(each) for node in prepared for each in self.tracer.resolve(node, self.frame)]

    def _at(self, holder: Value, where: Place, parameters: tuple[str, ...]) -> list[Value]:
        first, *rest = where
        if isinstance(holder.node, Call):
            if holder.node is not self.door.call and self.door.shape.each:
                parameters = (self.door.shape.task or "",)
            position = parameters.index(first) if first in parameters else None
            values = self.tracer.argument(holder.node, holder.frame, first, position)
        else:
            values = self.tracer.inside([holder], first)
        for key in rest:
            values = self.tracer.inside(values, key)
        return values


def enqueues(tracer: Tracer, libraries: Libraries, door: Door) -> Iterator[Enqueue]:
    def outwards(route: tuple[tuple[Call, Scope], ...]) -> Iterator[Enqueue]:
        frame = None
        for call, wrapper in route:
            frame = Frame(wrapper, call, frame)
        calls = (*(call for call, _ in route), door.call)
        wrappers: dict[Scope, list[Call]] = {}
        for job in _jobs(tracer, door, frame):
            enqueue = Enqueue(tracer, door, calls, frame, job)
            function = _wrapper(enqueue) if len(route) < _MOST_WRAPPERS else None
            callers = tracer.kinds.callers(function) if function else []
            callers = [call for call in callers if call not in calls and call not in libraries.doors]
            if function and callers:
                wrappers[function] = callers
            else:
                yield enqueue
        for function, callers in wrappers.items():
            for call in callers:
                yield from outwards(((call, function), *route))

    return outwards(())


def _wrapper(enqueue: Enqueue) -> Scope | None:
    """The function around the call, if it leaves the task, the id or the options to its callers."""
    for value in (*enqueue.task, *enqueue.id_values):
        parameter = open_parameter(value)
        if parameter and parameter.scope in enqueue.call.scope.outwards():
            return parameter.scope
    return None


def _jobs(tracer: Tracer, door: Door, frame: Frame | None) -> list[Value]:
    shape = door.shape
    if shape.each is None:
        return [Value(door.call, frame)]
    lists = given(tracer.argument(door.call, frame, shape.each, shape.parameters.index(shape.each)))
    jobs: dict[Node, Value] = {}
    for each in lists:
        for item in [each] if isinstance(each.node, Table) else tracer.items_of(each):
            for job in given(tracer.used(item.node, item.frame)) if item is not each else [each]:
                if job.node not in jobs and shape.children and isinstance(job.node, Table):
                    lists += given(tracer.inside([job], shape.children))
                jobs[job.node] = job
    return list(jobs.values()) or [unknown(Value(door.call, frame))]
