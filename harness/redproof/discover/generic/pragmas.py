"""The lines that `# pragma: no mutate` and `do_not_mutate_patterns` protect, as mutmut reads them."""

import re
from collections.abc import Iterable, Iterator

import libcst as cst

from redproof.discover.generic.layout import Layout, Place

_PRAGMA = re.compile(r"# pragma:.*?no mutate[:\s]*(block|start|end)?(?![^\s,])|# pragma:.*no mutate")


class Pragmas:
    def __init__(self, layout: Layout) -> None:
        self.lines: set[int] = set()
        # Lines with a `start` or an `end` that lacks its partner, and which of the two it is.
        self.unpaired: dict[int, str] = {}
        self._layout = layout
        self._start: int | None = None
        for node, place in layout.places.items():
            if type(node) is cst.Comment and (pragma := _PRAGMA.search(node.value)):
                self._read(place, pragma[1])
        if self._start is not None:
            self.unpaired[self._start] = "start"
            self.lines.update(range(self._start, len(layout.line_starts) + 1))

    def _read(self, comment: Place, form: str | None) -> None:
        _, holder, owner, *above = (place.node for place in comment.lineage())
        line = self._layout.line(comment.node)
        if not isinstance(holder, cst.EmptyLine):
            suite = isinstance(owner, cst.BaseSuite)
            self.lines.update(self._after_code(above[0] if suite else owner, line, form))
        elif form == "start":
            self._start = self._start or line
        elif form == "end" and self._start is None:
            self.unpaired[line] = form
        elif form == "end" and self._start:
            self.lines.update(range(self._start, line + 1))
            self._start = None
        elif form == "block":
            holders = cst.IndentedBlock | cst.Module | cst.Match
            inner = (
                above if isinstance(owner, cst.Match) and holder in owner.leading_lines else [owner, *above]
            )
            block = next(node for node in inner if isinstance(node, holders))
            self.lines.update(range(line, self._all_lines(block).stop))

    def _after_code(self, owner: cst.CSTNode, line: int, form: str | None) -> Iterable[int]:
        if isinstance(owner, cst.ParenthesizedWhitespace | cst.Decorator):
            return [line]
        first = self._layout.line(owner)
        if isinstance(owner, cst.SimpleStatementLine):
            return [first, line]
        if form != "block":
            return [first]
        body = owner if isinstance(owner, cst.Match) else getattr(owner, "body", owner)
        return range(self._all_lines(owner).start, self._all_lines(body).stop)

    def _all_lines(self, node: cst.CSTNode) -> range:
        return self._layout.lines(*self._layout.outer_span(node))


def lines_matching(layout: Layout, patterns: Iterable[str]) -> Iterator[int]:
    for pattern in map(re.compile, patterns):
        for number, line in enumerate(layout.stored.splitlines(), 1):
            if pattern.search(line.decode(layout.encoding).removeprefix("\ufeff")):
                yield number
