"""`# redproof: ignore[class] reason`, at the end of a line or on the lines above a statement."""

import io
import re
import tokenize
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from redproof.discover import known_defects
from redproof.model import GENERIC, REPLAY, Discovery, Finding, Mutant, Note
from redproof.project import Project
from redproof.project.settings import nearest
from redproof.project.sources import decode

_MARK = re.compile(r"(?:#|//)\s*redproof:\s*ignore\b(?:\[(?P<classes>[^\]]*)\])?[\s:-]*(?P<reason>.*)")
_STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`|(//.*|#\s.*)""")
_CLOSING = (")", "]", "}")


@dataclass(frozen=True)
class _Suppression:
    path: str
    line: int
    covers: range
    defect: str
    reason: str


def suppress(project: Project, discovery: Discovery, paths: Iterable[str] | None = None) -> Discovery:
    found = {each.path for each in discovery.mutants}
    found.update(each.path for each in (*discovery.findings, *discovery.exposures))
    read = sorted({*project.sources, *found}) if paths is None else paths
    written = [each for path in read for each in _written(project, path)]
    by_place = defaultdict(list)
    for each in written:
        if each.reason:
            by_place[each.path, each.defect].append(each)
    used: set[_Suppression] = set()

    def marked[Item: (Mutant, Finding)](item: Item) -> Item:
        matching = [each for each in by_place.get((item.path, item.defect), ()) if item.line in each.covers]
        used.update(matching)
        return replace(item, ignored=matching[-1].reason) if matching else item

    mutants = tuple(marked(each) for each in discovery.mutants)
    findings = tuple(marked(each) for each in discovery.findings)
    exposures = tuple(marked(each) for each in discovery.exposures)
    looked_for = {each.name for each in discovery.classes}
    notes = [
        Note(kind="suppression", message=message, path=each.path, line=each.line)
        for each in written
        if each not in used and (message := _complaint(project, each, looked_for))
    ]
    return replace(
        discovery,
        mutants=mutants,
        findings=findings,
        exposures=exposures,
        notes=(*discovery.notes, *dict.fromkeys(notes)),
    )


def _complaint(project: Project, suppression: _Suppression, looked_for: set[str]) -> str | None:
    name = suppression.defect
    known = [*looked_for, *(defect.name for defect in known_defects(project)), GENERIC, REPLAY]
    if not name or not suppression.reason:
        return "A suppression needs a class and a reason: `redproof: ignore[CLASS] REASON`"
    if name not in known:
        return f"The suppressed class `{name}` is unknown; the nearest valid one is `{nearest(name, known)}`"
    return f"The suppression of `{name}` matches nothing" if name in looked_for else None


def _written(project: Project, path: str) -> Iterator[_Suppression]:
    try:
        stored = (project.root / path).read_bytes()
        if b"redproof:" not in stored:
            return
        lines = io.StringIO(decode(path, stored).text.removeprefix("\ufeff"), newline=None).readlines()
        comments = dict(_python_comments(lines) if path.endswith(".py") else _line_comments(lines))
    except OSError, SyntaxError, UnicodeError, tokenize.TokenError:
        return  # discovery names the files that cannot be read
    for line, comment in comments.items():
        if mark := _MARK.search(comment):
            for name in (mark["classes"] or "").split(","):
                yield _Suppression(path, line, _covered(lines, line), name.strip(), mark["reason"].strip())


def _python_comments(lines: list[str]) -> Iterator[tuple[int, str]]:
    tokens = tokenize.generate_tokens(iter(lines).__next__)
    return ((token.start[0], token.string) for token in tokens if token.type == tokenize.COMMENT)


def _line_comments(lines: list[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        yield from ((number, found[1]) for found in _STRING_OR_COMMENT.finditer(line) if found[1])


def _covered(lines: list[str], line: int) -> range:
    """The comment's line of code, or the next one, with the lines that are indented under it."""
    code = (number for number in range(line, len(lines) + 1) if _is_code(lines[number - 1]))
    first = last = next(code, line)
    depth = _depth(lines[first - 1])
    if lines[first - 1].lstrip().startswith(_CLOSING):
        above = (number for number in range(first - 1, 0, -1) if _is_code(lines[number - 1]))
        first = next((number for number in above if _depth(lines[number - 1]) <= depth), first)
    for number in code:
        text = lines[number - 1]
        if _depth(text) < depth or (_depth(text) == depth and not text.lstrip().startswith(_CLOSING)):
            break
        last = number
    return range(first, last + 1)


def _is_code(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("#", "//"))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
