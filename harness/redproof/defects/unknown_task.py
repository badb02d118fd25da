"""A task's or a queue's name that no consumer has."""

from collections.abc import Iterator

from redproof.analysis.language import Edits, Writer
from redproof.analysis.syntax import Node, Text
from redproof.analysis.values import literal_of
from redproof.defects.defect import Change, Defect, Example
from redproof.queues import Profile, consumers
from redproof.queues.enqueues import Enqueue
from redproof.queues.sites import Sites, quoted

_SUFFIX = "_v2"


def changes(sites: Sites) -> Iterator[Change]:
    for enqueue in sites.enqueues:
        name = literal_of(enqueue.task) if enqueue.producer.shape.task else None
        if name and (served := _served_anew(sites, enqueue, name)):
            use = enqueue.task[0].use or enqueue.task[0].node
            yield Change(
                kind="task",
                summary=f"The task {quoted(use)} is enqueued under a name that no consumer has",
                at=use,
                edits=renamed(sites.write, use),
                twin=renamed(sites.write, use) + served,
                library=enqueue.profile,
            )
    for profile in sites.libraries.used:
        workers = list(_names(sites, profile, profile.retention.workers))
        for use, name in _names(sites, profile, profile.retention.queues):
            if served := tuple(
                edit for each, own in workers if own == name for edit in renamed(sites.write, each)
            ):
                yield Change(
                    kind="queue",
                    summary=f"Jobs go to a queue that no worker serves, and not to {quoted(use)}",
                    at=use,
                    edits=renamed(sites.write, use),
                    twin=renamed(sites.write, use) + served,
                    library=profile,
                )


def renamed(write: Writer, name: Node) -> Edits:
    """Here only, though the name may be a constant that others share."""
    if isinstance(name, Text) and name.literal:
        return (name.replaced(write.literal(name.literal + _SUFFIX, name).text),)
    return (name.replaced(write.string([write.operand(name), _SUFFIX], name).text),)


def _names(sites: Sites, profile: Profile, classes: tuple[str, ...]) -> Iterator[tuple[Node, str]]:
    """Of the queues that these classes of the library are made for."""
    for first in (
        each for call in sites.shared_options.made(profile, classes) for each in call.arguments[:1]
    ):
        if name := literal_of(sites.tracer.resolve(first)):
            yield first, name


def _served_anew(sites: Sites, enqueue: Enqueue, name: str) -> Edits:
    """Renames the consumer too. With none in the project, no test could tell a wrong name."""
    if not consumers.is_name_read(sites.tracer, enqueue):
        return ()
    spelt = consumers.spellings(sites.tracer, name, sites.enqueues)
    functions = consumers.functions(sites.tracer, enqueue, name)
    return (
        *(each.replaced(name + _SUFFIX) for each in spelt),
        *(edit for each in functions for edit in sites.write.renamed(each, _SUFFIX)),
    )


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
    twin="The consumer gets the new name too.",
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
