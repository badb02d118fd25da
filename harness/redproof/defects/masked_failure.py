"""An id that the queue refuses, behind a handler that hides the refusal."""

from collections.abc import Iterator

from redproof.defects.colon_job_id import checked_ids, with_colon
from redproof.defects.defect import Change, Defect, Example
from redproof.defects.swallowed_catch import wrapping
from redproof.defects.swallowed_error import swallowing
from redproof.queues.enqueues import Enqueue
from redproof.queues.handlers import escapes
from redproof.queues.sites import Sites


def harmless_with(enqueue: Enqueue) -> str | None:
    profile = enqueue.profile
    return f"{profile.title} refuses no id for its spelling" if profile.id.colons == "accepted" else None


def changes(sites: Sites) -> Iterator[Change]:
    for enqueue in sites.enqueues:
        invalid = next(
            filter(None, (with_colon(sites, enqueue, each) for each in checked_ids(enqueue))), None
        )
        if invalid and (hiding := _hiding(sites, enqueue)):
            yield Change(
                kind=hiding.kind,
                summary="The job id gains a colon, and the queue's refusal is only logged",
                at=hiding.at,
                edits=hiding.edits + invalid.edits,
                twin=hiding.twin + invalid.twin,
                library=enqueue.profile,
            )


def _hiding(sites: Sites, enqueue: Enqueue) -> Change | None:
    for call, handlers in escapes(enqueue):
        if call is enqueue.call:
            # A handler for connection errors would let the refusal through.
            if broad := next((handler for handler in handlers if not handler.types), None):
                return swallowing(sites, broad, "The handler", enqueue.profile)
            return wrapping(sites, enqueue, call)
    return None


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
    twin="`--` in place of `:`, and a handler that logs and then raises.",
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
