"""What a job carries: the keys of records, or the data itself."""

import re
from collections.abc import Iterator

from redproof.analysis.syntax import (
    Call,
    Constant,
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
from redproof.analysis.values import Absent, External
from redproof.analysis.walking import children, is_plain_name, last_name
from redproof.queues.enqueues import Enqueue

_IDENTIFIES = re.compile(r"(^|_)(id|pk|uuid|key|slug)$|[a-z]I[dD]$")
_ROUTING = ("queue", "priority", "routing_key", "expires")


def is_given_keys(enqueue: Enqueue) -> bool:
    """At least half of what the job gets names records, so it will look for them in the database."""
    call, task = enqueue.call, [each.use or each.node for each in enqueue.task]
    passed = (each for each in (*call.arguments, call.keywords) if each not in task)
    keys = [is_key for each in passed for is_key in _are_keys(each, "")]
    return 2 * sum(keys) >= len(keys)


def _are_keys(node: Node, name: str) -> Iterator[bool]:
    if isinstance(node, Table):
        for entry in node.entries:
            yield from _are_keys(entry.value, entry.key or "") if isinstance(entry, Entry) else ()
    elif isinstance(node, Items):
        yield from (is_key for item in node.items for is_key in _are_keys(item, name))
    elif not (isinstance(node, Constant) or (isinstance(node, Text) and node.literal) or name in _ROUTING):
        names = (name, *(last_name(each) for each in (node, *children(node))))
        yield any(_IDENTIFIES.search(each.removesuffix("s")) for each in names)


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
