"""Whether a finished job keeps its id, and which of a job's data would make an id."""

import re
from collections.abc import Iterator
from typing import Literal

from redproof.analysis.syntax import (
    Call,
    Entry,
    Items,
    Member,
    Node,
    Parameter,
    Placeholder,
    Scope,
    Spread,
    Table,
    Text,
)
from redproof.analysis.values import Absent, External, Value
from redproof.analysis.walking import children, is_plain_name, last_name
from redproof.queues.enqueues import Enqueue
from redproof.queues.shared_options import SharedOptions

_IDENTIFIES = re.compile(r"(^|_)(id|pk|uuid|key)$|[a-z]I[dD]$")


def freeing_options(shared: SharedOptions, enqueue: Enqueue) -> Iterator[tuple[str, Value]]:
    retention = enqueue.profile.retention
    for option in retention.options:
        for value in shared.in_force(enqueue, option):
            if shared.frees_id(enqueue.profile, option, value):
                yield option, value


def keeps_finished(shared: SharedOptions, enqueue: Enqueue) -> Literal["yes", "no", "perhaps"]:
    """Whether it does for at least one way of finishing."""
    freeing = list(freeing_options(shared, enqueue))
    if {option for option, _ in freeing} != set(enqueue.profile.retention.options):
        return "yes"
    # A field of a settings class has only its default in the source.
    is_default = any(each.node.scope.kind == "class" and each.node is not each.use for _, each in freeing)
    return "perhaps" if is_default else "no"


def payload(enqueue: Enqueue, call: Call) -> list[Node]:
    """The names among a call's data; only the ids, if there are any."""
    options = {enqueue.producer.shape.options, "opts", "options"}
    named = (each for each in call.keywords.entries if isinstance(each, Entry))
    passed = [
        *call.arguments,
        *(each.value for each in named if each.key not in options and not (each.key or "").startswith("_")),
    ]
    absent = [value.node.holder for value in enqueue.id_values if isinstance(value.node, Absent)]
    taken = [value.use or value.node for value in enqueue.task] + [
        each for each in absent if each is not call
    ]
    job = enqueue.job.node
    if (
        call is enqueue.producer.call
        and enqueue.producer.shape.each
        and (call.holds(job) or any(map(job.holds, absent)))
    ):
        passed, taken = [job], [each for each in taken if each is not job]
    names = [node for each in passed for node in _names(each, taken) if _is_data(enqueue, node)]
    identifying = [node for node in names if _IDENTIFIES.search(last_name(node))]
    return list({node.text: node for node in identifying or names}.values())


def _names(node: Node, taken: list[Node]) -> Iterator[Node]:
    if node in taken:
        return
    if isinstance(node, Table):
        for entry in node.entries:
            yield from _names(entry.value, taken) if isinstance(entry, Entry) else ()
    elif isinstance(node, Text | Items | Placeholder):
        for part in children(node):
            yield from _names(part, taken)
    elif isinstance(node, Call) and isinstance(node.callee, Member) and not node.arguments:
        yield from _names(node.callee.owner, taken)  # as in `order.to_dict()`
    elif is_plain_name(node) or (isinstance(node, Spread) and is_plain_name(node := node.value)):
        yield node


def _is_data(enqueue: Enqueue, node: Node) -> bool:
    values = (value.node for value in enqueue.tracer.resolve(node))
    return not any(
        isinstance(each, Scope | External) or (isinstance(each, Parameter) and each.kind == "self")
        for each in values
    )
