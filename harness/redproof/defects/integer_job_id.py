"""A job id that is a bare number."""

import re
from collections.abc import Iterator

from redproof.analysis.language import Edits
from redproof.analysis.syntax import Characters, Node, Scope, Statement
from redproof.analysis.walking import walk
from redproof.defects.colon_job_id import LETTER, respelling
from redproof.defects.defect import Change, Defect, Example
from redproof.model import Finding
from redproof.queues.enqueues import Enqueue
from redproof.queues.ids import JobId
from redproof.queues.places import Site
from redproof.queues.sites import Sites, finding, quoted

_TESTS_FOR_NUMBER = re.compile(
    r"is_?(digit|numeric|decimal|integer|nan)|\\d|\[0-9\]|, *int\)|[\"']number[\"']", re.I
)


def harmless_with(enqueue: Enqueue) -> str | None:
    profile = enqueue.profile
    return f"{profile.title} accepts a number as a job id" if profile.id.integers == "accepted" else None


def changes(sites: Sites) -> Iterator[Change]:
    for enqueue in sites.enqueues:
        for job_id in () if enqueue.repeating or harmless_with(enqueue) else enqueue.ids:
            if change := without_prefix(sites, enqueue, job_id):
                yield change
            for refusal in (each for builder in set(job_id.builders) for each in _refusals(builder)):
                yield Change(
                    kind="builder",
                    summary="The id builder stops refusing numbers",
                    at=refusal,
                    edits=sites.write.dropped(refusal),
                    twin=_reworded(refusal),
                    site=Site(refusal.scope),
                    exposes=Site(refusal.scope),
                    library=enqueue.profile,
                )


def without_prefix(sites: Sites, enqueue: Enqueue, job_id: JobId) -> Change | None:
    """For an id that is fixed words around one number."""
    words = list({run.node: run for run in job_id.runs if not run.joins}.values())
    if len(job_id.data) != 1 or not job_id.data[0].may_be_number or not words:
        return None
    number, first = job_id.data[0], words[0]
    file, use, write = first.node.file, job_id.use, sites.write
    is_editable = all(run.node.start < run.node.end for run in words)
    other = LETTER * 2 if first.node.value == LETTER else LETTER
    dropped = dict.fromkeys((run.node for run in job_id.runs), "")
    lettered = dict.fromkeys((run.node for run in words), "") | {first.node: other}
    twin = tuple(node.replaced(text) for node, text in lettered.items())
    if is_editable and len(words) == len(job_id.runs):
        edits = tuple(run.node.replaced("") for run in words)
    elif (
        is_editable
        and len(words) == 1
        and not _is_required(first.use, job_id)
        and number.use.file is file
        and (between := _comma(file.code, first.use.end, number.use.start))
    ):
        edits = (file.edit(first.use.start, between, ""),)
    elif use.holds(number.use) and use.scope is number.use.scope:
        edits = (use.replaced(write.string([write.operand(number.use)], use).text),)
        twin = (use.replaced(write.string([other, write.operand(number.use)], use).text),)
        lettered = dropped | lettered
    else:
        return None
    return Change(
        kind="prefix",
        summary=f"The job id {quoted(job_id.use)} loses its prefix, which leaves a number",
        at=first.node,
        edits=edits,
        twin=twin,
        site=enqueue.site,
        exposes=enqueue.site,
        respelling=respelling(job_id, dropped, lettered),
        library=enqueue.profile,
        gateable=bool(number.is_number),
    )


def _is_required(word: Node, job_id: JobId) -> bool:
    """It is an argument of a builder that takes a fixed number of them."""
    is_argument = any(word in call.arguments for call in word.scope.calls)
    return is_argument and not any(
        each.kind == "rest" for builder in job_id.builders for each in builder.parameters
    )


def _comma(code: bytes, start: int, end: int) -> int | None:
    """Where the next item begins, if the span leads from one item of a list to the next."""
    found = re.fullmatch(rb"(\s*,\s*)(?:\w+\()?", code[start:end])
    return start + found.end(1) if found else None


def _refusals(builder: Scope) -> Iterator[Statement]:
    for condition in builder.conditions:
        if (
            condition.value
            and _TESTS_FOR_NUMBER.search(condition.value.text)
            and not re.match(r"not |!", condition.value.text)
        ):
            yield from (each for each in condition.blocks[0].statements if each.kind == "raise")


def _reworded(refusal: Statement) -> Edits:
    runs = (each for each in walk(refusal.value or refusal) if isinstance(each, Characters))
    written = [run for run in runs if run.start < run.end]
    return tuple(run.file.edit(run.end, run.end, " (refused)") for run in written[-1:])


def findings(sites: Sites) -> Iterator[Finding]:
    for enqueue in sites.enqueues:
        is_refused, title = enqueue.profile.id.integers == "refused", enqueue.profile.title
        for job_id in () if enqueue.repeating or harmless_with(enqueue) else enqueue.ids:
            is_number = len(job_id.parts) == len(job_id.data) == 1 and job_id.data[0].is_number
            if is_number or re.fullmatch(r"0|[1-9][0-9]{0,14}", job_id.example()):
                harm = f"{title} refuses" if is_refused else f"collides with the ids that {title} makes up"
                message = f"The job id {quoted(job_id.use)} is a number, which {harm}"
                # An annotation may be wrong, or allow other types too.
                is_certain = is_refused and not job_id.data and len(enqueue.ids) == 1
                yield finding(DEFECT.name, job_id.use, message, certain=is_certain)


def exposures(sites: Sites) -> Iterator[Finding]:
    for enqueue in sites.enqueues:
        for job_id in () if enqueue.repeating or harmless_with(enqueue) else enqueue.ids:
            if len(job_id.parts) == len(job_id.data) == 1 and job_id.data[0].may_be_number:
                message = f"The job id {quoted(job_id.use)} has lost its prefix, and no test noticed"
                yield finding(DEFECT.name, enqueue.call, message, site=enqueue.site)
            builders = (each for each in dict.fromkeys(job_id.builders) if each.kind == "function")
            for builder in (each for each in builders if not any(_refusals(each))):
                message = f"`{builder.name}` no longer refuses a number as a job id, and no test noticed"
                yield finding(DEFECT.name, builder, message, site=Site(builder))


DEFECT = Defect(
    name="integer-job-id",
    title="A job id that is a number",
    story=(
        "Once colons are banned, the row's own number is the obvious id. But BullMQ numbers its jobs itself: "
        "in Node it refuses such an id, and in Python it drops the job or overwrites another."
    ),
    remedy=(
        "Run this enqueue in a test against the real queue, or make the mock refuse numbers. "
        "Test that the id builder refuses a bare number."
    ),
    gated=True,
    changes=changes,
    harmless_with=harmless_with,
    findings=findings,
    exposures=exposures,
    twin="A letter as the prefix; for the builder, the same refusal in other words.",
    lint="An id that is a number, by its spelling or its annotation.",
    examples=(
        Example(
            title="The prefix is dropped",
            library="bullmq-node",
            code="""
                async def act(queue, order_id: int = 7):
                    await queue.add("receipt", {}, {"jobId": f"receipt-{order_id}"})
            """,
            kind="prefix",
            fault="refused",
        ),
        Example(
            title="The builder stops refusing numbers",
            library="bullmq-node",
            code="""
                def build_id(*parts):
                    job_id = "-".join(map(str, parts))
                    if job_id.isdigit():
                        raise RuntimeError("give the id a prefix")
                    return job_id

                async def act(queue, order_id=7):
                    await queue.add("receipt", {}, {"jobId": build_id(order_id)})
            """,
            kind="builder",
            fault="refused",
        ),
        Example(
            title="Without its prefix this id would still be no number",
            library="bullmq-node",
            code="""
                async def act(queue, name: str = "ada"):
                    await queue.add("welcome", {}, {"jobId": f"welcome-{name}"})
            """,
        ),
    ),
)
