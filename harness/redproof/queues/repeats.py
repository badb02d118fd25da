"""Signs that the same work is enqueued more than once."""

import re
from collections.abc import Iterator

from redproof.analysis.names import bound_to
from redproof.analysis.syntax import Call, Name, Node, Scope, Statement
from redproof.analysis.tracer import Tracer
from redproof.analysis.walking import in_snake_case, walk
from redproof.queues.enqueues import Enqueue
from redproof.queues.ids import JobId

_AGAIN = re.compile(
    r"again|(^|_)re_?(try|send|queue|enqueue|deliver|lay|sume|run|schedule|play|submit|cover)", re.I
)
_FURTHEST_CALLER = 2


def is_on_a_retry_path(enqueue: Enqueue) -> bool:
    """The task enqueues itself, or the name of the function or of a near caller says that it repeats work."""
    functions = [enqueue.call.scope.function]
    if (
        functions[0].name == (enqueue.task_name or "").rpartition(".")[2]
        and functions[0].scope.kind == "module"
    ):
        return any(each.node is functions[0] for each in enqueue.task) or _takes_context(functions[0])
    for depth in range(_FURTHEST_CALLER + 1):
        if any(_AGAIN.search(in_snake_case(function.name)) for function in functions):
            return True
        if depth < _FURTHEST_CALLER:
            named = (function for function in functions if function.kind == "function")
            callers = (call for function in named for call in enqueue.tracer.kinds.callers(function))
            functions = list(dict.fromkeys(call.scope.function for call in callers))
    return False


def removals(enqueue: Enqueue, job_id: JobId) -> Iterator[Statement]:
    """Earlier statements that delete the job with this id, themselves or through a helper."""
    methods = enqueue.profile.duplicates.removals
    spellings = {each.text for each in (job_id.use, *(value.node for value in enqueue.id_values))}
    for call in enqueue.calls:
        for earlier in call.scope.calls:
            statement = earlier.statement
            if (
                statement
                and statement.kind == "expression"
                and statement.value
                and (statement.value.end == earlier.end or earlier.catchers)
                and statement.end <= call.start
                and _removes(enqueue.tracer, earlier, methods)
                and any(node.text in spellings or _is_id(enqueue, node) for node in _inputs(earlier))
            ):
                yield statement


def shares_id(enqueue: Enqueue, removal: Statement) -> bool:
    """Whether the removal reads the very id that the enqueue is given, and not a second spelling of it."""
    calls = (call for call in removal.scope.calls if removal.holds(call))
    return any(_is_id(enqueue, node) for call in calls for node in _inputs(call))


def _takes_context(function: Scope) -> bool:
    return any(parameter.name in ("ctx", "job") for parameter in function.parameters[:1])


def _is_id(enqueue: Enqueue, node: Node) -> bool:
    ids = {value.node for value in enqueue.id_values}
    return isinstance(node, Name) and any(
        each.node in ids for each in enqueue.tracer.resolve(node, enqueue.frame)
    )


def _inputs(call: Call) -> Iterator[Node]:
    """The call's own expressions, and those that its local variables were given."""
    for node in walk(call):
        yield node
        for bound in bound_to(node) if isinstance(node, Name) else ():
            if bound.scope is call.scope:
                yield from walk(bound)


def _removes(tracer: Tracer, call: Call, methods: tuple[str, ...]) -> bool:
    inner = (each for target in tracer.kinds.targets(call) for each in target.calls)
    return call.name in methods or any(each.name in methods for each in inner)
