"""The demo's front page: two suites side by side, and the incident told from their runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from redproof.model import CHECK_PREFIX, DefectClass, Double, Failure, Judged, Record, Results
from redproof.model.errors import NothingJudgedError
from redproof.project.sources import decode
from redproof.report import diffs, folder, wording
from redproof.report.causes import blamed_doubles
from redproof.report.page.rendering import render_template

LINES_OF_A_GUARD = 14


class Step(Record, frozen=True):
    did: str
    saw: str


class Chapter(Record, frozen=True):
    mutant_id: str
    # What happened on the real queue with that mutant applied.
    harm: tuple[Step, ...]


# A line's number, its sign, and its text before, in and after the change.
Row = tuple[int | None, str, tuple[str, str, str]]


class _Telling(NamedTuple):
    defect: DefectClass
    lenient: Judged
    strict: Judged
    diff: list[list[Row]]
    mock: Double | None
    harm: tuple[Step, ...]
    red: Failure | None
    guard_source: list[Row]


def write_demo(out: Path, lenient: Results, strict: Results, story: Sequence[Chapter], sample: Path) -> Path:
    """`sample` is the folder that was audited. Results hold no tests' source, so it is read from there."""
    page = render_template(
        "demo.html",
        suites={"lenient": lenient, "strict": strict},
        classes=wording.classes_of(strict),
        by_class={"lenient": wording.by_class(lenient), "strict": wording.by_class(strict)},
        chapters=[_tell(chapter, lenient, strict, sample) for chapter in story],
    )
    folder.write_files(out, {folder.PAGE: lambda: page})
    return out / folder.PAGE


def _tell(chapter: Chapter, lenient: Results, strict: Results, sample: Path) -> _Telling:
    before, after = _judged(chapter.mutant_id, lenient), _judged(chapter.mutant_id, strict)
    files = diffs.index(strict.sources)
    reds = [failure for failure in after.red if failure.test in after.guards]
    red = min(reds, key=lambda failure: failure.test.startswith(CHECK_PREFIX), default=None)
    return _Telling(
        defect=wording.classes_of(strict)[after.defect],
        lenient=before,
        strict=after,
        diff=[_diff_rows(hunk, files[hunk.path]) for hunk in diffs.hunks(after.edits, files)],
        mock=blamed_doubles([before], lenient).get(before.id),
        harm=chapter.harm,
        red=red,
        guard_source=_test_rows(sample / red.path, red.line) if red and red.path and red.line else [],
    )


def _judged(mutant_id: str, results: Results) -> Judged:
    for mutant in results.mutants:
        if mutant.id == mutant_id:
            return mutant
    raise NothingJudgedError(f"the demo's story is about the mutant {mutant_id}, which was not judged")


def _diff_rows(hunk: diffs.Hunk, lines: diffs.Lines) -> list[Row]:
    rows = diffs.rows(hunk, lines, context=2)
    margins = diffs.margins([text for _, sign, text in rows if sign == "-"], hunk.added)

    def split(sign: str, text: str) -> tuple[str, str, str]:
        start, end = margins if margins and sign != " " else (len(text), 0)
        return text[:start], text[start : len(text) - end], text[len(text) - end :]

    return [(number, sign, split(sign, text)) for number, sign, text in rows]


def _test_rows(file: Path, failing: int) -> list[Row]:
    """From the test's first line, the last one that is not indented, to the end of the failing statement."""
    lines = diffs.Lines(decode(file.name, file.read_bytes()))
    numbers = range(max(failing - LINES_OF_A_GUARD, 1), min(failing, len(lines.text)) + 1)
    first = max((number for number in numbers if lines.text[number - 1][:1].strip()), default=numbers.start)
    last = failing + lines.text[failing - 1].endswith(":")
    shown = enumerate(lines.text[first - 1 : last], first)
    return [(number, ">" if number == failing else " ", (text, "", "")) for number, text in shown]
