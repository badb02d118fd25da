"""The first screen: defect classes against the guards that tell the most."""

import itertools
import re
from typing import NamedTuple

from redproof.model import CHECK_PREFIX, GENERIC, Results, Verdict
from redproof.report.page.guards import GuardRecord
from redproof.report.text import clipped

MOST_COLUMNS = 24


class Cell(NamedTuple):
    """The best that one test does about one class, and on how many mutants."""

    verdict: Verdict
    mutants: int


class Column(NamedTuple):
    name: str
    label: str
    cells: dict[str, Cell]


class Matrix(NamedTuple):
    # Neighbouring columns under the name of their file.
    files: list[tuple[str, list[Column]]]
    left_out: int

    @property
    def column_width(self) -> int:
        """In pixels: few columns spread out, and many close up."""
        return min(660 // max(sum(len(columns) for _, columns in self.files), 1), 72)


def build(records: list[GuardRecord], results: Results) -> Matrix:
    ranked = sorted(records, key=_worth, reverse=True)
    # No class with a guard may look as if it had none, and a check that never fires must show.
    wanted = [record for record in records if record.is_check]
    wanted += [best for defect in results.classes for best in _best_guard(ranked, defect.name)]
    needed = {record.name for record in wanted}
    names = list(dict.fromkeys(record.name for record in wanted + ranked))
    chosen = set(names[: max(MOST_COLUMNS, len(needed))])
    shown = sorted(
        (record for record in records if record.name in chosen), key=lambda record: record.is_check
    )
    files = [(file, [*map(_column, group)]) for file, group in itertools.groupby(shown, key=_file)]
    return Matrix(files, len(records) - len(shown))


def _worth(record: GuardRecord) -> tuple[int, ...]:
    named = record.catches.total() - record.catches[GENERIC]
    return (
        len(record.only_guard_of),
        named,
        record.pins.total(),
        record.passes.total(),
        record.catches.total(),
    )


def _best_guard(ranked: list[GuardRecord], defect: str) -> list[GuardRecord]:
    tests = (record for record in ranked if record.catches[defect] and not record.is_check)
    return list(itertools.islice(tests, 1))


def _file(record: GuardRecord) -> str:
    return "checks" if record.is_check else record.name.partition("::")[0].rpartition("/")[2]


def _column(record: GuardRecord) -> Column:
    weakest_first = {
        Verdict.MISSED: record.passes,
        Verdict.PINNED: record.pins,
        Verdict.CAUGHT: record.catches,
    }
    cells = {
        defect: Cell(verdict, count)
        for verdict, counts in weakest_first.items()
        for defect, count in counts.items()
    }
    return Column(record.name, clipped(_label(record.name), 42), cells)


def _label(name: str) -> str:
    if name.startswith(CHECK_PREFIX):
        return name
    function, bracket, parameters = name.partition("[")
    title = function.rpartition("::")[2]
    words = re.sub(r"^test_?", "", title).replace("_", " ") if ".py::" in function else title
    return (words or title) + bracket + parameters
