"""What becomes of an error on its way out of an enqueue, through any number of callers."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from redproof.analysis.syntax import Call, Handler, Name, Parameter, Scope
from redproof.analysis.tracer import Tracer
from redproof.analysis.walking import last_name
from redproof.queues.enqueues import Enqueue

# Such a handler is for an expected answer of the queue, and lets a failure pass.
_EXPECTED = re.compile(r"Duplicate|Already|NotQueued|Exists?(Error)?$|NoSuch|NotFound|^KeyError$")
# What a failed enqueue can raise. Far from the enqueue, the second kind is meant for something else.
_OF_THE_QUEUE = re.compile(r"Redis|Broker|Kombu|AMQP|[qQ]ueue|Celery")
_OF_A_CONNECTION = re.compile(r"Connection|Timeout|Operational")
_DETACHING = ("create_task", "ensure_future", "start_soon")
# A name in more files, such as `save`, is no evidence of who calls a method.
_RARE = 12


class Step(NamedTuple):
    """A call that the failure of an enqueue comes out of."""

    call: Call
    # The handlers there that pass it on, and the one at which it ends.
    raising: list[Handler]
    swallower: Handler | None
    # The names of the errors that have been raised in its place.
    raised: frozenset[str]


def handlers_around(call: Call) -> Iterator[tuple[Handler, ...]]:
    """Those on the call's promise, then those of each try block that sees its failure, innermost first."""
    statements = call.statement.outwards() if call.statement and call.promise != "dropped" else ()
    blocks = (each.block for each in statements if call.promise != "returned" or each.scope is not call.scope)
    for handlers in (*((each,) for each in call.catchers), *(block.handlers for block in blocks)):
        if failures := tuple(filter(_is_for_failures, handlers)):
            yield failures


class Failures:
    def __init__(self, tracer: Tracer, producers: Set[Call]) -> None:
        self._tracer = tracer
        self._producers = producers
        self._above: dict[tuple[Scope, frozenset[str]], list[Step]] = {}

    def nearby(self, enqueue: Enqueue) -> Iterator[Step]:
        """From the library's call outwards through its own calls, until it ends or nobody waits for it."""
        raised: frozenset[str] = frozenset()
        for call in reversed(enqueue.calls):
            step = _step(call, raised, is_near=True)
            if step.swallower or call.promise != "dropped":
                yield step
            if step.swallower or call.promise == "dropped":
                return
            raised = step.raised

    def handled(self, enqueue: Enqueue) -> list[Step]:
        """The steps that have a handler, however far up."""
        steps = list(self.nearby(enqueue))
        if steps and steps[-1].call is enqueue.call and (function := _left_by(steps[-1])):
            steps += self._from(function, steps[-1].raised)
        return [step for step in steps if step.raising or step.swallower]

    def _from(self, function: Scope, raised: frozenset[str]) -> list[Step]:
        if (function, raised) not in self._above:
            steps: list[Step] = []
            pending, seen = [(function, raised)], {function}
            for inner, names in pending:
                for step in (_step(call, names, is_near=False) for call in self._callers(inner)):
                    steps += [step] if step.raising or step.swallower else []
                    if (outer := _left_by(step)) and outer not in seen:
                        seen.add(outer)
                        pending.append((outer, step.raised))
            self._above[function, raised] = steps
        return self._above[function, raised]

    def _callers(self, function: Scope) -> Iterator[Call]:
        kinds = self._tracer.kinds
        yield from self._in_decorators(function)
        is_rare = len(self._tracer.program.paths_with(function.name)) <= _RARE
        for call in kinds.callers(function):
            is_detached = any(each.name in _DETACHING and call in each.arguments for each in call.scope.calls)
            if call not in self._producers and not is_detached and (is_rare or kinds.targets(call)):
                yield call

    def _in_decorators(self, function: Scope) -> Iterator[Call]:
        """Where the project's own decorators call what they were given."""
        kinds = (kind for each in function.decorators for kind in self._tracer.kinds.of(each))
        for decorator in (kind for kind in kinds if isinstance(kind, Scope)):
            for parameter in decorator.parameters[:1]:
                for call in decorator.file.calls.get(parameter.name, ()):
                    if isinstance(call.callee, Name) and self._is(call.callee, parameter):
                        yield call

    def _is(self, name: Name, parameter: Parameter) -> bool:
        return any(each.node is parameter for each in self._tracer.resolve(name))


def _step(call: Call, raised: frozenset[str], *, is_near: bool) -> Step:
    raising: list[Handler] = []
    # Around nothing but the enqueue, a handler of any type was written for it.
    alone = call.statement.block if is_near and call.statement else None
    dedicated = alone.handlers if alone and len(alone.statements) == 1 else ()
    for handlers in handlers_around(call):
        catching = [
            each
            for each in handlers
            if _catches(each, raised, is_near=is_near) or (each in dedicated and "OSError" in each.types)
        ]
        passing = [each for each in handlers if each.raises and (each in catching or each in dedicated)]
        raising += passing
        if catching and not catching[0].raises:
            return Step(call, raising, catching[0], raised)
        raised |= {last_name(each.value) for handler in passing for each in handler.raises if each.value}
    return Step(call, raising, None, raised)


def _catches(handler: Handler, raised: frozenset[str], *, is_near: bool) -> bool:
    return not handler.types or any(
        name in raised or _OF_THE_QUEUE.search(name) or (is_near and _OF_A_CONNECTION.search(name))
        for name in handler.types
    )


def _left_by(step: Step) -> Scope | None:
    """The function whose callers get the failure. An awaited callback's statements lead on outwards."""
    if step.swallower or step.call.promise == "dropped" or not step.call.statement:
        return None
    *_, outermost = step.call.statement.outwards()
    function = outermost.scope.function
    return function if function.kind == "function" else None


def _is_for_failures(handler: Handler) -> bool:
    return not handler.routine and not (handler.types and all(map(_EXPECTED.search, handler.types)))
