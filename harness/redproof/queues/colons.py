"""The colons that data brings into an id: times of day, and URLs."""

import re
from typing import NamedTuple

from redproof.analysis.syntax import Call, Member, Node, Typed
from redproof.analysis.tracer import Tracer
from redproof.analysis.values import Frame, literal_of
from redproof.analysis.walking import last_name
from redproof.queues.ids import Datum

_URL = re.compile(r"(^|_)(url|uri|href|URL)$|[a-z](Url|URL|Uri)$")
_MOMENT = re.compile(r"(_at|[a-z]At|(^|_)(time|timestamp|datetime|now|dt|when|deadline))$")
_CLOCKS = ("now", "utcnow", "fromtimestamp", "utcfromtimestamp")


class Colons(NamedTuple):
    what: str
    number: int
    # Otherwise the number is the likeliest one, and may even be none.
    exact: bool


def colons_in(tracer: Tracer, datum: Datum) -> Colons | None:
    node, frame = datum.value.node, datum.value.frame
    pattern = datum.placeholder.format if datum.placeholder else ""
    if datum.scrubbed:
        return None
    if isinstance(node, Call) and isinstance(node.callee, Member):
        if node.name == "toISOString":
            return Colons("an ISO time", 2, exact=True)
        if node.name == "isoformat" and not node.arguments and not node.keywords.entries:
            return _of_moment(tracer, node.callee.owner, frame, by_name=True)
        if node.name == "strftime" and node.arguments:
            pattern = literal_of(tracer.resolve(node.arguments[0], frame)) or ""
    if pattern:
        number = pattern.count(":") + 2 * len(re.findall("%[TXc]", pattern)) if "%" in pattern else 0
        return Colons("a formatted time", number, exact=True) if number else None
    if not isinstance(node, Call) and _URL.search(last_name(node)):
        return Colons("a URL", 1, exact=False)
    return _of_moment(tracer, node, frame, by_name=False)


def _of_moment(tracer: Tracer, node: Node, frame: Frame | None, *, by_name: bool) -> Colons | None:
    """A datetime prints two colons, and a third if it has a time zone."""
    values = [each.node for each in tracer.resolve(node, frame)]
    for each in values:
        if (
            isinstance(each, Call)
            and each.name in _CLOCKS
            and re.search("datetime|timezone", each.callee.text)
        ):
            zones = len(each.arguments) + len(each.keywords.entries) - each.name.endswith("timestamp")
            return Colons(
                "a time", 3 if zones or "timezone" in each.callee.text else 2, exact=len(values) == 1
            )
    types = {last_name(kind) for each in values if isinstance(each, Typed) for kind in each.types}
    if types == {"datetime"} or (by_name and not types and _MOMENT.search(last_name(node))):
        return Colons("a time", 3, exact=False)
    return None
