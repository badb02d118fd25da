"""Calls that report a failed enqueue by their result, and the conditions that test a result."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redproof.analysis.language import Edits, Writer
from redproof.analysis.names import bound_to
from redproof.analysis.syntax import Call, Choice, Handler, Name, Node, Scope, Statement
from redproof.analysis.tracer import Tracer
from redproof.analysis.walking import walk
from redproof.queues.recovery import is_discarded, returns_failure

_NOTHING = r"(?:None|False|null|false|undefined)"
_FAILED = rf"(?:not |!)@|@ (?:is|===?) {_NOTHING}"
_SUCCEEDED = rf"@|@ (?:is not|!==?) {_NOTHING}|@ (?:is|===?) [Tt]rue"


class Check(NamedTuple):
    """An `if` whose whole condition tests one result."""

    statement: Statement
    condition: Node
    # The call itself, or a variable that holds its result.
    subject: Node
    true_on_success: bool


def told_by_result(tracer: Tracer, handler: Handler) -> list[Call]:
    """The callers of a function whose handler turns an error into False or nothing."""
    tells = handler.scope.kind == "function" and returns_failure(handler)
    return tracer.kinds.callers(handler.scope) if tells else []


def is_heeded(tracer: Tracer, function: Scope, *, is_spelt_out: bool) -> bool:
    """Whether a caller tests the function's result. One that is spelt out, as False is, need only be used."""
    callers = tracer.kinds.callers(function) if function.kind == "function" else []
    if is_spelt_out:
        return not callers or not all(map(is_discarded, callers))
    conditions = ((call, each.value) for call in callers for each in call.scope.conditions if each.value)
    return any(_is_result(node, call) for call, condition in conditions for node in walk(condition))


def checks_of(call: Call) -> Iterator[Check]:
    for statement in call.scope.conditions:
        if not (condition := statement.value):
            continue
        for subject in (each for each in walk(condition) if _is_result(each, call)):
            code = call.file.code
            shape = (
                code[condition.start : subject.start] + b"@" + code[subject.end : condition.end]
            ).decode()
            shape = " ".join(re.sub(r"[()]|\bawait\b", " ", shape).split()).replace("! ", "!")
            if re.fullmatch(f"{_FAILED}|{_SUCCEEDED}", shape):
                yield Check(statement, condition, subject, bool(re.fullmatch(_SUCCEEDED, shape)))


def unchecked(write: Writer, check: Check) -> Edits:
    """The code goes on as it does after a success."""
    statement, condition, subject, true_on_success = check
    is_guard_clause = not true_on_success and not any(each.statements for each in statement.blocks[1:])
    is_guard_clause &= statement.text.startswith("if")
    if not isinstance(subject, Call):
        constant = condition.replaced(write.literal(true_on_success, condition).text)
        return write.dropped(statement) if is_guard_clause else (constant,)
    if is_guard_clause:
        return (statement.replaced(f"await {subject.text}" if subject.awaited else subject.text),)
    return (condition.replaced(write.regardless(condition, outcome=true_on_success).text),)


def _is_result(node: Node, call: Call) -> bool:
    bound = bound_to(node) if isinstance(node, Name) else []
    values = [
        each.options[0] if isinstance(each, Choice) and len(each.options) == 1 else each for each in bound
    ]
    return node is call or call in values
