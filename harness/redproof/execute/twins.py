"""Runs of a few red tests that come after all others, to tell a guard from a test of spelling."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from redproof.execute.plan import Rung
from redproof.execute.suite import Run, Runner, Trial
from redproof.model import Edit, Failure, Mutant
from redproof.model.evidence import Evidence, is_echoed


class LateTwins:
    def __init__(self, pristine: Path, rung: Rung) -> None:
        """Their edits may be in code that runs at import, or in a test, so `rung` is no warm one."""
        self._pristine = pristine
        self._rung = rung
        self._passes_alone: dict[tuple[str, ...], bool] = {}

    def tried(self, runner: Runner, mutant: Mutant, evidence: Evidence) -> Evidence | None:
        """Adds the twin to evidence that lacks it. None where only the whole suite can tell."""
        tests = _names(evidence.red)
        twin = self._run(runner, mutant, mutant.twin, tests)
        red = tuple(each for each in twin.red if each.test in tests)
        is_clear = all(each.test in twin.passed or is_echoed(each, red) for each in evidence.red)
        if not is_clear or twin.refused or (red and not self._can_pass_alone(runner, mutant, _names(red))):
            return None
        evidence = replace(evidence, twin_red=red)
        return evidence if evidence.unechoed or not evidence.stopped_early else None

    def may_hide_a_guard(self, mutant: Mutant, evidence: Evidence) -> bool:
        return not evidence.unechoed and bool(self._respelt(mutant, evidence.red, ""))

    def with_tests_respelt(self, runner: Runner, mutant: Mutant, evidence: Evidence) -> Evidence:
        """Had the test been written to match the mutant, would it still be red?

        The twin, with the test written to match that, shows that nothing else is wrong with the new test.
        """
        assert mutant.respelling
        red = evidence.red
        edits = (*mutant.edits, *self._respelt(mutant, red, mutant.respelling.mutant))
        matched = self._run(runner, mutant, edits, _names(red))
        if not (red := tuple(each for each in red if is_echoed(each, matched.red))):
            return evidence
        edits = (*mutant.twin, *self._respelt(mutant, red, mutant.respelling.twin))
        guards = set(_names(red)).intersection(self._run(runner, mutant, edits, _names(red)).passed)
        return replace(
            evidence, twin_red=tuple(each for each in evidence.twin_red if each.test not in guards)
        )

    def _respelt(self, mutant: Mutant, red: Sequence[Failure], spelling: str) -> list[Edit]:
        if not mutant.respelling or not mutant.respelling.unchanged.isascii():
            return []
        old = mutant.respelling.unchanged
        # Not within a longer word.
        sought = re.compile(rb"(?<![A-Za-z])" * old[0].isalpha() + re.escape(old.encode()))
        paths = sorted({each.path for each in red if each.path} - {edit.path for edit in mutant.edits})
        texts = {
            path: (self._pristine / path).read_bytes() for path in paths if (self._pristine / path).is_file()
        }
        return [
            Edit(path, *found.span(), spelling)
            for path, text in texts.items()
            for found in sought.finditer(text)
        ]

    def _can_pass_alone(self, runner: Runner, mutant: Mutant, tests: tuple[str, ...]) -> bool:
        if tests not in self._passes_alone:
            control = self._run(runner, mutant, (), tests)
            self._passes_alone[tests] = control.complete and not control.red
        return self._passes_alone[tests]

    def _run(self, runner: Runner, mutant: Mutant, edits: Sequence[Edit], tests: tuple[str, ...]) -> Run:
        whose = replace(mutant, edits=(*mutant.edits, *edits))
        trial = Trial(mutants=(whose,), edits=tuple(edits), tests=tests, until=frozenset(tests))
        runs = (runner.run(replace(trial, rung=rung)) for rung in Rung if rung >= self._rung)
        return next(run for run in runs if not run.declined)


def _names(failures: Sequence[Failure]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(failure.test for failure in failures))
