"""Makes each mutant's plan from its impact."""

import re
from collections import Counter
from functools import cache
from pathlib import PurePosixPath

from redproof.execute.plan import Attempt, Extent, Plan, Rung
from redproof.execute.runners.pytest.impact import Impact, Impacts
from redproof.execute.runners.pytest.survey import Survey
from redproof.model import Mutant

# A short run must be confirmed later, so it pays only in a suite that takes this long.
LEAST_SECONDS_FOR_SHORT_RUNS = 0.2
# The most of the suite's time that it may take. Generic mutants are many, and batch badly.
_SHORT_SHARE, GENERIC_SHARE = 0.25, 0.125
# A defect's short run may always take this long, since its guards are to be named.
_SHORT_SECONDS = 5
# The share that a guess may take: a generic mutant's in a warm fork, and any other.
_GUESS_SHARE, _WILD_GUESS_SHARE = 0.15, 0.03
_WORD = re.compile(r"[A-Za-z_]\w+")


class Planner:
    def __init__(self, survey: Survey, impacts: Impacts, seconds: list[float]) -> None:
        """`seconds` is the usual time of each test in a warm run."""
        self._survey = survey
        self._impacts = impacts
        self._seconds = seconds
        warm = sum(seconds)
        cold = sum(step.seconds for step in survey.steps)
        self._ladder = (
            Attempt(Rung.WARM, seconds=warm),
            *(Attempt(each, seconds=cold) for each in list(Rung)[1:]),
        )
        # Mutants of one line have the same tests, and can share these.
        self._names = cache(lambda steps: tuple(survey.names[each] for each in survey.tests_in(steps)))
        self._name_set = cache(lambda steps: frozenset(self._names(steps)))
        self._time = cache(lambda steps: sum(seconds[each] for each in survey.tests_in(steps)))
        self._by_likelihood = cache(self._likeliest_first)

    def plan(self, mutant: Mutant, *, needs_one_red: bool) -> Plan:
        survey, impact = self._survey, self._impacts.of(mutant)
        reaching = self._names(survey.all_tests if impact.running & 1 else impact.running)
        if not (steps := impact.acting | impact.reading):
            return Plan(reaching=reaching, attempts=())
        ladder = self._ladder[1:] if impact.needs_import else self._ladder
        partial = self._partial_attempt(mutant, impact, ladder[0], needs_one_red=needs_one_red)
        return Plan(
            reaching=reaching,
            attempts=(partial, *ladder) if partial else ladder,
            acting=self._name_set(impact.acting),
            rank=(mutant.path, 0) if impact.needs_import else ("", (steps & -steps).bit_length()),
        )

    def _partial_attempt(
        self, mutant: Mutant, impact: Impact, whole: Attempt, *, needs_one_red: bool
    ) -> Attempt | None:
        steps = impact.acting | impact.reading
        tests, seconds = self._names(steps), self._time(steps)
        suite_seconds = self._ladder[0].seconds
        is_slow = whole.rung is Rung.WARM and suite_seconds >= LEAST_SECONDS_FOR_SHORT_RUNS
        most = (
            GENERIC_SHARE * suite_seconds
            if needs_one_red
            else max(_SHORT_SHARE * suite_seconds, _SHORT_SECONDS)
        )
        is_only_read = whole.rung is Rung.WARM and not impact.acting
        if is_only_read or (is_slow and self._time(impact.acting) <= most):
            return Attempt(Rung.WARM, Extent.SHORT, tests, seconds)
        if not (needs_one_red or is_slow):
            return None
        likely = steps & self._survey.all_tests or self._users_of(mutant)
        tests = self._by_likelihood(
            likely, mutant.function.rpartition(".")[2], PurePosixPath(mutant.path).stem
        )
        tests += self._names(self._survey.all_tests & ~likely) if steps & 1 else ()
        share = _GUESS_SHARE if needs_one_red and whole.rung is Rung.WARM else _WILD_GUESS_SHARE
        return Attempt(whole.rung, Extent.GUESS, tests, share * suite_seconds)

    def _users_of(self, mutant: Mutant) -> int:
        """For code that runs at import: the tests of the function that it heads, or of lines that name it."""
        source, survey = self._impacts.maps.get(mutant.path), self._survey
        if not source:
            return 0
        functions = source.outline.functions
        users = [(each.first, each.last) for each in functions if each.head <= mutant.line < each.first]
        start = max(
            (first for first, _ in source.outline.statements if first <= mutant.line), default=mutant.line
        )
        if not users and (name := _WORD.search(source.text_of(start))):
            lines = (line for each in functions for line in range(each.first, each.last + 1))
            users = [(line, line) for line in lines if name[0] in source.text_of(line)]
        steps = 0
        for lines_of_user in users:
            steps |= survey.running(mutant.path, *lines_of_user)
        return (steps & survey.all_tests) or (
            survey.running(mutant.path, 1, source.line_count) & survey.all_tests
        )

    def _likeliest_first(self, steps: int, *words: str) -> tuple[str, ...]:
        """Tests that are named for these words, and one case of each test before the second of any."""
        cases: Counter[str] = Counter()

        def unlikelihood(test: str) -> tuple[int, ...]:
            cases[stem := test.partition("[")[0].lower()] += 1
            return *(word.strip("_").lower() not in stem for word in words), cases[stem]

        return tuple(sorted(self._names(steps), key=unlikelihood))
