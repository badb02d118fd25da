"""The runs of one attempt: the mutant, its twin, a repeat of any red, and a control."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse

from msgspec.structs import replace

from redproof.execute.batches import Claim, Confirmation
from redproof.execute.flakiness import Flakiness
from redproof.execute.guesses import Guesses
from redproof.execute.plan import Attempt, Extent, Plan, Rung
from redproof.execute.screening import screen
from redproof.execute.suite import Run, Runner, Trial
from redproof.model import GENERIC, Failure, Mutant
from redproof.model.evidence import Evidence, is_echoed

_GREEN_LISTED_FOR_GENERIC = 10
_LEAST_BUDGET = 0.02


class Examiner:
    def __init__(self, flakiness: Flakiness, guesses: Guesses, patience: float | None) -> None:
        """`patience` is how long a defect's run looks for more guards. None names every red test."""
        self._flakiness = flakiness
        self._guesses = guesses
        self._patience = patience

    def needs_one_red(self, mutant: Mutant) -> bool:
        return mutant.defect == GENERIC and self._patience is not None

    def screen(
        self, runner: Runner, plans: Mapping[Mutant, Plan], order: Sequence[str]
    ) -> dict[Mutant, Evidence]:
        """Stands for the short attempt of some of them."""
        found = screen(runner, {mutant: plan.attempts[0] for mutant, plan in plans.items()}, order)
        return {
            mutant: Evidence(
                reached=bool(reaching := plans[mutant].reaching),
                red=red,
                green=listed_green(mutant, tuple(filterfalse(_names(red).__contains__, reaching))),
            )
            for mutant, red in found.items()
            if _names(red).isdisjoint(self._flakiness.flaky)
        }

    def examine(
        self, runner: Runner, mutant: Mutant, plan: Plan, attempts: Sequence[Attempt]
    ) -> Evidence | None:
        """The evidence of the first attempt that gives any."""
        for attempt in attempts:
            is_guess = attempt.extent is Extent.GUESS
            if is_guess and self._patience is None:
                continue
            is_hurried = is_guess or self.needs_one_red(mutant)
            trial = Trial(
                rung=attempt.rung,
                mutants=(mutant,),
                edits=mutant.edits,
                tests=self._guesses.ordered(mutant, attempt) if is_hurried else attempt.tests,
                patience=0 if self.needs_one_red(mutant) else self._patience,
                budget=attempt.seconds + _LEAST_BUDGET if is_guess else None,
                disregarded=frozenset(self._flakiness.flaky),
            )
            evidence = self._try(runner, trial, plan, attempt)
            if is_guess and evidence and not (evidence.unechoed or evidence.hang or evidence.problem):
                continue
            if evidence and self._may_have_stopped_short(evidence):
                doubted = evidence.doubtful
                trial = replace(trial, patience=None, disregarded=trial.disregarded | _names(doubted))
                evidence = self._try(runner, trial, plan, attempt)
                evidence = evidence and replace(
                    evidence, doubtful=doubted + _outside(evidence.doubtful, doubted)
                )
            if evidence:
                self._guesses.learn(mutant, evidence)
                return evidence
        return None

    def doubted_by(self, runner: Runner, confirmation: Confirmation) -> tuple[Claim, ...]:
        return confirmation.doubted(self._run(runner, confirmation.trial), self._flakiness.flaky)

    def _may_have_stopped_short(self, evidence: Evidence) -> bool:
        """It stopped at a red that proved to be no guard, and a later test may be one."""
        return evidence.stopped_early and not (evidence.unechoed or evidence.problem)

    def _try(self, runner: Runner, trial: Trial, plan: Plan, attempt: Attempt) -> Evidence | None:
        """None where the next attempt must decide."""
        (mutant,), is_whole, is_last = trial.mutants, trial.tests is None, trial.rung is Rung.REFERENCE
        first = self._run(runner, trial)
        if first.refused:  # the unchanged tests may use it too, when they are run like this
            self._run(runner, replace(trial, edits=()))
            first = self._run(runner, trial)
        red = tuple(each for each in first.red if each.test not in trial.disregarded)
        if first.declined or (first.problem and not is_last):
            return None
        if first.refused:
            return Evidence(reached=True, problem=f"it {_refused(first)}")
        if not (red or first.hang) and (attempt.extent is Extent.GUESS or not (is_whole or first.complete)):
            return None
        if first.hang and not (is_whole or self.needs_one_red(mutant)):
            return None

        recheck = _recheck(trial, _names(red) | ({first.hung_test} if first.hang else set()))
        twin = self._run(runner, replace(recheck, edits=mutant.twin)) if red and mutant.twin else Run()
        if twin.declined or (not is_whole and not twin.complete):
            return None
        lasting = self._lasting(runner, recheck, red, twin.red + (first.again or ()))
        if lasting is None or (lasting != red and not is_whole):
            return None

        # A test that passes on the twin needs no other control.
        suspects = (_names(lasting) - set(twin.passed)) | ({first.hung_test} if first.hang else set())
        if suspects and not first.isolated and first.unchanged != ():
            control = self._run(runner, replace(recheck, edits=(), until=suspects))
            broken = tuple(each for each in control.red if each.test not in trial.disregarded)
            if (broken or not control.complete) and not (is_last and is_whole):
                return None  # they may need a test that was left out, or the shortcut is to blame
            if not control.complete:
                return Evidence(problem=f"the unchanged suite no longer finishes: {_cause(control)}")
            self._flakiness.flaky |= _names(broken)
            lasting = _outside(lasting, broken)

        if twin.refused:
            return Evidence(reached=True, problem=f"its twin {_refused(twin)}")
        untried = _names(lasting) - _names(twin.red).union(twin.passed)
        return Evidence(
            reached=bool(plan.reaching),
            red=lasting,
            doubtful=_outside(first.red, lasting),
            green=_green(mutant, first, plan.reaching),
            twin_red=twin.red,
            twin_untried=() if twin.complete else tuple(sorted(untried)),
            hang=first.hang,
            problem=first.problem,
            stopped_early=first.stopped_early,
        )

    def _lasting(
        self, runner: Runner, recheck: Trial, red: tuple[Failure, ...], seen_again: tuple[Failure, ...]
    ) -> tuple[Failure, ...] | None:
        """The failures that happen a second time, be it on the twin. None if the rung cannot tell."""
        if not (once := [each for each in red if not is_echoed(each, seen_again)]):
            return red
        if (again := self._run(runner, replace(recheck, until=_names(once)))).declined:
            return None
        passing = _outside(once, again.red)
        self._flakiness.is_in_doubt |= bool(passing) and recheck.tests is None
        return _outside(red, passing)

    def _run(self, runner: Runner, trial: Trial) -> Run:
        run = runner.run(trial)
        self._flakiness.witness(run)
        return run


def _recheck(trial: Trial, tests: frozenset[str]) -> Trial:
    """Runs these tests again: in their place in the whole suite, or else with no other."""
    if trial.tests is not None and tests.issubset(trial.tests):
        trial = replace(trial, tests=tuple(test for test in trial.tests if test in tests))
    return replace(trial, until=tests, patience=None, budget=None)


def _green(mutant: Mutant, run: Run, reaching: tuple[str, ...]) -> tuple[str, ...]:
    if run.red or not run.complete:
        passed = set(run.passed)
        reaching = tuple(test for test in reaching if test in passed)
    return listed_green(mutant, reaching)


def listed_green(mutant: Mutant, tests: tuple[str, ...]) -> tuple[str, ...]:
    return tests[:_GREEN_LISTED_FOR_GENERIC] if mutant.defect == GENERIC else tests


def _refused(run: Run) -> str:
    return f"was kept from using {run.refused}"


def _cause(unfinished: Run) -> str:
    failures = (f"{each.test}: {each.exception}: {each.message}" for each in reversed(unfinished.red))
    return unfinished.hang or unfinished.problem or next(failures, "the tests broke off")


def _names(failures: Iterable[Failure]) -> frozenset[str]:
    return frozenset(failure.test for failure in failures)


def _outside(failures: Iterable[Failure], others: Iterable[Failure]) -> tuple[Failure, ...]:
    names = _names(others)
    return tuple(failure for failure in failures if failure.test not in names)
