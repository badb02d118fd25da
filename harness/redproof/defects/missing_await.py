"""An enqueue that is not awaited."""

from collections.abc import Iterator

from redproof.defects.defect import Change, Defect, Example
from redproof.sites import Sites, quoted
from redproof.sites.enqueues import Enqueue


def harmless_with(enqueue: Enqueue) -> str | None:
    is_awaited = enqueue.profile.awaited or any(call.awaited for call in enqueue.calls)
    return None if is_awaited else f"{enqueue.profile.title} enqueues without being awaited"


def changes(sites: Sites) -> Iterator[Change]:
    for enqueue in sites.enqueues:
        for call in enqueue.calls:
            if call.awaited and not sites.is_in_adapter(call):
                yield Change(
                    kind="await",
                    summary=f"{quoted(call.callee)} is not awaited",
                    at=call.awaited,
                    edits=(call.awaited.replaced(""),),
                    library=enqueue.profile,
                )


DEFECT = Defect(
    name="missing-await",
    title="An enqueue is not awaited",
    story=(
        "In Python, a coroutine that nobody awaits never runs. In JavaScript it runs, but its failure "
        "reaches no caller. A mock records the call either way."
    ),
    remedy="Assert that the job is in the queue or the mock was awaited, and that a failure is raised.",
    gated=False,
    changes=changes,
    harmless_with=harmless_with,
    examples=(
        Example(
            title="The job is never sent",
            library="arq",
            code="""
                async def act(queue):
                    await queue.enqueue_job("export")
            """,
            kind="await",
            fault="silent",
        ),
        Example(
            title="Other awaits are not enqueues",
            library="rq",
            code="""
                import asyncio

                async def act(queue):
                    await asyncio.sleep(0)
                    queue.enqueue("export")
            """,
        ),
    ),
)
