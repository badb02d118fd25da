"""A job that is in the queue before its data is in the database."""

from collections.abc import Iterator
from dataclasses import replace

from redproof.analysis.language import Edits
from redproof.analysis.syntax import Call, Member, Scope, Statement
from redproof.analysis.tracer import entry_key
from redproof.defects.defect import Change, Defect, Example
from redproof.model import Finding
from redproof.queues.enqueues import Enqueue
from redproof.queues.payloads import is_given_keys
from redproof.queues.sites import Sites, finding, quoted

_SUFFIX = "_on_commit"
_DJANGO = '__import__("django.db.transaction").db'
_DELAYS = ("countdown", "eta", "delay", "_defer_by", "_defer_until", "scheduled")
_DELAYING_CALLS = ("enqueue_in", "enqueue_at", "schedule")


def harmless_with(enqueue: Enqueue) -> str | None:
    profile = enqueue.profile
    return f"{profile.title} holds a job back until the commit" if profile.transactional else None


def changes(sites: Sites) -> Iterator[Change]:
    for enqueue in sites.enqueues:
        if not enqueue.repeating and not harmless_with(enqueue):
            for call, change in _made_early(sites, enqueue):
                site = enqueue.site_at(call)
                yield replace(
                    change,
                    site=site,
                    exposes=site,
                    library=enqueue.profile,
                    gateable=change.gateable and not _is_delayed(enqueue),
                )
    for name, direct in sites.declarations.outboxes.items():
        for call in sites.declared_calls([name]):
            yield Change(
                kind="outbox",
                summary=f"The job goes straight to `{direct}`, and not through the outbox",
                at=call,
                edits=(call.callee.replaced(direct),),
            )


def _made_early(sites: Sites, enqueue: Enqueue) -> Iterator[tuple[Call, Change]]:
    transactions, producer = sites.transactions, enqueue.producer.call
    summary = "The job is enqueued at once, and not on commit"
    if producer.name.endswith(_SUFFIX):
        edits = (producer.file.edit(producer.callee.end - len(_SUFFIX), producer.callee.end, ""),)
        twin = _deferred_by_hand(producer)
        yield producer, Change(kind="on-commit", summary=summary, at=producer, edits=edits, twin=twin)
    for call in () if transactions.waits_by_itself(enqueue) else transactions.leading_to(enqueue):
        if deferral := transactions.deferral(call):
            at_once, twin = _called_at_once(sites, deferral), _deferred_otherwise(sites, deferral)
            gateable = not transactions.is_in_a_plain_view(deferral)
            yield (
                call,
                Change(
                    kind="on-commit",
                    summary=summary,
                    at=deferral,
                    edits=at_once,
                    twin=twin,
                    gateable=gateable,
                ),
            )
        elif (statement := call.statement) and (commit := transactions.commit_before(statement)):
            moved = _indented_into(commit, statement) if commit.blocks else _swapped(commit, statement)
            told = f"{quoted(call.callee)} moves ahead of the commit"
            yield call, Change(kind="moved", summary=told, at=statement, edits=moved)


def _deferred_by_hand(producer: Call) -> Edits:
    """Celery's `delay_on_commit`, spelt out."""
    callee, file = producer.callee, producer.file
    if not isinstance(callee, Member):
        return ()
    opening = file.code.index(b"(", callee.end) + 1
    method = callee.text.removesuffix(_SUFFIX)
    head = f'{_DJANGO}.transaction.on_commit(__import__("functools").partial({method}, '
    return file.edit(callee.start, opening, head), file.edit(producer.end - 1, producer.end, "))")


def _deferred_otherwise(sites: Sites, deferral: Call) -> Edits:
    """Past a mock of `transaction.on_commit`, which does no more than this."""
    origins = sites.tracer.kinds.externals(deferral.callee)
    is_usual = (
        any(each.module.startswith("django.db") for each in origins)
        and "connection" not in deferral.callee.text
    )
    is_plain = len(deferral.arguments) == 1 and all(
        entry_key(each) == "robust" for each in deferral.keywords.entries
    )
    return (deferral.callee.replaced(f"{_DJANGO}.connection.on_commit"),) if is_usual and is_plain else ()


def _called_at_once(sites: Sites, deferral: Call) -> Edits:
    callback = deferral.arguments[0]
    body = callback.returns[-1] if isinstance(callback, Scope) and callback.returns else None
    if isinstance(body, Call) and body.end == callback.end and "\n" not in body.callee.text:
        return (deferral.replaced(body.text),)
    return (deferral.replaced(f"{sites.write.operand(callback).text}()"),)


def _swapped(commit: Statement, statement: Statement) -> Edits:
    """Only statements that each start a line, and not one that would leave before the commit."""
    if _indent(commit) is None or _indent(statement) is None or statement.text.startswith("return"):
        return ()
    file, before = commit.file, commit.file.code[commit.start : statement.start].decode()
    separator = before[len(before.rstrip(" \t\r\n")) :]
    siblings = statement.block.statements
    previous = siblings[siblings.index(statement) - 1]
    return file.edit(commit.start, commit.start, statement.text + separator), file.edit(
        previous.end, statement.end, ""
    )


def _indented_into(transaction: Statement, statement: Statement) -> Edits:
    """It follows the block directly, so it joins the block by being indented like it."""
    file = statement.file
    inner, outer = _indent(transaction.blocks[0].statements[0]), _indent(statement)
    if inner is None or outer is None:
        return ()
    strings = file.strings_from(statement.start, statement.end)
    starts = file.line_starts[file.line(statement.start) - 1 : file.line(statement.end - 1)]
    return tuple(
        file.edit(start + len(outer), start + len(outer), inner.removeprefix(outer))
        for start in starts
        if file.code.startswith(outer.encode(), start)
        and not any(first < start < last for first, last in strings)
    )


def _indent(statement: Statement) -> str | None:
    """None if something else is before it on its line."""
    file = statement.file
    before = file.code[file.line_starts[file.line(statement.start) - 1] : statement.start].decode()
    return None if before.strip() else before


def findings(sites: Sites) -> Iterator[Finding]:
    transactions = sites.transactions
    for enqueue in sites.enqueues:
        for call, sign in () if enqueue.repeating else transactions.inside_transactions(enqueue):
            # A helper is called in transactions of every kind, and most have nothing to do with its job.
            is_related = call in enqueue.calls or is_given_keys(enqueue)
            if is_related and not _is_delayed(enqueue) and not transactions.waits_by_itself(enqueue):
                message = (
                    f"{quoted(call.callee)} enqueues while the transaction of {quoted(sign)} is open, "
                    "so the job can run before the commit, or after a rollback"
                )
                # After an update, the job may well read nothing that has changed.
                only_if_new = not transactions.follows_a_creation(enqueue, call)
                yield finding(DEFECT.name, call, message, site=enqueue.site_at(call), only_if_new=only_if_new)


def exposures(sites: Sites) -> Iterator[Finding]:
    transactions = sites.transactions
    for enqueue in sites.enqueues:
        if not (enqueue.repeating or _is_delayed(enqueue) or transactions.waits_by_itself(enqueue)):
            for call in transactions.leading_to(enqueue):
                if not (transactions.deferral(call) or transactions.follows_a_commit(call)):
                    message = f"{quoted(call.callee)} no longer waits for the commit, and no test noticed"
                    yield finding(DEFECT.name, call, message, site=enqueue.site_at(call))


def _is_delayed(enqueue: Enqueue) -> bool:
    """People add a delay in order to outlast the transaction."""
    return enqueue.producer.call.name in _DELAYING_CALLS or any(map(enqueue.is_set, _DELAYS))


DEFECT = Defect(
    name="enqueue-before-commit",
    title="A job precedes its commit",
    story=(
        "The queue is not part of the database's transaction. A job that is enqueued before the commit can "
        "run first and find no row, and it still runs when the transaction is rolled back."
    ),
    remedy="Make the commit fail in a test, and assert that nothing is in the queue.",
    gated=True,
    changes=changes,
    harmless_with=harmless_with,
    findings=findings,
    exposures=exposures,
    twin="For Django, another way to wait for the commit.",
    lint="An enqueue inside an open transaction.",
    examples=(
        Example(
            title="The enqueue moves ahead of the commit",
            library="rq",
            code="""
                def act(queue, session, order=7):
                    session.commit()
                    queue.enqueue("receipt", order)
            """,
            kind="moved",
            guard="""
                with suppress(OSError):
                    act(queue, Mock(commit=Mock(side_effect=OSError)))
                assert not queue.jobs
            """,
        ),
        Example(
            title="An on-commit enqueue becomes a direct one",
            library="rq",
            code="""
                def act(queue, transaction, order=7):
                    transaction.on_commit(lambda: queue.enqueue("receipt", order))
            """,
            kind="on-commit",
            guard="""
                act(queue, Mock(name="a transaction that never commits"))
                assert not queue.jobs
            """,
        ),
        Example(
            title="A file is no transaction",
            library="rq",
            code="""
                def act(queue, path):
                    with open(path) as file:
                        text = file.read()
                    queue.enqueue("index", text)
            """,
        ),
    ),
)
