"""Groups gaps by what lets them through, and ranks the groups: what to fix first."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Set
from typing import NamedTuple

from redproof.model import CHECK_PREFIX, GENERIC, REPLAY, Double, Judged, Results, Verdict
from redproof.report.text import counted
from redproof.report.wording import classes_of, place
from redproof.verdicts.gaps import is_gap
from redproof.verdicts.gate import Decision

_QUEUE_WORDS = re.compile(
    r"queue|job|task|bull|redis|broker|pool|delay|apply_async|\badd(Bulk)?\b", re.IGNORECASE
)
_UNSETTLED = {
    Verdict.TIMEOUT: ("The tests hang", "Give the waiting test a limit, so that it fails instead."),
    Verdict.FLAKY: ("The red does not repeat", "Make the test independent of time, order and other workers."),
    Verdict.ERROR: ("These could not be judged", "Remove the reason that each one gives, then rerun it."),
}


class Cause(NamedTuple):
    """Names from the project stand between backticks in `title`."""

    title: str
    advice: str
    # Where the mock was made, when a mock is the cause.
    made_at: str = ""


class Row(NamedTuple):
    first: Judged
    gaps: int
    files: int

    @property
    def summary(self) -> str:
        if self.gaps == 1:
            return self.first.summary
        if self.first.invented:
            where = f"{self.gaps:,} enqueues in {counted(self.files, 'file')}"
            return f"A new handler around any of {where} could hide its failure"
        return f"{self.first.summary}, and {self.gaps - 1:,} more of this class in the file"


class Group(NamedTuple):
    cause: Cause
    gaps: list[Judged]
    # How many of them fail the gate. These come first.
    failing: int
    # The ids of the run's gaps that gate, accepted or not.
    gated: Set[str]

    @property
    def rows(self) -> list[Row]:
        """Advisory gaps that come by the dozen share one."""
        together: dict[object, list[Judged]] = {}
        for gap in self.gaps:
            together.setdefault(gap.id if gap.id in self.gated else _fold(gap), []).append(gap)
        return [Row(own[0], len(own), len({gap.path for gap in own})) for own in together.values()]

    @property
    def size(self) -> str:
        return counted(len(self.gaps), "gap") + (
            f", {self.failing:,} failing the gate" if self.failing else ""
        )


def ranked_groups(results: Results, decision: Decision) -> list[Group]:
    failing = {gap.id for gap in decision.new_gaps}
    gated = failing | {gap.id for gap in decision.accepted_gaps}
    gaps = sorted(
        filter(is_gap, results.mutants), key=lambda gap: (gap.id not in failing, gap.id not in gated)
    )
    blamed = blamed_doubles(gaps, results)
    remedies = {name: defect.remedy for name, defect in classes_of(results).items()}
    members: dict[Cause, list[Judged]] = {}
    for gap in gaps:
        members.setdefault(_cause(gap, blamed.get(gap.id), remedies[gap.defect]), []).append(gap)

    def urgency(group: Group) -> tuple[int, ...]:
        named = sum(gap.defect != GENERIC for gap in group.gaps)
        return group.failing, sum(gap.id in gated for gap in group.gaps), named, len(group.gaps)

    groups = [
        Group(cause, own, sum(gap.id in failing for gap in own), gated) for cause, own in members.items()
    ]
    return sorted(groups, key=urgency, reverse=True)


def _fold(gap: Judged) -> object:
    if gap.invented and gap.verdict not in _UNSETTLED:
        return gap.defect
    return (gap.defect, gap.path) if gap.verdict == Verdict.UNREACHED and gap.defect != GENERIC else gap.id


def _cause(gap: Judged, double: Double | None, remedy: str) -> Cause:
    if gap.verdict in _UNSETTLED:
        return Cause(*_UNSETTLED[gap.verdict])
    if gap.defect == GENERIC:
        where = f"`{gap.function}` in `{gap.path}`" if gap.function else f"the top level of `{gap.path}`"
        if gap.verdict == Verdict.UNREACHED:
            return Cause(f"No test runs these lines of {where}", "Add a test that reaches them.")
        return Cause(f"Small changes to {where} go unnoticed", "Assert on what these lines return or do.")
    if gap.verdict == Verdict.UNREACHED:
        advice = "Add a test that reaches each of these lines, failure paths included."
        return Cause("No test runs this code", advice)
    if gap.defect == REPLAY:
        return Cause("Tests stay green when a fix is undone", remedy)
    if double:
        advice = "Use the real part, or make the mock refuse, fail and remember as the real part does."
        return Cause(f"The tests of this code rely on the mock `{double.name}`", advice, place(double))
    if gap.verdict == Verdict.PINNED:
        return Cause(f"Tests notice any change, but not `{gap.defect}` itself", remedy)
    return Cause(f"Tests run the code, but none provokes `{gap.defect}`", remedy)


def blamed_doubles(gaps: list[Judged], results: Results) -> dict[str, Double]:
    """For each gap, a mock that all of its tests called. One test that does without it clears the mock."""
    whole = _whole_mocks(dict.fromkeys(double for test in results.tests for double in test.doubles))
    called = {test.name: {whole[double] for double in test.doubles} for test in results.tests}
    suspects: dict[str, set[Double]] = {}
    for gap in gaps:
        ran = (*gap.green, *(failure.test for failure in gap.red))
        tests = [called.get(name, set()) for name in ran if not name.startswith(CHECK_PREFIX)]
        if tests and gap.defect != GENERIC:
            suspects[gap.id] = set.intersection(*tests)
    reach = Counter(double for doubles in suspects.values() for double in doubles)

    def likelihood(double: Double) -> tuple[bool, int, str, str]:
        return bool(_QUEUE_WORDS.search(double.name)), reach[double], double.name, double.path or ""

    return {name: max(doubles, key=likelihood) for name, doubles in suspects.items() if doubles}


def _whole_mocks(doubles: Collection[Double]) -> dict[Double, Double]:
    """The methods of one mock are one cause. So is a mock that each test of a file makes for itself."""
    made_together: dict[tuple[str | None, int | None], list[list[str]]] = {}
    for double in doubles:
        made_together.setdefault((double.path, double.line), []).append(double.name.split("."))
    owners = {at: _shared_name(names) for at, names in made_together.items() if at[1]}
    first: dict[tuple[str, str | None], Double] = {}
    whole = {}
    for double in doubles:
        name = owners.get((double.path, double.line)) or double.name
        whole[double] = first.setdefault(
            (name, double.path), Double(name=name, path=double.path, line=double.line)
        )
    return whole


def _shared_name(names: list[list[str]]) -> str:
    """Empty for a mock that has no name of its own, whose methods' names say more."""
    agreed = itertools.takewhile(lambda parts: len(set(parts)) == 1, zip(*names, strict=False))
    shared = ".".join(parts[0] for parts in agreed)
    return "" if shared == "mock" else shared
