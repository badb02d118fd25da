"""A handler that hides a failed enqueue."""

from collections.abc import Iterator

from redproof.analysis.syntax import Call, Handler
from redproof.defects.defect import Change, Defect, Example
from redproof.defects.swallowed_error import swallowing
from redproof.model import Finding
from redproof.queues.enqueues import Enqueue
from redproof.queues.handlers import escapes
from redproof.queues.recovery import is_discarded, only_logs, returns_failure
from redproof.queues.results import swallowing_handlers, told_by_result
from redproof.queues.sites import Sites, finding, quoted


def changes(sites: Sites) -> Iterator[Change]:
    for enqueue in sites.enqueues:
        for call, handlers in escapes(enqueue):
            for handler in handlers:
                yield swallowing(sites, handler, "The handler around the enqueue", enqueue.profile)
            is_end = call is enqueue.call or (call is enqueue.producer.call and not sites.is_in_adapter(call))
            if is_end and not handlers and (change := wrapping(sites, enqueue, call)):
                yield change


def wrapping(sites: Sites, enqueue: Enqueue, call: Call) -> Change | None:
    if call.statement is None:
        return None
    return Change(
        kind="wrap",
        summary=f"A failure of {quoted(call.callee)} is logged, and the caller is not told",
        at=call.statement,
        edits=sites.write.caught(call, call.statement, swallow=True),
        twin=sites.write.caught(call, call.statement, swallow=False),
        library=enqueue.profile,
    )


def findings(sites: Sites) -> Iterator[Finding]:
    """Never certain, since some work may be lost on purpose."""
    for enqueue in sites.enqueues:
        for call, handler in swallowing_handlers(enqueue):
            if only_logs(handler) and not _is_heard(enqueue, handler):
                message = f"A failure of {quoted(call.callee)} is at most logged, and no caller learns of it"
                yield finding(DEFECT.name, handler, message)


def _is_heard(enqueue: Enqueue, handler: Handler) -> bool:
    """By a caller that uses the result. With none in sight, a result that is spelt out will do."""
    if callers := [call for call, _ in told_by_result(enqueue)]:
        return not all(map(is_discarded, callers))
    return returns_failure(handler) and any(map(handler.holds, handler.scope.returns))


DEFECT = Defect(
    name="swallowed-catch",
    title="A failed enqueue is only logged",
    story=(
        "The enqueue sat in a handler that logged the error and returned. The caller carried on, the API "
        "answered 200, and nobody read the log. No test had ever made the queue fail."
    ),
    remedy=(
        "Make the queue raise in a test, and assert that the caller gets an error, "
        "or that an alert is raised and the work is kept."
    ),
    gated=True,
    changes=changes,
    findings=findings,
    twin="The handler logs and then raises.",
    lint="An enqueue whose failure is only logged, or dropped.",
    examples=(
        Example(
            title="A handler stops raising",
            library="rq",
            code="""
                def act(queue):
                    try:
                        queue.enqueue("export")
                    except ConnectionError as error:
                        raise RuntimeError("export not queued") from error
            """,
            kind="handler",
            outage=True,
            fault="silent",
        ),
        Example(
            title="An enqueue gains a handler",
            library="arq",
            code="""
                async def act(queue):
                    job = await queue.enqueue_job("export")
                    return job
            """,
            kind="wrap",
            outage=True,
            fault="silent",
        ),
        Example(
            title="A failure that is handled on purpose",
            library="rq",
            code="""
                def act(queue):
                    try:
                        queue.enqueue("export")
                    except ConnectionError:
                        return False
                    return True
            """,
        ),
    ),
)
