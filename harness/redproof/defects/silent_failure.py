"""A failure that is survived on purpose, and that nobody hears of."""

from collections.abc import Iterator

from redproof.defects.defect import Change, Defect, Example
from redproof.queues.recovery import ALERT_WORDS, calls_in, is_alert
from redproof.queues.sites import Sites, quoted


def changes(sites: Sites) -> Iterator[Change]:
    declared = sites.declarations.alerts
    words = (*ALERT_WORDS, *(name.rpartition(".")[2] for name in declared))
    handlers = {
        handler: None
        for word in words
        for file in sites.program.files_with(word)
        for handler in file.handlers
    }
    steps = ((step, each.profile) for each in sites.enqueues for step in sites.failures.nearby(each))
    queues = {step.swallower: profile for step, profile in steps if step.swallower}
    for handler, library in (handlers | queues).items():
        # Which other handlers have been read depends on the classes that ran before, so none is taken on.
        if handler.raises or handler.routine or not (library or any(word in handler.text for word in words)):
            continue
        for call in calls_in(handler):
            if call.statement and is_alert(sites.tracer, call, declared):
                yield Change(
                    kind="alert",
                    summary=f"The handler no longer calls {quoted(call.callee)}",
                    at=call.statement,
                    edits=sites.write.dropped(call.statement),
                    library=library,
                )


DEFECT = Defect(
    name="silent-failure",
    title="A failure raises no alert",
    story=(
        "Some failures must not stop the request, so the handler counts them or alerts, and carries on. "
        "That call is then the only sign of an outage. Without it, a feature can be dead for days."
    ),
    remedy="Make the guarded call fail in a test, and assert that the alert is raised or the metric goes up.",
    gated=False,
    changes=changes,
    needs_queue=False,
    examples=(
        Example(
            title="The alert is lost",
            library="rq",
            code="""
                def act(queue, sentry):
                    try:
                        queue.enqueue("survey")
                    except ConnectionError as error:
                        sentry.capture_exception(error)
            """,
            kind="alert",
            outage=True,
            guard="""
                sentry = Mock()
                act(queue, sentry)
                assert sentry.capture_exception.called
            """,
        ),
        Example(
            title="A handler that raises is not silent",
            library="rq",
            code="""
                def act(queue, sentry):
                    try:
                        queue.enqueue("survey")
                    except ConnectionError as error:
                        sentry.capture_exception(error)
                        raise
            """,
        ),
    ),
)
