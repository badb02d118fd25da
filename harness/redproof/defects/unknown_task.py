"""A task's or a queue's name that no consumer has."""

import re
from collections.abc import Iterator

from redproof.analysis.language import Edits, Writer
from redproof.analysis.syntax import Node, Text
from redproof.analysis.values import Value, literal_of
from redproof.analysis.walking import last_name
from redproof.defects.defect import Change, Defect, Example
from redproof.queues import Profile
from redproof.queues.enqueues import Enqueue
from redproof.queues.sites import Sites, quoted

_DISPATCHES = re.compile(rb"\bjob\.name\b")


def changes(sites: Sites) -> Iterator[Change]:
    for enqueue in sites.enqueues:
        if enqueue.producer.shape.task and literal_of(enqueue.task) and _name_matters(sites, enqueue):
            use = enqueue.task[0].use or enqueue.task[0].node
            yield Change(
                kind="task",
                summary=f"The task {quoted(use)} is enqueued under a name that no consumer has",
                at=use,
                edits=renamed(sites.write, use),
                library=enqueue.profile,
            )
    for profile in sites.libraries.used:
        served = {name for _, name in _names(sites, profile, profile.retention.workers)}
        for use, name in _names(sites, profile, profile.retention.queues):
            if name in served:
                yield Change(
                    kind="queue",
                    summary=f"Jobs go to a queue that no worker serves, and not to {quoted(use)}",
                    at=use,
                    edits=renamed(sites.write, use),
                    library=profile,
                )


def renamed(write: Writer, name: Node) -> Edits:
    """Here only, though the name may be a constant that others share."""
    if isinstance(name, Text) and name.literal:
        return (name.replaced(write.literal(f"{name.literal}_v2", name).text),)
    return (name.replaced(write.string([write.operand(name), "_v2"], name).text),)


def _names(sites: Sites, profile: Profile, classes: tuple[str, ...]) -> Iterator[tuple[Node, str]]:
    """Of the queues that these classes of the library are made for."""
    for first in (
        each for call in sites.shared_options.made(profile, classes) for each in call.arguments[:1]
    ):
        if name := literal_of(sites.tracer.resolve(first)):
            yield first, name


def _name_matters(sites: Sites, enqueue: Enqueue) -> bool:
    """A queue that has one processor for all its jobs ignores their names, unless the processor looks."""
    if not enqueue.profile.retention.queues:
        return True
    program = sites.program
    consumers = [file for file in program.files_with("job") if _DISPATCHES.search(file.code)]
    return any(
        len(re.findall(_spellings(enqueue.task[0]), file.code)) > _uses(sites, enqueue, file.path)
        for file in consumers
    )


def _spellings(task: Value) -> bytes:
    name = re.escape(literal_of([task]) or "")
    constant = last_name(task.use or task.node)
    return (rf"[\"'`]{name}[\"'`]|\b{name}:" + (rf"|\b{re.escape(constant)}\b" if constant else "")).encode()


def _uses(sites: Sites, enqueue: Enqueue, path: str) -> int:
    """How often the file names the task in order to enqueue it."""
    same = (each for each in sites.enqueues if each.task_name == enqueue.task_name)
    nodes = {node for each in same for task in each.task for node in (task.use, task.node) if node}
    return sum(node.file.path == path for node in nodes)


DEFECT = Defect(
    name="unknown-task",
    title="A job is sent to a name that nobody serves",
    story=(
        "Producer and consumer agree on a task or a queue only by a string. Rename one side, and every "
        "enqueue still succeeds, while the jobs fail in the worker or wait for ever."
    ),
    remedy="Enqueue the job in a test, run the project's own worker on that queue, and assert the effect.",
    gated=False,
    changes=changes,
    examples=(
        Example(
            title="The worker has no such task",
            library="arq",
            code="""
                async def export(ctx):
                    return "done"

                async def act(queue):
                    await queue.enqueue_job("export")
            """,
            kind="task",
            guard="""
                asyncio.run(act(queue))
                assert queue.jobs[0].task == export.__name__
            """,
        ),
        Example(
            title="A BullMQ job's name is only a label, unless the processor reads it",
            library="bullmq",
            code="""
                async def act(queue):
                    await queue.add("export", {}, {})
            """,
        ),
    ),
)
