"""Where the project's own consumer has the name under which a job is enqueued."""

import re
from collections.abc import Iterator, Sequence

from redproof.analysis.syntax import Node, Scope, Text
from redproof.analysis.tracer import Tracer
from redproof.queues.enqueues import Enqueue


def spellings(tracer: Tracer, name: str, enqueues: Sequence[Enqueue]) -> Iterator[Node]:
    """The inside of each string that spells the name for another purpose than to enqueue."""
    program = tracer.program
    own = [task.node for each in enqueues for task in each.task if isinstance(task.node, Text)]
    quoted = re.compile(rb"""(["'])(%b)\1""" % re.escape(name.encode()))
    for path in min(map(program.paths_with, re.findall(r"\w+", name)), key=len, default=[]):
        module = program.module(path)
        for found in quoted.finditer(module.file.code) if module else ():
            assert module
            node = Node(module, *found.span(2))
            if not any(each.holds(node) for each in own):
                yield node


def functions(tracer: Tracer, enqueue: Enqueue, name: str) -> list[Scope]:
    """Those that the library would know by the name. One with a processor for each queue knows none."""
    named = [] if enqueue.profile.retention.queues else tracer.program.scopes_named(name.rpartition(".")[2])
    return [each for each in named if each.kind == "function" and each.scope.kind == "module"]


def is_name_read(tracer: Tracer, enqueue: Enqueue) -> bool:
    """A queue that has one processor for all its jobs ignores their names, unless the processor looks."""
    files = tracer.program.files_with("job")
    return not enqueue.profile.retention.queues or any(
        re.search(rb"\bjob\.name\b", each.code) for each in files
    )
