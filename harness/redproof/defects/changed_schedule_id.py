"""A repeating job under a new id."""

from collections.abc import Iterator

from redproof.defects.defect import Change, Defect, Example
from redproof.defects.unknown_task import renamed
from redproof.queues.sites import Sites, quoted


def changes(sites: Sites) -> Iterator[Change]:
    for enqueue in sites.enqueues:
        for job_id in enqueue.ids if enqueue.repeating else ():
            if not job_id.varying:
                yield Change(
                    kind="id",
                    summary=f"The schedule {quoted(job_id.use)} is registered under another id",
                    at=job_id.use,
                    edits=renamed(sites.write, job_id.use),
                    library=enqueue.profile,
                )


DEFECT = Defect(
    name="changed-schedule-id",
    title="A repeating job's id changes",
    story=(
        "A schedule lives in the queue under its id. Tidy that id, and the next deploy registers a second "
        "schedule beside the first, so the work runs twice from then on."
    ),
    remedy="Here the exact id is the contract. Register the schedule in a test, and assert its id.",
    gated=False,
    changes=changes,
    examples=(
        Example(
            title="The deployed schedule gains a double",
            library="bullmq",
            code="""
                async def act(queue):
                    await queue.upsertJobScheduler("nightly-report", {"pattern": "0 3 * * *"}, "report")
            """,
            kind="id",
            guard="""
                queue.schedules = {"nightly-report"}
                asyncio.run(act(queue))
                assert len(queue.schedules) == 1
            """,
        ),
        Example(
            title="The id of a single job may change",
            library="bullmq",
            code="""
                async def act(queue):
                    await queue.add("report", {}, {"jobId": "first-report"})
            """,
        ),
    ),
)
