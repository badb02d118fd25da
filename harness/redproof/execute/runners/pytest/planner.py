"""Makes each mutant's plan from its impact."""

import re
from collections import Counter
from functools import cache

from redproof.execute.plan import Attempt, Extent, Plan, Rung
from redproof.execute.runners.pytest.impact import Impact, Impacts
from redproof.execute.runners.pytest.survey import Survey
from redproof.model import Mutant

# A short run must be confirmed later, so it pays only in a suite that takes this long, and where it has
# at most this share of the tests. A generic mutant's is held to more: they are many, and batch badly.
SHORT_RUN_PAYS = {False: (1.0, 0.5), True: (0.2, 0.125)}
# The share of the suite's time that a guess may take.
_GUESS_SHARE = 0.25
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
        if not (impact.acting or self._survey.opaque or steps & 1):
            return Attempt(whole.rung, Extent.READERS, tests, seconds)
        least, share = SHORT_RUN_PAYS[needs_one_red]
        if (
            whole.rung is Rung.WARM
            and whole.seconds >= least
            and self._time(impact.acting) <= share * whole.seconds
        ):
            return Attempt(Rung.WARM, Extent.SHORT, tests, seconds)
        if not needs_one_red:
            return None
        function = mutant.function.rpartition(".")[2].strip("_").lower()
        likely = steps & self._survey.all_tests
        if steps & 1:
            tests = self._by_likelihood(likely or self._users_of(mutant), function)
            tests += self._names(self._survey.all_tests & ~(likely or self._users_of(mutant)))
        else:
            tests = self._by_likelihood(likely, function)
        return Attempt(whole.rung, Extent.GUESS, tests, _GUESS_SHARE * self._ladder[0].seconds)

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

    def _likeliest_first(self, steps: int, function: str) -> tuple[str, ...]:
        """Tests that are named for the function, and one case of each test before the second of any."""
        cases: Counter[str] = Counter()

        def unlikelihood(test: str) -> tuple[bool, int]:
            cases[stem := test.partition("[")[0]] += 1
            return function not in stem.lower(), cases[stem]

        return tuple(sorted(self._names(steps), key=unlikelihood))
