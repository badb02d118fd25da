"""An id that the queue refuses, behind a handler that hides the refusal."""

from collections.abc import Iterator
from dataclasses import replace

from redproof.defects.colon_job_id import checked_ids, refusals, with_colon
from redproof.defects.defect import Change, Defect, Example
from redproof.defects.swallowed_catch import wrapping
from redproof.defects.swallowed_error import swallowing
from redproof.model import Finding
from redproof.queues.enqueues import Enqueue
from redproof.queues.sites import Sites, finding


def harmless_with(enqueue: Enqueue) -> str | None:
    profile = enqueue.profile
    return f"{profile.title} refuses no id for its spelling" if profile.id.colons == "accepted" else None


def changes(sites: Sites) -> Iterator[Change]:
    for enqueue in sites.enqueues:
        invalid = next(
            filter(None, (with_colon(sites, enqueue, each) for each in checked_ids(enqueue))), None
        )
        if invalid and (hiding := _hiding(sites, enqueue)):
            yield replace(
                hiding,
                summary="The job id gains a colon, and the queue's refusal is only logged",
                edits=hiding.edits + invalid.edits,
                twin=hiding.twin + invalid.twin,
                site=enqueue.site,
                exposes=enqueue.site,
                respelling=invalid.respelling,
                gateable=invalid.gateable,
            )


def _hiding(sites: Sites, enqueue: Enqueue) -> Change | None:
    for call, raising, swallower, _ in sites.failures.nearby(enqueue):
        if call is enqueue.call and not swallower:
            # A handler for connection errors would let the refusal through.
            if broad := next((handler for handler in raising if not handler.types), None):
                return swallowing(sites, broad, "The handler", enqueue.profile)
            return wrapping(sites, enqueue, call)
    return None


def exposures(sites: Sites) -> Iterator[Finding]:
    for enqueue in sites.enqueues:
        if any(refusals(sites, enqueue)) and any(step.swallower for step in sites.failures.handled(enqueue)):
            message = "The queue now refuses this job's id, and a handler hides that"
            yield finding(DEFECT.name, enqueue.call, message, site=enqueue.site)


DEFECT = Defect(
    name="masked-failure",
    title="An invalid id behind a handler that hides it",
    story=(
        "Transcriptions were queued under `stt:<id>`, inside a handler that only logged. Each defect hid the "
        "other: the queue refused every job, nothing raised, and the feature was dead for 12 days."
    ),
    remedy=(
        "A test that only expects no error cannot see this. "
        "Use a queue that validates ids, and assert that the job is in it afterwards."
    ),
    gated=True,
    changes=changes,
    harmless_with=harmless_with,
    exposures=exposures,
    twin="A letter in place of `:`, and a handler that logs and then raises.",
    examples=(
        Example(
            title="The call returns, and nothing is queued",
            library="rq",
            code="""
                def act(queue, recording=7):
                    queue.enqueue("transcribe", recording, job_id=f"stt-{recording}")
            """,
            kind="wrap",
            fault="silent",
        ),
        Example(
            title="A job with no id has none to get wrong",
            library="rq",
            code="""
                def act(queue, recording=7):
                    queue.enqueue("transcribe", recording)
            """,
        ),
    ),
)
