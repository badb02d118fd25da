"""A payload that the queue cannot store."""

from collections.abc import Iterator

from redproof.analysis.syntax import Table
from redproof.defects.defect import Change, Defect, Example
from redproof.queues.sites import Sites

_KEY = "trace"


def changes(sites: Sites) -> Iterator[Change]:
    """Only a table can gain a value without breaking the task's signature."""
    write = sites.write
    for enqueue in sites.enqueues:
        tables = (each.node for each in enqueue.data if isinstance(each.node, Table))
        if table := next((each for each in tables if each.form == "literal"), None):
            yield Change(
                kind="entry",
                summary=f"The payload gains a value that {enqueue.profile.title} cannot serialise",
                at=table,
                edits=write.with_entry(table, _KEY, write.unserialisable(enqueue.profile.serialiser)),
                twin=write.with_entry(table, _KEY, write.literal("on", table)),
                site=enqueue.site,
                library=enqueue.profile,
            )


DEFECT = Defect(
    name="unserialisable-payload",
    title="A payload cannot be serialised",
    story=(
        "Someone adds a model, a set or a connection to a job's data. A mock takes any object, so the tests "
        "pass. The real queue must turn it into bytes, and refuses every job."
    ),
    remedy="Run this enqueue on the real queue, or make the mock serialise the payload as the library does.",
    gated=False,
    changes=changes,
    twin="The payload gains a plain string.",
    examples=(
        Example(
            title="JSON refuses an object",
            library="bullmq",
            code="""
                async def act(queue, order=7):
                    await queue.add("receipt", {"order": order}, {})
            """,
            kind="entry",
            fault="refused",
        ),
        Example(
            title="pickle refuses a generator",
            library="rq",
            code="""
                def act(queue, order=7):
                    queue.enqueue("receipt", {"order": order})
            """,
            kind="entry",
            fault="refused",
        ),
        Example(
            title="One more argument would be another defect",
            library="rq",
            code="""
                def act(queue, order=7):
                    queue.enqueue("receipt", order)
            """,
        ),
    ),
)
