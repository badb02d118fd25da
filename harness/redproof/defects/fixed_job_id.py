"""A job id that stays the same while the queue still holds it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from redproof.analysis.language import Code, Edits, Writer
from redproof.analysis.syntax import Call, Name, Node, Table
from redproof.analysis.values import Absent
from redproof.defects.defect import Change, Defect, Example
from redproof.model import Edit, Finding
from redproof.queues.enqueues import Enqueue
from redproof.queues.freshness import is_fresh
from redproof.queues.ids import Datum, JobId
from redproof.queues.payloads import payload
from redproof.queues.places import Site
from redproof.queues.repeats import removals, shares_id
from redproof.queues.results import checks_of
from redproof.queues.retention import freeing_options, keeps_finished
from redproof.queues.shared_options import written_value
from redproof.queues.sites import Sites, finding, quoted
from redproof.queues.variation import is_count


def harmless_with(enqueue: Enqueue) -> str | None:
    duplicates = enqueue.profile.duplicates
    reason = f"{enqueue.profile.title} runs a job again whose id has finished"
    if duplicates.only_with and not enqueue.is_set(duplicates.only_with):
        return f"{reason}, unless `{duplicates.only_with}` is set"
    return reason if duplicates.finished == "runs" else None


def changes(sites: Sites) -> Iterator[Change]:
    for enqueue in sites.enqueues:
        if not (harmless_with(enqueue) or enqueue.repeating):
            yield from (
                replace(each, site=enqueue.site, exposes=each.exposes or enqueue.site)
                for each in _of(sites, enqueue)
            )


def _of(sites: Sites, enqueue: Enqueue) -> Iterator[Change]:
    kept = keeps_finished(sites.shared_options, enqueue)
    for change in _if_ids_are_kept(sites, enqueue) if kept != "no" else ():
        yield replace(change, gateable=change.gateable and kept == "yes")
    for job_id in _repeatable(sites, enqueue):
        if not job_id.varying and not any(removals(enqueue, job_id)):
            yield from _retained(sites, enqueue, job_id)


def _repeatable(sites: Sites, enqueue: Enqueue) -> Iterator[JobId]:
    """Not those that name a record which was just made."""
    for job_id in enqueue.ids:
        if not any(not each.frozen and is_fresh(sites.tracer, each.use) for each in job_id.data):
            yield job_id


def _if_ids_are_kept(sites: Sites, enqueue: Enqueue) -> Iterator[Change]:
    if not enqueue.ids:
        yield from _given_an_id(sites, enqueue)
    for job_id in _repeatable(sites, enqueue):
        yield from (_frozen if job_id.varying else _removal_dropped)(sites, enqueue, job_id)


def _given_an_id(sites: Sites, enqueue: Enqueue) -> Iterator[Change]:
    if not (vacancy := enqueue.vacancy):
        return
    (call, at), write = vacancy, sites.write
    # A wrapper's one edit stands for all of its callers' tasks.
    task = enqueue.task_name if call is enqueue.call else None
    prefix = re.sub(r"[^A-Za-z0-9_-]+", "-", (task or "job").rpartition(".")[2])
    fixed: list[str | Code] = [prefix]
    for node in payload(enqueue, call):
        if is_fresh(sites.tracer, node):
            return
        fixed += ["-", Code(node.text)]
    job_id = write.string(fixed, at)
    yield Change(
        kind="added",
        summary=f"The job gains the id `{job_id.text}`, which is the same each time",
        at=at,
        edits=_filled(write, at, job_id),
        twin=_filled(write, at, write.string([f"{prefix}-", write.unique(at)], at)),
        library=enqueue.profile,
        gateable=sites.is_retried(enqueue),
    )


def _filled(write: Writer, vacancy: Node, job_id: Code) -> Edits:
    if not isinstance(vacancy, Absent):
        return (vacancy.replaced(job_id.text),)
    if isinstance(vacancy.holder, Call) and not vacancy.in_table:
        return write.with_argument(vacancy.holder, vacancy.place, vacancy.position, job_id)
    key, *inner = vacancy.place
    for each in reversed(inner):
        job_id = write.literal({each: job_id}, vacancy)
    return write.with_entry(vacancy.holder, key, job_id)


def _frozen(sites: Sites, enqueue: Enqueue, job_id: JobId) -> Iterator[Change]:
    varying = list({datum.use: datum for datum in job_id.varying}.values())
    edits = [_freeze(sites.write, datum) for datum in varying]
    if all(edits):
        yield Change(
            kind="frozen",
            summary=f"{quoted(varying[0].use)} in the job id becomes a constant",
            at=varying[0].use,
            edits=tuple(filter(None, edits)),
            twin=tuple(_vary_otherwise(sites.write, datum) for datum in varying),
            library=enqueue.profile,
        )


def _freeze(write: Writer, datum: Datum) -> Edit | None:
    frozen, placeholder = datum.frozen or "", datum.placeholder
    if placeholder and placeholder.holds(datum.use):
        return placeholder.replaced(write.characters(frozen, placeholder).text)
    if placeholder and placeholder.format:
        return datum.use.replaced(frozen) if frozen.isdigit() and "%" not in placeholder.format else None
    return datum.use.replaced(write.literal(frozen, datum.use).text)


def _vary_otherwise(write: Writer, datum: Datum) -> Edit:
    """A count stays, since the same count may have to give the same id."""
    use, placeholder = datum.use, datum.placeholder
    if placeholder and (placeholder.format or is_count(datum.frozen)):
        return placeholder.replaced(f"0{placeholder.text}0")
    if is_count(datum.frozen):
        return use.replaced(write.string(["0", write.operand(use), "0"], use).text)
    return use.replaced(write.random(use).text)


def _retained(sites: Sites, enqueue: Enqueue, job_id: JobId) -> Iterator[Change]:
    retention, write = enqueue.profile.retention, sites.write
    for option, value in freeing_options(sites.shared_options, enqueue):
        use = value.use or value.node
        others = (each for each in retention.frees if each != written_value(value.node))
        tables = retention.as_tables if isinstance(value.node, Table) else None
        other = next(others, None)
        keeps, frees = tables or (retention.keeps, other)
        yield Change(
            kind=f"retained {option}",
            summary=f"`{option}` keeps finished jobs, and with them their ids",
            at=use,
            edits=(use.replaced(write.literal(keeps, use).text),),
            twin=(use.replaced(write.literal(frees, use).text),) if len(retention.frees) > 1 else (),
            exposes=_option_of(enqueue, option),
            library=enqueue.profile,
            # An id that cannot be seen into may be new each time.
            gateable=not job_id.opaque,
        )


def _option_of(enqueue: Enqueue, option: str) -> Site:
    """One way of finishing may free the id while another keeps it."""
    return Site(enqueue.call, f"{enqueue.site.name} {option}")


def _removal_dropped(sites: Sites, enqueue: Enqueue, job_id: JobId) -> Iterator[Change]:
    words = (run.node for run in job_id.runs if run.node.start < run.node.end and not run.joins)
    own = [word for word in words if not any(task.node.holds(word) for task in enqueue.task)]
    # Another id, which is still removed first.
    renamed = tuple(word.replaced(f"job-{word.value}") for word in own[:1])
    for statement in removals(enqueue, job_id):
        yield Change(
            kind="removal",
            summary="The old job is not removed before its id is used again",
            at=statement,
            edits=sites.write.dropped(statement),
            twin=renamed if shares_id(enqueue, statement) else (),
            library=enqueue.profile,
        )


def findings(sites: Sites) -> Iterator[Finding]:
    for enqueue, job_id in _held_ids(sites):
        if (
            len(enqueue.ids) == 1
            and not job_id.opaque
            and not any(map(_may_be_drawn, job_id.data))
            and not any(checks_of(enqueue.call))
            and sites.is_retried(enqueue)
        ):
            message = (
                f"The id {quoted(job_id.use)} is the same when this work is enqueued again, "
                f"and {enqueue.profile.title} takes no job whose id a finished one still has"
            )
            yield finding(DEFECT.name, job_id.use, message, site=Site(job_id.use, enqueue.site.name))


def _may_be_drawn(datum: Datum) -> bool:
    """A function that is given nothing, and that cannot be seen into, is likely to be a generator."""
    call = datum.value.node
    return (
        isinstance(call, Call)
        and isinstance(call.callee, Name)
        and not (call.arguments or call.keywords.entries)
    )


def exposures(sites: Sites) -> Iterator[Finding]:
    for enqueue, job_id in _held_ids(sites):
        message = f"A finished job now keeps the id {quoted(job_id.use)} from the next, and no test noticed"
        freeing = {option for option, _ in freeing_options(sites.shared_options, enqueue)}
        keeping = (
            _option_of(enqueue, each) for each in enqueue.profile.retention.options if each not in freeing
        )
        yield from (
            finding(DEFECT.name, enqueue.call, message, site=each) for each in (enqueue.site, *keeping)
        )


def _held_ids(sites: Sites) -> Iterator[tuple[Enqueue, JobId]]:
    """Those that are the same for the same work, and that a finished job keeps."""
    for enqueue in sites.enqueues:
        for job_id in () if harmless_with(enqueue) or enqueue.repeating else _repeatable(sites, enqueue):
            is_fixed = not job_id.varying and not any(removals(enqueue, job_id))
            if is_fixed and keeps_finished(sites.shared_options, enqueue) == "yes":
                yield enqueue, job_id


DEFECT = Defect(
    name="fixed-job-id",
    title="A fixed job id makes the retry do nothing",
    story=(
        "The id was the same for each question, and the queue kept its last 100 finished jobs. It silently "
        "drops a job whose id it still holds. So when a notification failed and the admin tried again, the "
        "call returned normally and nothing was sent."
    ),
    remedy=(
        "On a queue that remembers ids, enqueue the work, let it finish or fail, enqueue it again, "
        "and assert that it runs a second time."
    ),
    gated=True,
    changes=changes,
    harmless_with=harmless_with,
    findings=findings,
    exposures=exposures,
    twin="Another id that stays unique or is still removed first, or another way to free the id.",
    lint="A fixed id that finished jobs keep, on a path that enqueues the same work again.",
    examples=(
        Example(
            title="A job gains an id made from its payload",
            library="arq",
            code="""
                async def act(queue, ticket_id=7):
                    await queue.enqueue_job("notify", ticket_id)
            """,
            kind="added",
            fault="dropped",
        ),
        Example(
            title="The varying part of an id is frozen",
            library="arq",
            code="""
                from uuid import uuid4

                async def act(queue, ticket_id=7):
                    await queue.enqueue_job("notify", _job_id=f"notify-{ticket_id}-{uuid4().hex}")
            """,
            kind="frozen",
            fault="dropped",
        ),
        Example(
            title="Finished jobs become retained",
            library="bullmq",
            code="""
                async def act(queue, ticket_id=7):
                    options = {"jobId": f"notify-{ticket_id}", "removeOnComplete": True}
                    await queue.add("notify", {}, options)
            """,
            kind="retained removeOnComplete",
            fault="dropped",
        ),
        Example(
            title="The removal before a second add is dropped",
            library="bullmq",
            code="""
                async def act(queue, ticket_id=7):
                    job_id = f"reminder-{ticket_id}"
                    await queue.remove(job_id)
                    await queue.add("remind", {}, {"jobId": job_id})
            """,
            kind="removal",
            fault="dropped",
        ),
        Example(
            title="RQ runs a finished id again",
            library="rq",
            code="""
                def act(queue, ticket_id=7):
                    queue.enqueue("notify", ticket_id)
            """,
        ),
    ),
)
