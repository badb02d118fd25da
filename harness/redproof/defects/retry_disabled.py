"""A failed job that is not tried again."""

from collections.abc import Iterator

from redproof.defects.defect import Change, Defect, Example
from redproof.defects.swallowed_error import swallowing
from redproof.queues.sites import Sites, quoted


def changes(sites: Sites) -> Iterator[Change]:
    for handler, profile in sites.retries.handlers.items():
        yield swallowing(sites, handler, "The job counts as done, since its processor", profile)
    for attempts in sites.retries.attempts:
        option, number, profile = attempts.option, attempts.number, attempts.profile
        single = profile.single_attempt if option is number else None
        yield Change(
            kind="attempts",
            summary=f"The job gets a single attempt, where `{profile.attempts}` was {quoted(option)}",
            at=option,
            edits=(option.replaced(sites.write.literal(single, option).text),),
            twin=(number.replaced(sites.write.literal(attempts.count + 1, number).text),),
            library=profile,
        )


DEFECT = Defect(
    name="retry-disabled",
    title="A failed job is not retried",
    story=(
        "A queue retries a job only if its processor raises and it has attempts left. A processor that "
        "catches its own error, or attempts set to one, turns each passing outage into lost work."
    ),
    remedy="Make the job fail once in a test, run the worker, and assert that the work is done in the end.",
    gated=False,
    changes=changes,
    twin="The processor logs and then raises; the job gets one attempt more.",
    examples=(
        Example(
            title="Attempts drop to one",
            library="bullmq",
            code="""
                async def act(queue):
                    await queue.add("export", {}, {"attempts": 3})
            """,
            kind="attempts",
            fault="single attempt",
        ),
        Example(
            title="The processor swallows its own error",
            library="rq",
            code="""
                from rq import Retry

                def export():
                    try:
                        raise TimeoutError
                    except TimeoutError:
                        raise

                def act(queue):
                    queue.enqueue(export, retry=Retry(max=2))
            """,
            kind="handler",
            fault="single attempt",
        ),
        Example(
            title="A job that never had a second attempt",
            library="bullmq",
            code="""
                async def act(queue):
                    await queue.add("export", {}, {"attempts": 1})
            """,
        ),
    ),
)
