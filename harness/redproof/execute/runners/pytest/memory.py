"""Evidence from earlier runs, kept for as long as nothing that it rests on has changed.

It rests on the circumstances of the run, on all that runs at import, on the tests that were chosen for the
mutant, and on each function that was called with the mutant in place.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from redproof.execute.cache import fingerprints as caching
from redproof.execute.cache.fingerprints import digest
from redproof.execute.runners.pytest.knowledge import Knowledge
from redproof.execute.runners.pytest.ledger import Entry, Function, Header, Ledger
from redproof.execute.runners.pytest.survey import tests_in
from redproof.execute.runners.pytest.trail import Trail
from redproof.execute.runners.pytest.units import names_a_test
from redproof.execute.runners.pytest.usage import Usage
from redproof.execute.trials import stops_at_red
from redproof.model import Edit, Mutant
from redproof.model.evidence import Evidence
from redproof.project import Project


class PytestMemory:
    def __init__(
        self,
        file: Path,
        project: Project,
        known: Knowledge,
        inputs: Iterable[str],
        options: tuple[object, ...],
        *,
        full_matrix: bool,
    ) -> None:
        usage = self._usage = known.usage
        self._planner, self._trails, self._full_matrix = known.planner, known.trails, full_matrix
        self._trails.is_on = True
        self._everything = digest(project.digests)
        self._functions = _functions(usage)
        self._bits = {each.key: 1 << place for place, each in enumerate(self._functions)}
        digests = {each.key: each.digest for each in self._functions}
        names = ["", *usage.survey.names]
        self._steps = [
            digest(name, sorted(digests[key] for key in calls))
            for name, calls in zip(names, usage.calls, strict=True)
        ]
        self._places = {name: place for place, name in enumerate(names)}
        self._digest_of_steps = cache(
            lambda steps: digest(self._steps[0], [self._steps[at + 1] for at in tests_in(steps)])
        )
        basis = _basis(project, usage, digest(options, full_matrix))
        self._ledger = Ledger(file, Header(basis, caching.stamps(inputs), self._functions))

    def recall(self, mutant: Mutant) -> Evidence | None:
        entry = self._ledger.entries.pop(mutant.id, None)
        if entry and entry.context == self._context(mutant, entry.evidence, entry.ran_all, entry.called):
            return entry.evidence
        return None

    def remember(self, mutant: Mutant, evidence: Evidence) -> None:
        trail = self._trails.take(mutant)
        ran_all = bool(trail.steps & ~self._chosen_steps(mutant))
        called = self._called(trail)
        # What is in doubt is never recalled, and voids any earlier entry.
        context = (
            "" if evidence.doubtful or evidence.problem else self._context(mutant, evidence, ran_all, called)
        )
        self._ledger.add(Entry(mutant.id, context, ran_all, called, evidence))

    def close(self) -> None:
        self._ledger.close()

    def _chosen_steps(self, mutant: Mutant) -> int:
        affected = self._planner.affected(mutant)
        return affected | self._usage.survey.carriers & (1 << affected.bit_length()) - 1

    def _context(self, mutant: Mutant, evidence: Evidence, ran_all: bool, called: str | None) -> str:
        survey, chosen = self._usage.survey, self._chosen_steps(mutant)
        leaks = self._planner.affected(mutant) & survey.carriers
        steps = survey.everything if ran_all or leaks else chosen
        # A trace is noticed only where there is a test to spare after it.
        watched = chosen & (survey.everything & ~chosen) >> 1
        if stops_at_red(mutant, full_matrix=self._full_matrix) and evidence.red:
            steps &= (2 << self._places.get(evidence.red[-1].test, len(self._steps))) - 1
            watched &= (1 << steps.bit_length() >> 1) - 1
        identity = [list(map(self._identity, edits)) for edits in (mutant.edits, mutant.twin)]
        tests = self._digest_of_steps(steps), self._digest_of_steps(watched)
        return digest(identity, tests, self._everything if called is None else "")

    def _identity(self, edit: Edit) -> object:
        unit = self._usage.holder(edit)
        if not unit:
            return edit, self._everything
        start = self._usage.maps[edit.path].start_of(unit.first)
        return unit.key, unit.text, edit.start - start, edit.end - start, edit.text

    def _called(self, trail: Trail) -> str | None:
        usage = self._usage
        if trail.is_lost or not all(path in usage.files or usage.is_data(path) for path in trail.files):
            return None
        units = (
            unit
            for path, lines in trail.lines.items()
            if path in usage.files
            for unit in (usage.files[path].all if path in trail.shifted else map(usage.files[path].at, lines))
        )
        return f"{sum({self._bits.get(unit.key, 0) for unit in units if unit}):x}"


def _functions(usage: Usage) -> list[Function]:
    """A test module's imports and definitions are left out of the basis, so its functions answer for them."""
    functions = []
    for path, file in usage.files.items():
        quiet = [unit.head for unit in file.all if unit.is_quiet and not names_a_test(unit.key)]
        beside = digest(quiet) if usage.is_test_module(path) else ""
        functions += [
            Function(unit.key, digest(unit.key, unit.text, beside), unit.first, unit.last)
            for unit in file.all
            if unit.body
        ]
    return functions


def _basis(project: Project, usage: Usage, options: str) -> str:
    at_import = [
        (path, unit.head)
        for path, file in usage.files.items()
        for unit in file.all
        if not (unit.is_quiet and usage.is_test_module(path))
    ]
    data = [(path, content) for path, content in project.digests.items() if usage.is_data(path)]
    return digest(caching.circumstances(project), options, at_import, data)
