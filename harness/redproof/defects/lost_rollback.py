"""A failure path that leaves half of the work standing."""

from collections.abc import Iterator

from redproof.analysis.language import Edits
from redproof.analysis.syntax import Handler, Statement
from redproof.defects.defect import Change, Defect, Example
from redproof.queues.handlers import handlers_around
from redproof.queues.recovery import ASSIGNS_FIELD, calls_in, compensations
from redproof.queues.sites import Sites, quoted


def changes(sites: Sites) -> Iterator[Change]:
    usual = (each for handler in _handlers(sites) for each in compensations(handler))
    for statement in (*usual, *_declared(sites)):
        yield Change(
            kind="compensation",
            summary=f"After a failure, {quoted(statement)} no longer undoes what was done",
            at=statement,
            edits=_not_undone(sites, statement),
        )


def _not_undone(sites: Sites, statement: Statement) -> Edits:
    """A variable that the statement sets on its way is still needed."""
    bound = (each for values in statement.scope.bindings.values() for _, each in values)
    if statement not in bound:
        return sites.write.dropped(statement)
    field = ASSIGNS_FIELD.match(statement.text)
    return (statement.replaced(statement.text[field.end() :]),) if field else ()


def _handlers(sites: Sites) -> Iterator[Handler]:
    """Around an enqueue or a call that leads to one, and after a claim."""
    for enqueue in sites.enqueues:
        for call in sites.transactions.leading_to(enqueue):
            yield from (handler for handlers in handlers_around(call) for handler in handlers)
    for call in (*(claim.call for claim in sites.claims), *sites.declared_calls(sites.declarations.claims)):
        later = (each for each in call.file.handlers if each.scope is call.scope and each.start > call.end)
        yield from (handler for handler in later if not handler.routine)


def _declared(sites: Sites) -> Iterator[Statement]:
    for call in sites.declared_calls(sites.declarations.compensations):
        if call.statement and any(call in calls_in(each) for each in call.file.handlers if each.holds(call)):
            yield call.statement


DEFECT = Defect(
    name="lost-rollback",
    title="A failure is not undone",
    story=(
        "The code marks the work as under way, and takes the mark back if the enqueue or the delivery fails. "
        "Without that step the row says `sent` for ever, and every retry finds nothing to do."
    ),
    remedy="Make the step fail in a test, and assert that the state is as before, or that a retry works.",
    gated=False,
    changes=changes,
    examples=(
        Example(
            title="The status stays at `queued`",
            library="rq",
            code="""
                def act(queue, order):
                    order.status = "queued"
                    try:
                        queue.enqueue("ship", order.id)
                    except ConnectionError:
                        order.status = "paid"
            """,
            kind="compensation",
            outage=True,
            guard="""
                order = Mock(status="paid")
                act(queue, order)
                assert order.status == "paid"
            """,
        ),
        Example(
            title="A log line undoes nothing",
            library="rq",
            code="""
                def act(queue, log):
                    log.info("Shipping")
                    try:
                        queue.enqueue("ship")
                    except ConnectionError:
                        log.info("Not shipped")
                        raise
            """,
        ),
    ),
)
