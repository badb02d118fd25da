"""Turns the journal and the exit status of a run into what the engine needs to know."""

import math
import signal
import time
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from redproof.execute.runners.pytest.journal import Journal
from redproof.execute.runners.pytest.routes import Point
from redproof.execute.scrub import scrubbed
from redproof.execute.trials import Run
from redproof.model import Failure

_COLLECTION = "collection"
_END = "the end of the run"
# An older pass proves nothing: something that the trunk holds may have expired since.
_VOUCHING_SECONDS = 1


class Ending(NamedTuple):
    journal: Journal
    # None if the trunk was lost with the run.
    status: int | None
    hang: str
    unswappable: bool = False


class Outcomes:
    def __init__(self, names: list[str]) -> None:
        self._names = names
        self._places = {name: index for index, name in enumerate(names)}
        # When each sequence of tests, from some point of the trunk, last passed its last test. By hash.
        self._passed_at: dict[int, float] = {}

    def last_of(self, tests: frozenset[str] | None) -> int | None:
        """The place of the last of these; -1 if they all belong to collection; None for the very end."""
        if tests is None or any(
            test == _END or ("::" in test and test not in self._places) for test in tests
        ):
            return None
        return max(self._places.get(test, -1) for test in tests)

    def steps_of(self, tests: frozenset[str]) -> int:
        return sum(2 << self._places[test] for test in tests if test in self._places)

    def run(self, ending: Ending, point: Point | None, root: Path) -> Run:
        journal, status, hang, _ = ending
        started = [self._names[test] if isinstance(test, int) else test for test in journal.started]
        current = _END if journal.complete else started[-1] if started else _COLLECTION
        red = [replace(failure, message=scrubbed(failure.message, root)) for failure in journal.red]
        if status is not None and -status == getattr(signal, "SIGXFSZ", None):
            hang = "wrote a file of more than 2 GB"
        if journal.overslept:
            hang = f"would have slept for more than {journal.overslept:.0f} s"
        if journal.is_repeating:  # whatever then became of the second go
            hang = ""
        elif not (
            journal.complete or hang or not status or (red and (red[-1].test == current or not started))
        ):
            red.append(_crash(current, status, collecting=not started))

        failed = {failure.test for failure in red} | ({current} if hang else set())
        is_whole = journal.complete or (status == 0 and not hang)
        return Run(
            red=tuple(red),
            passed=tuple(test for test in started if test not in failed),
            complete=is_whole and not hang and not any(failure.collecting for failure in red),
            hang=hang and f"{current} {hang}",
            hung_test=current if hang else "",
            problem="the process that ran the tests was lost" if status is None else "",
            repeated=_alike(journal.red[-1:], journal.red_again),
            vouched=self._vouch(point, started, failed) and not journal.shared,
        )

    def _vouch(self, point: Point | None, started: list[str], failed: set[str]) -> bool:
        if point is None:
            return False
        # Until a test is skipped, it makes no difference where the trunk left off and the fork went on.
        unbroken = point if isinstance(point, int) else 0
        sequence, vouched, now = 0, True, time.monotonic()
        for test in (_COLLECTION, *started):
            if test == _COLLECTION:
                sequence = unbroken
            elif self._places.get(test) == unbroken:
                sequence = unbroken = unbroken + 1
            else:
                sequence, unbroken = hash((sequence, test)), -1
            if test in failed or (test == _COLLECTION and failed - set(started)):
                vouched &= now - self._passed_at.get(sequence, -math.inf) < _VOUCHING_SECONDS
            elif test != _COLLECTION or not isinstance(point, int):
                self._passed_at[sequence] = now
        return vouched and _END not in failed


def _alike(first: list[Failure], again: list[Failure]) -> bool:
    return bool(again) and [(each.exception, each.line) for each in first] == [
        (each.exception, each.line) for each in again
    ]


def _crash(test: str, status: int, *, collecting: bool) -> Failure:
    how = f"by signal {-status}" if status < 0 else f"with status {status}"
    return Failure(test=test, exception="crash", message=f"the process ended {how}", collecting=collecting)
