"""Recognises the key of a record that was made on the way to the enqueue, and so comes only once."""

import re

from redproof.analysis.names import bound_to
from redproof.analysis.syntax import Call, Choice, Member, Name, Node, Parameter, Scope, Spread, Table, Text
from redproof.analysis.tracer import Tracer, entry_key
from redproof.analysis.values import Value, given
from redproof.analysis.walking import in_snake_case
from redproof.queues.variation import is_random

_KEYS = ("id", "pk", "uuid", "uid", "_id", "lastrowid", "inserted_id", "insertId", "insertedId")
_CREATES = re.compile(r"_?a?(create|insert|new)(?!.*_or_)(_\w+)?")
_MOST_STEPS = 6


def is_fresh(tracer: Tracer, node: Node, steps: int = _MOST_STEPS) -> bool:
    if isinstance(node, Member) and node.name in _KEYS:
        return _is_new(tracer, node.owner, node, steps)
    if isinstance(node, Call) and (_creates(node) or is_random(tracer, Value(node, None))):
        return node.scope.function.kind == "function"
    origins = _origins(tracer, node) if steps else []
    return bool(origins) and all(is_fresh(tracer, each, steps - 1) for each in origins)


def _is_new(tracer: Tracer, record: Node, key: Member, steps: int) -> bool:
    if record.scope.function.kind not in ("function", "lambda"):
        return False
    if isinstance(record, Call) and (_creates(record) or _constructs(tracer, record, key)):
        return not _is_given_its_key(tracer, record, key.name)
    origins = _origins(tracer, record) if steps else []
    return bool(origins) and all(_is_new(tracer, each, key, steps - 1) for each in origins)


def _origins(tracer: Tracer, node: Node) -> list[Node]:
    """One step back: to a variable's definitions, a parameter's arguments, or a function's results."""
    match node:
        case Name():
            return [each.node for each in given(Value(bound, None) for bound in bound_to(node))]
        case Choice():
            return list(node.options)
        case Text(parts=[only]):
            return [only]
        case Parameter(kind="plain") if node.scope.kind == "function":
            passed = (tracer.given_for(node, call, None) for call in tracer.kinds.callers(node.scope))
            return [each.use or each.node for values in passed for each in values]
        case Call():
            results = (Value(each, None) for target in tracer.kinds.targets(node) for each in target.returns)
            return [each.node for each in given(results)]
    return []


def _creates(call: Call) -> bool:
    return bool(_CREATES.fullmatch(in_snake_case(call.name)))


def _constructs(tracer: Tracer, call: Call, key: Member) -> bool:
    """With a key that none of the arguments becomes."""
    is_class = any(isinstance(each, Scope) and each.kind == "class" for each in tracer.kinds.of(call.callee))
    passed = (each.use for each in tracer.resolve(Member(call.scope, call.start, call.end, call, key.name)))
    return is_class and not any(each and call.holds(each) for each in passed)


def _is_given_its_key(tracer: Tracer, call: Call, key: str) -> bool:
    tables = [call.keywords, *(each for each in call.arguments if isinstance(each, Table))]
    tables += (
        each.value for table in list(tables) for each in table.entries if isinstance(each.value, Table)
    )
    entries = (each for table in tables for each in table.entries)
    return any(
        not _creates(call) if isinstance(each, Spread) else not is_fresh(tracer, each.value, 2)
        for each in entries
        if isinstance(each, Spread) or entry_key(each) in (key, "id", "pk")
    )
