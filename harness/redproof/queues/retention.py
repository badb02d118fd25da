"""Whether a finished job keeps its id."""

from collections.abc import Iterator
from typing import Literal

from redproof.analysis.values import Value
from redproof.queues.enqueues import Enqueue
from redproof.queues.shared_options import SharedOptions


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
