"""What becomes of an error on its way out of an enqueue."""

import re
from collections.abc import Iterator

from redproof.analysis.syntax import Call, Handler
from redproof.queues.enqueues import Enqueue

# Such a handler is for an expected answer of the queue, and lets a failure pass.
_EXPECTED = re.compile(r"Duplicate|Already|NotQueued|Exists?(Error)?$|NoSuch|NotFound|^KeyError$")


def handlers_around(call: Call) -> Iterator[tuple[Handler, ...]]:
    """Those on the call's promise, then those of each try block that sees its failure, innermost first."""
    statements = call.statement.outwards() if call.statement and call.promise != "dropped" else ()
    blocks = (each.block for each in statements if call.promise != "returned" or each.scope is not call.scope)
    for handlers in (*((each,) for each in call.catchers), *(block.handlers for block in blocks)):
        if failures := tuple(filter(_is_for_failures, handlers)):
            yield failures


def escapes(enqueue: Enqueue) -> Iterator[tuple[Call, list[Handler]]]:
    """From the library's call outwards, each call that a failure gets to, with the handlers that raise it on.

    Ends before a call whose failure is swallowed there and then, or that nobody waits for.
    """
    for call in reversed(enqueue.calls):
        raising: list[Handler] = []
        for handlers in handlers_around(call):
            if not any(handler.raises for handler in handlers):
                if raising:
                    yield call, raising
                return
            raising += [handler for handler in handlers if handler.raises]
        if call.promise == "dropped":
            return
        yield call, raising


def _is_for_failures(handler: Handler) -> bool:
    return not handler.routine and not (handler.types and all(map(_EXPECTED.search, handler.types)))
