"""What a handler does about a failure: it logs, alerts, undoes, or tells its caller."""

import re
from collections.abc import Iterator, Sequence

from redproof.analysis.syntax import Block, Call, Constant, Handler, Member, Node, Scope, Statement
from redproof.analysis.tracer import Tracer
from redproof.analysis.walking import is_named, last_name, walk
from redproof.queues.handlers import handlers_around

_LOGGER = re.compile(r"^console$|(^|_)log(s|ger|ging)?$|logger$", re.IGNORECASE)
_PRINTS = ("print", "print_exc")
# Sentry, New Relic, Rollbar and Django.
_ALERTS = ["capture_exception", "capture_message", "captureException", "captureMessage", "notice_error"]
_ALERTS += ["noticeError", "report_exc_info", "mail_admins"]
# Prometheus, statsd and OpenTelemetry. Other things have such methods, so the receiver must fit.
_COUNTS = ("inc", "incr", "increment")
_METRIC = re.compile(r"stats|metric|counter|prom|datadog|telemetry", re.IGNORECASE)
_UNDOES = re.compile(
    r"roll_?back|release|restore|revert|undo|refund|unlock|unclaim|reset|compensat"
    r"|^a?(delete|del|remove|save|update|execute)$",
    re.IGNORECASE,
)
_SETS = re.compile(r"set|mark|stat(e|us)|update|flag|incr", re.IGNORECASE)
ASSIGNS_FIELD = re.compile(r"(\w+\.[\w.]+) *= ")
_RECORDS = re.compile(r"fail|err|exc|retry", re.IGNORECASE)
_LEAVES = re.compile(r"(return|break)\b")
_DOES_NOTHING = re.compile(
    r"(pass|continue|break|\.\.\.|import [\w ]+|return( +(None|False|null|false|undefined)( as never)?)?);?"
)

ALERT_WORDS = (*_ALERTS, *_COUNTS)


def calls_in(handler: Handler) -> list[Call]:
    """Those that are a statement by themselves."""
    scope = handler.callback if isinstance(handler.callback, Scope) else handler.scope
    return [call for call in scope.calls if handler.holds(call) and is_discarded(call)]


def is_discarded(call: Call) -> bool:
    statement = call.statement
    if not statement or statement.kind != "expression" or not statement.value:
        return False
    return statement.value.end == call.end and statement.value.start == (call.awaited or call).start


def is_alert(tracer: Tracer, call: Call, declared: Sequence[str], depth: int = 1) -> bool:
    """Also the call of a helper that does nothing but alert and log."""
    if call.name in _ALERTS or is_named(call, declared):
        return True
    if call.name in _COUNTS and isinstance(call.callee, Member):
        origins = (each.module for each in tracer.kinds.externals(call.callee.owner))
        return any(map(_METRIC.search, (call.callee.owner.text, *origins)))
    helpers = tracer.kinds.targets(call) if depth else []
    inner = [each for helper in helpers for each in helper.calls if is_discarded(each) and not _logs(each)]
    return bool(inner) and all(is_alert(tracer, each, declared, depth - 1) for each in inner)


def compensations(handler: Handler) -> Iterator[Statement]:
    """Statements that are named as an undoing, or that set again what the function had set before."""
    scope = handler.scope
    changed = {call.callee.text for call in scope.calls if call.end <= handler.start and is_discarded(call)}
    tried = {call.callee.text for call in scope.calls if handler in _handlers(call)}
    for call in calls_in(handler):
        undoes = _UNDOES.search(call.name) or (
            call.callee.text in changed - tried and _SETS.search(call.name)
        )
        if undoes and call.statement and not _logs(call) and call.name not in (*ALERT_WORDS, "sleep"):
            yield call.statement
    before = scope.file.code[scope.start : handler.start].decode()
    for statement in _body(handler):
        if (field := ASSIGNS_FIELD.match(statement.text)) and f"{field[1]} = " in before:
            yield statement


def only_logs(handler: Handler) -> bool:
    """Putting things back as they were tells nobody; marking them as failed does."""
    if handler.callback:
        return _is_idle_callback(handler, handler.callback)
    mute = {call.statement for call in calls_in(handler) if _logs(call)}
    mute |= {each for each in compensations(handler) if not _RECORDS.search(each.text)}
    is_idle = all(each in mute or _DOES_NOTHING.fullmatch(each.text) for each in _body(handler))
    return is_idle and not _leaves_a_trace(handler)


def returns_failure(handler: Handler) -> bool:
    """The function gives False or nothing after this handler, and something else when all went well."""
    body, attempt = _body(handler), _attempt(handler)
    results = [each for each in handler.scope.returns if not _is_falsy(each)]
    if not attempt or not results or any(map(handler.holds, results)):
        return False
    if body and body[-1].text.startswith("return"):
        return True
    is_last = attempt.block.owner is None and all(
        _DOES_NOTHING.fullmatch(each.text) for each in attempt.block.statements if each.start >= attempt.end
    )
    return is_last and any(map(attempt.holds, results))


def gives_a_result(function: Scope) -> bool:
    """One by which a success differs from False or nothing."""
    return not all(map(_is_falsy, function.returns))


def spells_out_failure(handler: Handler) -> bool:
    return any(handler.holds(each) and each.text != "undefined" for each in handler.scope.returns)


def _is_idle_callback(handler: Handler, callback: Node) -> bool:
    """It only logs, and no variable keeps what it gives."""
    statement = handler.attached_in
    if statement and any(each is statement for bound in handler.scope.bindings.values() for _, each in bound):
        return False
    if not handler.body:
        return last_name(callback) == "noop" or any(
            _LOGGER.search(last_name(each)) for each in walk(callback)
        )
    return all(
        _DOES_NOTHING.fullmatch(each.text)
        or isinstance(each.value, Constant)
        or (isinstance(each.value, Call) and each.kind != "if" and _logs(each.value))
        for each in handler.body.statements
    )


def _leaves_a_trace(handler: Handler) -> bool:
    """Whether the code after the handler can tell, by a variable or by being reached, that it ran."""
    attempt, scope = _attempt(handler), handler.scope
    if not attempt or any(_LEAVES.match(each.text) for each in _body(handler)):
        return False
    success = [each for block in attempt.blocks for each in block.statements if not handler.holds(each)]
    after = scope.file.code[attempt.end : scope.end].decode()
    if after.strip(" \t\r\n}") and any(_LEAVES.match(each.text) for each in success):
        return not returns_failure(handler)
    set_there = (name for name, bound in scope.bindings.items() if any(each in success for _, each in bound))
    return any(re.search(rf"(?<![\w.]){re.escape(name)}\b", after) for name in set_there)


def _handlers(call: Call) -> Iterator[Handler]:
    return (handler for handlers in handlers_around(call) for handler in handlers)


def _attempt(handler: Handler) -> Statement | None:
    """The `try` statement."""
    inner = (each for call in handler.scope.calls if call.statement for each in call.statement.outwards())
    return next((each.block.owner for each in inner if handler in each.block.handlers), None)


def _body(handler: Handler) -> list[Statement]:
    attempt = _attempt(handler)
    blocks: tuple[Block, ...] = attempt.blocks if attempt else ()
    return [each for block in blocks for each in block.statements if handler.holds(each)]


def _logs(call: Call) -> bool:
    names = (last_name(each) for each in walk(call.callee))
    return call.name in _PRINTS or (isinstance(call.callee, Member) and any(map(_LOGGER.search, names)))


def _is_falsy(node: Node) -> bool:
    return isinstance(node, Constant) and (node.value is None or node.value is False)
