"""The runs that one mutant gets: itself, its twin, a repeat of any red, and a control."""

from collections.abc import Iterable

from msgspec.structs import replace

from redproof.execute.steadiness import Steadiness
from redproof.execute.trials import Run, Runner, Suite, Trial, stops_at_red
from redproof.model import GENERIC, Failure, Mutant
from redproof.model.evidence import Evidence, is_echoed

_GREEN_LISTED_FOR_GENERIC = 10


class Examiner:
    def __init__(self, suite: Suite, steadiness: Steadiness, *, full_matrix: bool, plain: bool) -> None:
        self._suite = suite
        self._full_matrix = full_matrix
        self._plain = plain
        self.steadiness = steadiness

    def examine(self, runner: Runner, mutant: Mutant, *, may_be_short: bool = False) -> Evidence:
        trial = Trial(
            mutant=mutant,
            edits=mutant.edits,
            plain=self._plain,
            may_be_short=may_be_short,
            stop_at_red=self.stops_at_red(mutant),
            disregarded=frozenset(self.steadiness.unsteady),
        )
        return self._evidence(runner, mutant, trial)

    def stops_at_red(self, mutant: Mutant) -> bool:
        return stops_at_red(mutant, full_matrix=self._full_matrix)

    def _evidence(self, runner: Runner, mutant: Mutant, trial: Trial) -> Evidence:
        first = runner.run(trial)
        self.steadiness.witness(first)
        trial = replace(trial, may_be_short=first.unconfirmed is not None)
        red = _outside(first.red, trial.disregarded)
        twin = Run()
        if red and mutant.twin:
            twin = runner.run(replace(trial, edits=mutant.twin, until=_names(red)))
            self.steadiness.witness(twin)
        if first.unconfirmed is not None and not (first.complete and twin.complete):
            return self._evidence(runner, mutant, replace(trial, may_be_short=False))
        will_repeat = first.repeated or first.unconfirmed is not None  # confirming it is a repeat
        if not will_repeat and (once := [each for each in red if not is_echoed(each, twin.red)]):
            again = runner.run(replace(trial, until=_names(once)))
            red = _outside(red, _names(once) - _names(again.red))

        # A test that passes on the twin needs no other control.
        suspects = (_names(red) - set(twin.passed)) | ({first.hung_test} if first.hang else set())
        if suspects and not (first.vouched and suspects.isdisjoint(self.steadiness.unfit)):
            control = runner.run(replace(trial, edits=(), stop_at_red=False, until=suspects))
            broken = _names(_outside(control.red, trial.disregarded))
            if broken or not control.complete:
                if control.unconfirmed is not None:  # they may need a test that was left out
                    return self._evidence(runner, mutant, replace(trial, may_be_short=False))
                if not trial.plain:  # the shortcut itself may be to blame
                    self.steadiness.unfit |= broken
                    return self._evidence(runner, mutant, replace(trial, plain=True))
                if not control.complete:
                    return Evidence(problem=f"the unchanged suite no longer finishes: {_cause(control)}")
                self.steadiness.unsteady |= broken
                return self._evidence(runner, mutant, replace(trial, disregarded=trial.disregarded | broken))

        doubtful = _outside(first.red, _names(red))
        newly_doubted = _names(doubtful) - trial.disregarded
        if trial.stop_at_red and newly_doubted and not red:  # a later test may be a true guard
            rest = self._evidence(
                runner, mutant, replace(trial, disregarded=trial.disregarded | newly_doubted)
            )
            return replace(rest, doubtful=doubtful + _outside(rest.doubtful, _names(doubtful)))

        tried = _names(twin.red).union(twin.passed)
        reaching = self._suite.reaching(mutant)
        return Evidence(
            reached=bool(reaching),
            red=red,
            doubtful=doubtful,
            green=self._green(mutant, first, reaching),
            twin_red=twin.red,
            twin_untried=() if twin.complete else tuple(sorted(_names(red) - tried)),
            hang=first.hang,
            problem=first.problem,
            unconfirmed=first.unconfirmed,
        )

    def _green(self, mutant: Mutant, run: Run, reaching: Iterable[str]) -> tuple[str, ...]:
        if run.complete and not run.red:  # some may have been spared, as the mutant cannot affect them
            green = tuple(reaching)
        else:
            passed = set(run.passed)
            green = tuple(test for test in reaching if test in passed)
        return green[:_GREEN_LISTED_FOR_GENERIC] if mutant.defect == GENERIC else green


def _cause(unfinished: Run) -> str:
    failures = (f"{each.test}: {each.exception}: {each.message}" for each in reversed(unfinished.red))
    return unfinished.hang or unfinished.problem or next(failures, "the tests broke off")


def _names(failures: Iterable[Failure]) -> frozenset[str]:
    return frozenset(failure.test for failure in failures)


def _outside(failures: Iterable[Failure], names: frozenset[str]) -> tuple[Failure, ...]:
    return tuple(failure for failure in failures if failure.test not in names)
