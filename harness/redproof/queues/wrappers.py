"""Follows a library's call outwards through wrappers, to the calls that say what each job is."""

from collections.abc import Iterator

from redproof.analysis.syntax import Call, Node, Scope, Table
from redproof.analysis.tracer import Tracer
from redproof.analysis.values import (
    Frame,
    Value,
    given,
    open_parameter,
    unknown,
)
from redproof.analysis.walking import walk
from redproof.queues.enqueues import Enqueue
from redproof.queues.libraries import Libraries, Producer

_MOST_WRAPPERS = 6

# Calls of wrappers, outermost first, each with the function that it calls.
Route = tuple[tuple[Call, Scope], ...]


def enqueues(tracer: Tracer, libraries: Libraries, producer: Producer) -> Iterator[Enqueue]:
    def outwards(route: Route, *, may_guess: bool) -> Iterator[Enqueue]:
        frame = None
        for call, wrapper in route:
            frame = Frame(wrapper, call, frame)
        calls = (*(call for call, _ in route), producer.call)

        def through(function: Scope | None, *, may_guess: bool) -> list[Enqueue]:
            callers = tracer.kinds.callers(function) if function and len(route) < _MOST_WRAPPERS else []
            return [
                each
                for call in callers
                if function and call not in calls and call not in libraries.producers
                for each in outwards(((call, function), *route), may_guess=may_guess)
            ]

        # The jobs of one bulk call share their callers.
        outer: dict[Scope | None, list[Enqueue]] = {}
        for job in _jobs(tracer, producer, frame):
            enqueue = Enqueue(tracer, producer, calls, frame, job)
            function = _wrapper(enqueue)
            if function not in outer:
                outer[function] = through(function, may_guess=may_guess)
            if (
                not function
                and may_guess
                and (function := _takes_part_of_id(enqueue))
                and function not in outer
            ):
                seen = through(function, may_guess=False)
                outer[function] = seen if any(_insight(each) > _insight(enqueue) for each in seen) else []
            if not outer[function]:
                yield enqueue
        for found in outer.values():
            yield from found

    return outwards((), may_guess=True)


def _takes_part_of_id(enqueue: Enqueue) -> Scope | None:
    """The function around the call, if its callers might show more of the id."""
    data = (datum for each in enqueue.ids if not each.varying for datum in each.data)
    values = (
        value
        for datum in data
        for node in walk(datum.use)
        for value in enqueue.tracer.resolve(node, enqueue.frame)
    )
    scopes = (parameter.scope for parameter in map(open_parameter, values) if parameter)
    return next((scope for scope in scopes if scope is enqueue.call.scope.function), None)


def _insight(enqueue: Enqueue) -> int:
    return max((bool(each.varying) + (not each.opaque) for each in enqueue.ids), default=0)


def _wrapper(enqueue: Enqueue) -> Scope | None:
    """The function around the call, if it leaves the task, the id or the options to its callers."""
    for value in (*enqueue.task, *enqueue.id_values):
        parameter = open_parameter(value)
        if parameter and parameter.scope in enqueue.call.scope.outwards():
            return parameter.scope
    return None


def _jobs(tracer: Tracer, producer: Producer, frame: Frame | None) -> list[Value]:
    shape = producer.shape
    if shape.each is None:
        return [Value(producer.call, frame)]
    lists = given(tracer.argument(producer.call, frame, shape.each, shape.parameters.index(shape.each)))
    jobs: dict[Node, Value] = {}
    for each in lists:
        for item in [each] if isinstance(each.node, Table) else tracer.items_of(each):
            for job in given(tracer.used(item.node, item.frame)) if item is not each else [each]:
                if job.node not in jobs and shape.children and isinstance(job.node, Table):
                    lists += given(tracer.inside([job], shape.children))
                jobs[job.node] = job
    return list(jobs.values()) or [unknown(Value(producer.call, frame))]
