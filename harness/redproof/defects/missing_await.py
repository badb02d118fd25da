"""An enqueue that is not awaited."""

import re
from collections.abc import Iterator

from redproof.analysis.syntax import Call, Member, Scope
from redproof.defects.defect import Change, Defect, Example
from redproof.model import Finding
from redproof.queues.enqueues import Enqueue
from redproof.queues.handlers import handlers_around
from redproof.queues.sites import Sites, finding, quoted

_ASYNC = re.compile(r"[\w\s=]*?\basync\b")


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
                    edits=sites.write.unawaited(call),
                    site=enqueue.site_at(call),
                    library=enqueue.profile,
                )


def findings(sites: Sites) -> Iterator[Finding]:
    is_python = sites.program.language.name == "python"
    harm = "the job is never enqueued" if is_python else "no caller learns of a failure"
    for enqueue in sites.enqueues:
        function = enqueue.call.scope.function
        callers = (
            sites.tracer.kinds.callers(function)
            if _is_async(function) or _passes_on(function, enqueue)
            else []
        )
        if function.detached and enqueue.call.awaited and not any(handlers_around(enqueue.call)):
            message = f"Nothing waits for the callback around {quoted(enqueue.call.callee)}, so {harm}"
            yield finding(DEFECT.name, enqueue.call, message)
        for call in filter(_is_left_alone, (*enqueue.calls, *callers)):
            targets = sites.tracer.kinds.targets(call)
            if targets:
                is_pending = is_known = all(_is_async(each) or _passes_on(each, enqueue) for each in targets)
            else:
                receiver = call.callee.owner if isinstance(call.callee, Member) else call.callee
                is_pending = call is enqueue.producer.call and enqueue.profile.awaited
                is_known = sites.libraries.is_from(receiver, enqueue.profile)
            if is_pending:
                message = f"{quoted(call.callee)} is not awaited, so {harm}"
                yield finding(DEFECT.name, call, message, certain=is_python and is_known)


def _is_async(function: Scope) -> bool:
    """A decorator may make it something else."""
    is_plain = all(each.text in ("staticmethod", "classmethod") for each in function.decorators)
    return function.kind == "function" and is_plain and bool(_ASYNC.match(function.text))


def _passes_on(function: Scope, enqueue: Enqueue) -> bool:
    return (
        enqueue.profile.awaited
        and enqueue.producer.call in function.returns
        and not enqueue.producer.call.awaited
    )


def _is_left_alone(call: Call) -> bool:
    if call.promise == "dropped":
        return not call.catchers and call.statement is not None and call.statement.start == call.start
    whole = call.statement.value if call.statement and call.statement.kind == "expression" else None
    # Docket's `add(task)` gives a function that takes the arguments.
    return not call.awaited and (whole is call or (isinstance(whole, Call) and whole.callee is call))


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
    findings=findings,
    lint="An enqueue, or an async function that makes one, called as a statement with no `await`.",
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
