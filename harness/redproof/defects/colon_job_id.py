"""A colon in a job id."""

import re
from collections.abc import Iterator, Mapping

from redproof.analysis.syntax import Characters
from redproof.defects.defect import Change, Defect, Example
from redproof.model import Finding, Respelling
from redproof.queues.colons import colons_in
from redproof.queues.enqueues import Enqueue
from redproof.queues.ids import JobId, Run
from redproof.queues.places import Site
from redproof.queues.sites import Sites, finding, quoted

_SEPARATOR = re.compile(r"[-_./|]+")
# Takes the place of what a mutant changes in an id, as no validator refuses it.
LETTER = "x"


def harmless_with(enqueue: Enqueue) -> str | None:
    profile = enqueue.profile
    return f"{profile.title} accepts colons in a job id" if profile.id.colons == "accepted" else None


def changes(sites: Sites) -> Iterator[Change]:
    for enqueue in sites.enqueues:
        for job_id in checked_ids(enqueue):
            if change := with_colon(sites, enqueue, job_id):
                yield change
            for scrub in job_id.scrubs:
                other = LETTER * 2 if scrub.replacement.literal == LETTER else LETTER
                yield Change(
                    kind="builder",
                    summary="The id builder stops replacing colons",
                    at=scrub,
                    edits=(scrub.replaced(sites.write.operand(scrub.subject).text),),
                    twin=(scrub.replacement.replaced(sites.write.literal(other, scrub.replacement).text),),
                    site=Site(scrub.scope.function),
                    exposes=Site(scrub.scope.function),
                    library=enqueue.profile,
                )


def checked_ids(enqueue: Enqueue) -> list[JobId]:
    return [] if enqueue.repeating or harmless_with(enqueue) else enqueue.ids


def with_colon(sites: Sites, enqueue: Enqueue, job_id: JobId) -> Change | None:
    """The change that makes the library refuse an id that it accepts today."""
    rule = enqueue.profile.id
    if rule.refuses_colons(job_id.example()):
        return None
    for run, separator in _separators(enqueue, job_id):
        node = run.node
        before, after = node.value[: separator.start()], node.value[separator.end() :]
        if rule.refuses_colons(job_id.example({node: f"{before}:{after}"})):
            start = node.start + len(before.encode())
            end = start + len(separator[0])
            return Change(
                kind="separator",
                summary=f"A separator in the job id {quoted(run.use)} becomes a colon",
                at=node,
                edits=(node.file.edit(start, end, ":"),),
                twin=(node.file.edit(start, end, LETTER),),
                site=enqueue.site,
                respelling=respelling(job_id, *({node: f"{before}{each}{after}"} for each in (":", LETTER))),
                library=enqueue.profile,
            )
    use, write = job_id.use, sites.write
    return Change(
        kind="prefix",
        summary=f"The job id {quoted(use)} gains the prefix `job:`",
        at=use,
        edits=(use.replaced(write.string(["job:", write.operand(use)], use).text),),
        twin=(use.replaced(write.string([f"job{LETTER}", write.operand(use)], use).text),),
        site=enqueue.site,
        library=enqueue.profile,
        # A wrapper's argument may be more than the id, and one test of the wrapper serves all its callers.
        gateable=not job_id.opaque or use.scope.function is enqueue.producer.call.scope.function,
    )


def respelling(job_id: JobId, *changed: Mapping[Characters, str]) -> Respelling | None:
    """Of the first stretch of written words that the mutant changes. Its runs come first, then the twin's."""
    stretches = zip(*(job_id.example(each, datum="\0").split("\0") for each in ({}, *changed)), strict=True)
    found = (Respelling(*each) for each in stretches if each[0] != each[1] and re.search(r"[^\W_]", each[0]))
    return next(found, None)


def _separators(enqueue: Enqueue, job_id: JobId) -> list[tuple[Run, re.Match[str]]]:
    """Best first: inside a function, and between two parts, where people write a colon."""
    tasks = [value.node for value in enqueue.task]
    found = [
        (run, separator)
        for run in job_id.runs
        if run.node.start < run.node.end
        and not run.scrubbed
        and not any(task.holds(run.node) for task in tasks)
        for separator in _SEPARATOR.finditer(run.node.value)
    ]
    return sorted(
        found,
        key=lambda each: (
            each[0].node.scope.function.kind != "function",
            each[1].end() < len(each[0].node.value) and each[1].start() > 0,
        ),
    )


def findings(sites: Sites) -> Iterator[Finding]:
    for enqueue in sites.enqueues:
        yield from refusals(sites, enqueue)


def refusals(sites: Sites, enqueue: Enqueue) -> Iterator[Finding]:
    ids = checked_ids(enqueue)
    for job_id in ids:
        # Where another form is scrubbed, a condition probably sends the bad data that way.
        if ":" in job_id.example() or len(ids) == 1 or not any(each.scrubs for each in ids):
            yield from _with_colons(sites, enqueue, job_id) or _with_strangers(enqueue, job_id)


def exposures(sites: Sites) -> Iterator[Finding]:
    for enqueue in sites.enqueues:
        for job_id in checked_ids(enqueue):
            is_open = not job_id.scrubs and any(not each.is_number for each in job_id.data)
            for builder in dict.fromkeys(job_id.builders) if is_open else ():
                message = f"`{builder.name}` no longer replaces the colons in a job id, and no test noticed"
                yield finding(DEFECT.name, builder, message, site=Site(builder))


def _with_colons(sites: Sites, enqueue: Enqueue, job_id: JobId) -> list[Finding]:
    rule, title = enqueue.profile.id, enqueue.profile.title
    brought = [(datum, colons) for datum in job_id.data if (colons := colons_in(sites.tracer, datum))]
    written = job_id.example().count(":")
    if not rule.refuses_colons(":" * (written + sum(colons.number for _, colons in brought))):
        return []
    least = written + sum(colons.number for _, colons in brought if colons.exact)
    # BullMQ lets exactly two colons pass, so one more from other data would save the id.
    exact = [datum for datum, colons in brought if colons.exact]
    is_whole = all(
        each in exact or each.scrubbed or each.frozen or each.may_be_number for each in job_id.data
    )
    is_sure = rule.refuses_colons(":" * least) and (rule.colons == "refused" or least > 2 or is_whole)
    is_certain = is_sure and len(enqueue.ids) == 1
    if written:
        run = next(run for run in job_id.runs if ":" in run.node.value and not run.scrubbed)
        message = f"{quoted(run.use)} puts a colon in a job id, and {title} refuses it"
        return [finding(DEFECT.name, run.node, message, certain=is_certain)]
    datum, colons = brought[0]
    message = (
        f"{quoted(datum.value.node)} is {colons.what}, which puts a colon in a job id, and {title} refuses it"
    )
    return [finding(DEFECT.name, job_id.use, message, certain=is_certain)]


def _with_strangers(enqueue: Enqueue, job_id: JobId) -> list[Finding]:
    """Never certain: older versions of a library allow more."""
    rule = enqueue.profile.id
    is_cleaned = job_id.scrubs or any(".replace(" in each.text for each in (job_id.use, *job_id.builders))
    refusal = rule.refusal(job_id.example()) if rule.alphabet and job_id.runs and not is_cleaned else None
    message = f"{enqueue.profile.title} refuses the job id {quoted(job_id.use)}, because {refusal}"
    return [finding(DEFECT.name, job_id.use, message)] if refusal else []


DEFECT = Defect(
    name="colon-job-id",
    title="A colon in a job id",
    story=(
        "A service queued its notifications under the id `answer-notify:123`. The queue refuses an id with a "
        "colon, so every enqueue failed from the first day. The tests checked the arguments of a mock that "
        "accepted anything, and stayed green."
    ),
    remedy=(
        "Run this enqueue in a test against the real queue, or make the mock call the library's own id "
        "validation. Assert that the job is queued, and not how its id is spelt."
    ),
    gated=True,
    changes=changes,
    harmless_with=harmless_with,
    findings=findings,
    exposures=exposures,
    twin="A letter in place of `:`.",
    lint="An id with a colon or another character that its library refuses, also from a time or a URL.",
    examples=(
        Example(
            title="A separator becomes a colon",
            library="rq",
            code="""
                def act(queue, order=7):
                    queue.enqueue("receipt", order, job_id=f"send-receipt-{order}")
            """,
            kind="separator",
            fault="refused",
        ),
        Example(
            title="An id with no separator gains a prefix",
            library="rq",
            code="""
                from uuid import uuid4

                def act(queue):
                    queue.enqueue("receipt", job_id=uuid4().hex)
            """,
            kind="prefix",
            fault="refused",
        ),
        Example(
            title="The builder lets a colon in the data through",
            library="rq",
            code="""
                def build_id(*parts):
                    return "-".join(str(part).replace(":", "-") for part in parts)

                def act(queue, time="18:30"):
                    queue.enqueue("remind", job_id=build_id("reminder", time))
            """,
            kind="builder",
            fault="refused",
        ),
        Example(
            title="arq accepts colons",
            library="arq",
            code="""
                async def act(queue, order=7):
                    await queue.enqueue_job("receipt", order, _job_id=f"receipt-{order}")
            """,
        ),
        Example(
            title="A cache key is no job id",
            library="rq",
            code="""
                def act(queue, order=7):
                    seen = set()
                    seen.add(f"order-{order}")
                    queue.enqueue("receipt", order)
            """,
        ),
    ),
)
