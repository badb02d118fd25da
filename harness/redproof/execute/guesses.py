"""Which tests are likeliest to fail on a generic mutant: those that failed on its neighbours."""

from collections.abc import Callable
from itertools import chain, islice

from redproof.execute.plan import Attempt, Extent
from redproof.model import Mutant
from redproof.model.evidence import Evidence

_REMEMBERED = 6
_TRIED_FIRST = 6


class Guesses:
    def __init__(self, seconds_of: Callable[[str], float]) -> None:
        self._seconds_of = seconds_of
        # The latest guards of each mutant, line, function and file.
        self._guards: dict[tuple[object, ...], tuple[str, ...]] = {}

    def learn(self, mutant: Mutant, evidence: Evidence) -> None:
        for failure in evidence.red[:1]:
            for place in _surroundings(mutant):
                self._guards[place] = tuple(dict.fromkeys((failure.test, *self._guards.get(place, ()))))[
                    :_REMEMBERED
                ]

    def ordered(self, mutant: Mutant, attempt: Attempt) -> tuple[str, ...] | None:
        if not (tests := attempt.tests):
            return tests
        near = dict.fromkeys(
            chain.from_iterable(self._guards.get(place, ()) for place in _surroundings(mutant))
        )
        first = list(islice((test for test in near if test in tests), _TRIED_FIRST))
        ordered = chain(first, (test for test in tests if test not in first))
        if attempt.extent is not Extent.GUESS:
            return tuple(ordered)
        chosen: list[str] = []
        seconds = 0.0
        for test in ordered:
            seconds += self._seconds_of(test)
            if len(chosen) >= _TRIED_FIRST and seconds > attempt.seconds:
                break
            chosen.append(test)
        return tuple(chosen)


def _surroundings(mutant: Mutant) -> list[tuple[object, ...]]:
    return [(mutant.id,), (mutant.path, mutant.line), (mutant.path, mutant.function), (mutant.path,)]
