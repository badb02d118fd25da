"""Short runs that share their process, where no checkpoint can hold the suite's costly fixtures.

All mutants are tried in one process. One that stays green is confirmed later, as after any short run.
A red may be another mutant's doing, so it must repeat in a process that only its own twin has used.
"""

from collections.abc import Mapping, Sequence
from itertools import chain

from redproof.execute.plan import Attempt, Rung
from redproof.execute.suite import Aside, Runner, Trial
from redproof.model import Failure, Mutant
from redproof.model.evidence import is_echoed

# A mutant is screened if its tests take no more than this many times their set-up.
TESTS_PER_SET_UP = 1


def screen(
    runner: Runner, attempts: Mapping[Mutant, Attempt], order: Sequence[str]
) -> dict[Mutant, tuple[Failure, ...]]:
    """The guards of each mutant that is plainly caught or plainly green. `order` has the suite's tests."""
    asides = {
        mutant: [Aside(f"{mutant.id} {test}", test, mutant.edits) for test in attempt.tests or ()]
        for mutant, attempt in attempts.items()
    }
    most = TESTS_PER_SET_UP * runner.set_up_seconds(_tests_of([*chain(*asides.values())], order))
    asides = {mutant: own for mutant, own in asides.items() if attempts[mutant].seconds < most}
    seen = _run(runner, [*chain(*asides.values())], order)
    found = {}
    for mutant, own in asides.items():
        if seen.keys() >= set(own):
            red = {aside: seen[aside] for aside in own if seen[aside]}
            if _are_guards(runner, mutant, red, order):
                found[mutant] = tuple(chain(*red.values()))
    return found


def _are_guards(
    runner: Runner, mutant: Mutant, red: Mapping[Aside, tuple[Failure, ...]], order: Sequence[str]
) -> bool:
    twins = [Aside(f"twin {each.test}", each.test, mutant.twin) for each in red if mutant.twin]
    seen = _run(runner, [*twins, *red], order)
    repeats = (is_echoed(each, seen.get(aside, ())) for aside in red for each in red[aside])
    return all(repeats) and all(seen.get(twin) == () for twin in twins)


def _run(runner: Runner, asides: Sequence[Aside], order: Sequence[str]) -> dict[Aside, tuple[Failure, ...]]:
    """The failures of each aside whose test then passed on the unchanged code."""
    if not asides:
        return {}
    run = runner.run(Trial(rung=Rung.WARM, tests=_tests_of(asides, order), asides=tuple(asides)))
    passed = set() if run.refused else set(run.passed)
    return {
        each: run.asides[each.label] for each in asides if each.test in passed and each.label in run.asides
    }


def _tests_of(asides: Sequence[Aside], order: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter({aside.test for aside in asides}.__contains__, order))
