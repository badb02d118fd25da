"""Recognises the part of an id that differs each time, and makes up a constant of the same format."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice

from redproof.analysis.syntax import Call, Member, Node, Text
from redproof.analysis.tracer import Tracer
from redproof.analysis.values import External, Frame, Value
from redproof.analysis.walking import children, in_snake_case, last_name

_MOMENT = datetime(2024, 1, 1, 12, tzinfo=UTC)
_UUID = "a1b2c3d4-e5f6-4a7b-8c9d-e0f1a2b3c4d5"
_HEX = _UUID.replace("-", "")
_SECONDS = str(int(_MOMENT.timestamp()))
_SAMPLES = {
    "uuid|uuid[14678]|uuidv[147]|v[147]|randomUUID": _UUID,
    "token_(hex|urlsafe|bytes)|urandom|randomBytes|get_random_string|nanoid|ulid|ULID|createId": _HEX,
    r"(time|monotonic|perf_counter)(_ns)?|(\w*_)?(utc)?now(_\w+)?|_?clock|Date|hrtime": _SECONDS,
    "random|randint|randrange|getrandbits|randbelow|choices|next|incr|incrby|hincrby": "7",
}
_COUNTER = re.compile(
    r"(^|_)(attempts?|tries|try|retry|retries|nonce|timestamp|seq|sequence|counter)(_(no|num\w*|count|made))?$"
)
_SEQUENCE = re.compile(r"count|seq|ids$|numbers$", re.IGNORECASE)
# Attributes that are the same value in another form.
_FORMS = ("hex", "int", "urn", "microsecond")
# Whose functions are often imported under another name.
_SOURCES = ("uuid", "secrets")
_MOST_STEPS = 60


def is_random(tracer: Tracer, value: Value) -> bool:
    """A UUID or a token, and not a time or a count."""
    sample = frozen_sample(tracer, value, "")
    return sample is not None and sample.startswith(_HEX[:6])


def is_count(sample: str | None) -> bool:
    return sample in ("1", "7")


def frozen_sample(tracer: Tracer, value: Value, format: str) -> str | None:
    """None if the value is the same for the same work."""
    trail = list(islice(_trail(tracer, value.node, value.frame, set()), _MOST_STEPS))
    called = [node.name for node in trail if isinstance(node, Call) and _is_source(node)]
    called += [node.name for node in trail if isinstance(node, External) and node.module in _SOURCES]
    samples = (sample for names, sample in _SAMPLES.items() for name in called if re.fullmatch(names, name))
    sample = next(samples, None)
    if sample is None:
        return "1" if _COUNTER.search(in_snake_case(last_name(value.use or value.node))) else None
    names = {last_name(node) for node in trail}
    if sample == _SECONDS:
        formats = [node.literal for node in trail if isinstance(node, Text) and "strftime" in names]
        if pattern := next((each for each in (format, *formats) if each and "%" in each), None):
            sample = _MOMENT.strftime(pattern)
        elif names & {"isoformat", "toISOString"}:
            sample = _MOMENT.isoformat()
    if names & {"hex", "hexdigest"}:
        sample = _HEX
    if size := re.search(r"token_hex\((\d+)\)$", value.node.text):
        return (_HEX * 4)[: 2 * int(size[1])] or _HEX
    cut = re.search(r"(?:\[0?:|slice\(0, *)(\d+)[\])]$", value.node.text)
    return sample[: int(cut[1]) or None] if cut else sample


def _trail(tracer: Tracer, node: Node, frame: Frame | None, seen: set[Node]) -> Iterator[Node]:
    """All that the expression is computed from, each time that it is reached."""
    # What a module or a constructor computes once is the same for every job.
    function = node.scope.function
    is_once = function.kind in ("module", "class") or function.scope.constructor is function
    if node in seen or (is_once and not isinstance(node, External)):
        return
    seen.add(node)
    yield node
    for value in tracer.resolve(node, frame):
        yield from _trail(tracer, value.node, value.frame, seen)
    # A record that was made with a clock's help can still have a fixed field.
    if not isinstance(node, Member) or node.name in _FORMS:
        receiver = [node.callee.owner] if isinstance(node, Call) and isinstance(node.callee, Member) else []
        for child in (*children(node), *receiver):
            yield from _trail(tracer, child, frame, seen)


def _is_source(call: Call) -> bool:
    """Not `meeting.time()`, and not `next(rows)` or `new Date(then)`."""
    if call.name == "Date":
        return not call.arguments
    if call.name == "time" and isinstance(call.callee, Member):
        return last_name(call.callee.owner).strip("_") in ("time", "loop", "clock")
    return call.name != "next" or any(_SEQUENCE.search(last_name(each)) for each in call.arguments)
