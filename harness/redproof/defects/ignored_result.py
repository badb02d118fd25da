"""A caller that does not look at an enqueue's False or None."""

from collections.abc import Iterator

from redproof.analysis.syntax import Call, Handler
from redproof.defects.defect import Change, Defect, Example
from redproof.model import Finding
from redproof.queues.enqueues import Enqueue
from redproof.queues.recovery import is_discarded, only_logs
from redproof.queues.results import checks_of, told_by_result, unchecked
from redproof.queues.sites import Sites, finding, quoted


def changes(sites: Sites) -> Iterator[Change]:
    for enqueue in sites.enqueues:
        for call in _reporting(sites, enqueue):
            for check in checks_of(call):
                yield Change(
                    kind="check",
                    summary=f"The result of {quoted(call.callee)} is no longer checked",
                    at=check.statement,
                    edits=unchecked(sites.write, check),
                    library=enqueue.profile,
                )


def _reporting(sites: Sites, enqueue: Enqueue) -> Iterator[Call]:
    yield from (call for call, _ in _told(sites, enqueue))
    # With an id that is new each time, the library has nothing to drop.
    if enqueue.profile.duplicates.returns_none and any(not each.varying for each in enqueue.ids):
        yield from enqueue.calls


def _told(sites: Sites, enqueue: Enqueue) -> Iterator[tuple[Call, Handler]]:
    for step in sites.failures.nearby(enqueue):
        if handler := step.swallower:
            yield from ((call, handler) for call in told_by_result(sites.tracer, handler))


def findings(sites: Sites) -> Iterator[Finding]:
    for enqueue in sites.enqueues:
        for call, handler in _told(sites, enqueue):
            if is_discarded(call) and only_logs(handler):
                message = f"{quoted(call.callee)} reports a failed enqueue by its result, which is ignored"
                yield finding(DEFECT.name, call, message, site=enqueue.site_at(call))


DEFECT = Defect(
    name="ignored-result",
    title="A failed enqueue's result is ignored",
    story=(
        "The helper caught the queue's error and returned false. Its caller never looked, marked the "
        "question as notified and answered 200. arq and SAQ likewise return None for a job that they drop."
    ),
    remedy="Make the enqueue fail in a test, and assert that the caller does not go on as if it had worked.",
    gated=False,
    changes=changes,
    findings=findings,
    lint="A call that discards the False or None with which a helper reports a failed enqueue.",
    examples=(
        Example(
            title="The caller carries on",
            library="rq",
            code="""
                def submit(queue):
                    try:
                        queue.enqueue("export")
                    except ConnectionError:
                        return False
                    return True

                def act(queue):
                    if not submit(queue):
                        return 503
                    return 200
            """,
            kind="check",
            outage=True,
            guard="assert act(queue) == 503",
        ),
        Example(
            title="RQ raises, and never returns None",
            library="rq",
            code="""
                def act(queue):
                    job = queue.enqueue("export")
                    if job is None:
                        return 503
                    return 200
            """,
        ),
    ),
)
