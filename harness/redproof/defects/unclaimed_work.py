"""Work that is done twice when its job comes twice."""

from collections.abc import Iterator

from redproof.analysis.syntax import Scope
from redproof.analysis.values import Unknown, given
from redproof.defects.defect import Change, Defect, Example
from redproof.model import Finding
from redproof.queues.enqueues import Enqueue
from redproof.queues.results import checks_of, unchecked
from redproof.queues.sites import Sites, finding, quoted


def changes(sites: Sites) -> Iterator[Change]:
    for claim in sites.claims:
        yield Change(
            kind="condition",
            summary=f"The claim no longer depends on `{' '.join(claim.condition.split())}`",
            at=claim.at,
            edits=(claim.unconditional,),
            twin=(claim.reworded,) if claim.reworded else (),
        )
    for call in sites.declared_calls(sites.declarations.claims):
        for check in checks_of(call):
            yield Change(
                kind="declared",
                summary=f"The work is done even when {quoted(call.callee)} fails",
                at=check.statement,
                edits=unchecked(sites.write, check),
            )


def findings(sites: Sites) -> Iterator[Finding]:
    for enqueue in sites.enqueues:
        profile, shape = enqueue.profile, enqueue.producer.shape
        meant = next((each.id for each in (shape, *profile.calls) if each.id), "")
        for key in () if enqueue.ids or shape.repeating else profile.misspellings:
            values = [each for each in given(enqueue.option(key)) if not isinstance(each.node, Unknown)]
            if values and (shape.options or shape.only_options or _no_task_takes(sites, enqueue, key)):
                message = f"{profile.title} does not read `{key}` here as the job's id, so duplicates all run"
                message += f"; the option is `{meant}`" if meant != key else ""
                is_certain = bool(shape.options) and key.replace("_", "").lower() == meant.lower()
                yield finding(DEFECT.name, values[0].use or values[0].node, message, certain=is_certain)


def _no_task_takes(sites: Sites, enqueue: Enqueue, key: str) -> bool:
    """The library passes a keyword that it does not know to the task, which may well want it."""
    tasks = [each.node for each in enqueue.task if isinstance(each.node, Scope)]
    if not tasks and enqueue.task_name:
        tasks = sites.program.scopes_named(enqueue.task_name.rpartition(".")[2])
    parameters = [each for task in tasks for each in task.parameters]
    return bool(tasks) and not any(each.name == key or each.kind == "keywords" for each in parameters)


DEFECT = Defect(
    name="unclaimed-work",
    title="A duplicate job acts twice",
    story=(
        "Queues deliver a job at least once, and people click twice. The consumer is safe only because it "
        "claims the work with one conditional write. Without the condition, the customer pays twice."
    ),
    remedy="Run the same job twice in a test, on a real database, and assert that its effect happens once.",
    gated=False,
    changes=changes,
    findings=findings,
    twin="The same condition in other words.",
    lint="An id option that is misspelt, so that the library ignores it and lets duplicates in.",
    examples=(
        Example(
            title="The update loses its condition",
            library="rq",
            code="""
                def deliver(db, push, order):
                    claim = db.execute("UPDATE orders SET sent = 1 WHERE id = ? AND sent = 0", [order])
                    if claim.rowcount:
                        push(order)
            """,
            kind="condition",
            guard="""
                db, push = sqlite3.connect(":memory:"), Mock()
                db.execute("CREATE TABLE orders AS SELECT 7 AS id, 0 AS sent")
                deliver(db, push, 7)
                deliver(db, push, 7)
                db.close()
                assert push.call_count == 1
            """,
        ),
        Example(
            title="A condition on another column is no claim",
            library="rq",
            code="""
                def rename(db, order, user):
                    return db.execute("UPDATE orders SET name = '' WHERE id = ? AND owner = ?", [order, user])
            """,
        ),
    ),
)
