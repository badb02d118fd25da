"""The data that the page's script reads, kept within a size that opens quickly."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import msgspec

from redproof.model import GENERIC, Edit, Failure, Judged, Results
from redproof.report import diffs, wording
from redproof.report.causes import Group
from redproof.report.page.history import Changes
from redproof.report.page.sketches import sketch
from redproof.report.text import clipped, encoded, visible
from redproof.verdicts.gaps import is_gap
from redproof.verdicts.gate import Decision

# Shared out among the generic mutants, and again among the others. results.json holds all that is cut.
FAILURE_CHARACTERS = 1_000_000
TEST_MENTIONS = 150_000
# Past this, only the lines near a mutant or a finding are kept.
SOURCE_CHARACTERS = 2_000_000
LONGEST_LINE = 400
LONGEST_MESSAGE = 1_200
SHORTEST_MESSAGE = 120


class _Table(dict[str, int]):
    """Gives each text a number, so that one that many mutants share is stored once."""

    def __missing__(self, text: str) -> int:
        self[text] = len(self)
        return self[text]


def encode(results: Results, decision: Decision, groups: list[Group], changes: Changes | None) -> bytes:
    writer = _MutantWriter(results)
    standings = _standings(decision, groups, changes)
    document = {
        "mutants": [encoded(writer.write(each) | standings.get(each.id, {})) for each in results.mutants],
        "texts": [*map(visible, writer.texts)],
        "classes": {
            visible(name): [*map(visible, (defect.title, defect.story, defect.remedy))]
            for name, defect in wording.classes_of(results).items()
        },
        "meanings": wording.MEANINGS,
        "causes": [[*map(visible, group.cause)] for group in groups],
        "findings": [
            {
                "path": visible(item.path),
                "line": item.line,
                "class": visible(item.defect),
                "message": visible(f"{item.message} ({wording.finding_status(item, decision)})"),
            }
            for item in results.findings
        ],
        "sources": [*_sources(results, writer).items()],
        "testArgs": visible(wording.test_arguments(results)),
    }
    # With no "<" in it, nothing can end the script element that holds it.
    return msgspec.json.encode(document).replace(b"<", b"\\u003c")


def _standings(
    decision: Decision, groups: list[Group], changes: Changes | None
) -> dict[str, dict[str, object]]:
    """By id: a mutant's cause, what the gate makes of it, and how it has changed."""
    mutants: defaultdict[str, dict[str, object]] = defaultdict(dict)
    for number, group in enumerate(groups, 1):
        for gap in group.gaps:
            mutants[gap.id]["cause"] = number
    for standing, gaps in (("failing", decision.new_gaps), ("accepted", decision.accepted_gaps)):
        for gap in gaps:
            mutants[gap.id]["gate"] = standing
    if changes:
        for change, changed in (("lost", changes.lost), ("new", changes.new), ("closed", changes.closed)):
            for mutant in changed:
                mutants[mutant.id]["change"] = change
        for name, verdict in changes.earlier_verdicts.items():
            mutants[name]["was"] = verdict
    return mutants


class _MutantWriter:
    def __init__(self, results: Results) -> None:
        self.texts = _Table()
        self.files = diffs.index(results.sources)
        self.shown_lines: dict[str, set[int]] = {}
        self._peers = Counter(mutant.defect == GENERIC for mutant in results.mutants)

    def write(self, mutant: Judged) -> dict[str, Any]:
        peers = self._peers[mutant.defect == GENERIC]
        most_tests = max(TEST_MENTIONS // peers // 3, 3)
        self.show_around(mutant.path, mutant.line)
        guards = set(mutant.guards)
        pins = [failure.test for failure in mutant.red if failure.test not in guards]
        fields = {
            "id": mutant.id,
            "class": visible(mutant.defect),
            "verdict": mutant.verdict,
            "path": self.texts[mutant.path],
            "line": mutant.line,
            "function": self.texts[mutant.function],
            "summary": visible(clipped(mutant.summary, 200)),
        }
        optional = {
            "reason": visible(clipped(mutant.ignored or mutant.reason, self._message_length(peers))),
            "diff": self._hunks(mutant.edits),
            "twin": self._hunks(mutant.twin),
            "guards": self._numbers(mutant.guards[:most_tests]),
            "pins": self._numbers(pins[:most_tests]),
            "green": self._numbers(mutant.green[:most_tests]),
            "unlisted": sum(max(len(names) - most_tests, 0) for names in (mutant.guards, pins, mutant.green)),
            "red": self._failures(sorted(mutant.red, key=lambda failure: failure.test not in guards), peers),
            "twinRed": self._failures(list(mutant.twin_red), peers),
            "sketch": self._numbers([sketch(mutant)] if is_gap(mutant) else []),
        }
        return fields | {key: value for key, value in optional.items() if value}

    def show_around(self, path: str, line: int, length: int = 1) -> None:
        self.shown_lines.setdefault(path, set()).update(range(line - 4, line + length + 4))

    def _message_length(self, peers: int) -> int:
        return min(max(FAILURE_CHARACTERS // peers // 2, SHORTEST_MESSAGE), LONGEST_MESSAGE)

    def _numbers(self, texts: Iterable[str]) -> list[int]:
        return [self.texts[text] for text in texts]

    def _failures(self, failures: list[Failure], peers: int) -> list[list[int]]:
        length = self._message_length(peers)
        return [
            self._numbers((failure.test, wording.place(failure), clipped(wording.told(failure), length)))
            for failure in failures[: max(FAILURE_CHARACTERS // peers // length // 2, 1)]
        ]

    def _hunks(self, edits: tuple[Edit, ...]) -> list[tuple[object, ...]]:
        written: list[tuple[object, ...]] = []
        for hunk in diffs.hunks(edits, self.files):
            self.show_around(hunk.path, hunk.line, hunk.removed)
            added = [*map(_shown, hunk.added)]
            removed = [*map(_shown, self.files[hunk.path].text[hunk.line - 1 : hunk.line - 1 + hunk.removed])]
            written.append(
                (self.texts[hunk.path], hunk.line, hunk.removed, added, diffs.margins(removed, added))
            )
        return written


def _shown(line: str) -> str:
    return visible(clipped(line, LONGEST_LINE))


def _sources(results: Results, writer: _MutantWriter) -> dict[str, list[str | None]]:
    for finding in results.findings:
        writer.show_around(finding.path, finding.line)
    paths = sorted(writer.shown_lines.keys() & writer.files.keys())
    whole = sum(len(results.sources[path].text) for path in paths) <= SOURCE_CHARACTERS
    return {
        visible(path): [
            _shown(line) if whole or number in writer.shown_lines[path] else None
            for number, line in enumerate(writer.files[path].text, 1)
        ]
        for path in paths
    }
