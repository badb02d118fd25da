"""A handler that hides a failed enqueue."""

from collections.abc import Iterator
from dataclasses import replace

from redproof.analysis.syntax import Call, Handler
from redproof.defects.defect import Change, Defect, Example
from redproof.defects.swallowed_error import swallowing
from redproof.model import Finding
from redproof.queues.enqueues import Enqueue
from redproof.queues.handlers import handlers_around
from redproof.queues.places import Site
from redproof.queues.recovery import gives_a_result, only_logs, returns_failure, spells_out_failure
from redproof.queues.results import is_heeded
from redproof.queues.sites import Sites, finding, quoted


def changes(sites: Sites) -> Iterator[Change]:
    for enqueue in sites.enqueues:
        for call, raising, *_ in sites.failures.handled(enqueue):
            # A caller's handler is seldom there for the enqueue.
            is_near, site = call in enqueue.calls, enqueue.site_at(call)
            whose = (
                "The handler around the enqueue" if is_near else f"The handler around {quoted(call.callee)}"
            )
            for handler in raising:
                change = swallowing(sites, handler, whose, enqueue.profile)
                yield replace(change, site=site, exposes=site, gateable=is_near)
        for call, raising, swallower, _ in sites.failures.nearby(enqueue):
            is_end = call is enqueue.call or (call is enqueue.producer.call and not sites.is_in_adapter(call))
            if is_end and not (raising or swallower) and (wrap := wrapping(sites, enqueue, call)):
                yield wrap


def wrapping(sites: Sites, enqueue: Enqueue, call: Call) -> Change | None:
    """None where the new handler's result would tell a caller of the failure."""
    function = call.scope.function
    is_told = gives_a_result(function) and is_heeded(
        sites.tracer, function, is_spelt_out=function.returns_boolean
    )
    if call.statement is None or is_told:
        return None
    return Change(
        kind="wrap",
        summary=f"A failure of {quoted(call.callee)} is logged, and the caller is not told",
        at=call.statement,
        edits=sites.write.caught(call, call.statement, swallow=True),
        twin=sites.write.caught(call, call.statement, swallow=False),
        site=enqueue.site_at(call),
        exposes=enqueue.site_at(call),
        library=enqueue.profile,
        invented=True,
    )


def findings(sites: Sites) -> Iterator[Finding]:
    """Never certain, since some work may be lost on purpose."""
    for enqueue in sites.enqueues:
        for call, _, handler, _ in sites.failures.handled(enqueue):
            if handler and only_logs(handler) and not _is_heard(sites, handler):
                what = (
                    quoted(call.callee) if call in enqueue.calls else f"the enqueue in {quoted(call.callee)}"
                )
                message = f"A failure of {what} is at most logged, and no caller learns of it"
                site, only_if_new = (
                    Site(handler, enqueue.site_at(call).name),
                    not _is_as_invented(handler, call, enqueue),
                )
                yield finding(DEFECT.name, handler, message, site=site, only_if_new=only_if_new)


def _is_as_invented(handler: Handler, call: Call, enqueue: Enqueue) -> bool:
    """It catches everything, around nothing but the enqueue, as the handler of a `wrap` mutant does."""
    block = call.statement.block if call.statement else None
    is_alone = block is not None and len(block.statements) == 1 and handler in block.handlers
    return is_alone and not handler.types and call in enqueue.calls


def exposures(sites: Sites) -> Iterator[Finding]:
    for enqueue in sites.enqueues:
        steps = (*sites.failures.nearby(enqueue), *sites.failures.handled(enqueue))
        for call in (step.call for step in steps if not step.raising and any(handlers_around(step.call))):
            message = f"The handler around {quoted(call.callee)} no longer raises, and no test noticed"
            yield finding(DEFECT.name, call, message, site=enqueue.site_at(call))


def _is_heard(sites: Sites, handler: Handler) -> bool:
    return returns_failure(handler) and is_heeded(
        sites.tracer, handler.scope, is_spelt_out=spells_out_failure(handler)
    )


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
    exposures=exposures,
    twin="The handler logs and then raises.",
    lint="An enqueue whose failure is only logged, or dropped, however many callers up.",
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
