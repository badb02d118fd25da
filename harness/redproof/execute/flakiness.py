"""Exposes the tests that can go red with no defect."""

import threading
import time
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from redproof.execute.plan import Rung
from redproof.execute.pool import Pool, Worker
from redproof.execute.suite import Run, Trial
from redproof.model.evidence import Evidence

# A pass under a mutant counts as a rerun, since a failure there would have had to repeat.
_ENOUGH_PASSES = 16
_RERUNS_IN_DOUBT = 8
# Beyond once by each worker, reruns get these seconds and this share of the run's time.
_RERUN_SECONDS = 0.25
_RERUN_SHARE = 0.01


class Flakiness:
    def __init__(self) -> None:
        # The tests that were seen red on the unchanged code.
        self.flaky: set[str] = set()
        # Some red has failed to repeat.
        self.is_in_doubt = False
        self._passes: Counter[str] = Counter()
        self._counting = threading.Lock()
        self._began = time.monotonic()

    def witness(self, run: Run) -> None:
        with self._counting:
            self._passes.update(run.passed)

    def rerun_guards(self, pool: Pool, evidence: Iterable[Evidence], tests: Sequence[str]) -> None:
        """Runs those of `tests` that went red again, on the unchanged code."""
        if self.is_in_doubt:
            self._passes.clear()
        red = {each.test for seen in evidence for each in seen.unechoed} - self.flaky
        unproven = tuple(test for test in tests if test in red and self._passes[test] < _ENOUGH_PASSES)
        if not unproven:
            return
        rounds = self._reruns(pool, Trial(tests=unproven, until=frozenset(unproven)))
        ever_red, always_red = set.union(*rounds), set.intersection(*rounds)
        self.flaky |= ever_red - always_red
        if always_red:  # they may only need a test that was left out
            (in_order,) = pool.map(_red_in, [Trial(until=frozenset(always_red))])
            self.flaky |= in_order

    def _reruns(self, pool: Pool, trial: Trial) -> list[set[str]]:
        at_least = _RERUNS_IN_DOUBT if self.is_in_doubt else pool.jobs
        deadline = time.monotonic() + _RERUN_SECONDS + _RERUN_SHARE * (time.monotonic() - self._began)

        def rerun(worker: Worker, number: int) -> set[str] | None:
            if number >= at_least and time.monotonic() > deadline:
                return None
            return _red_in(worker, replace(trial, rung=Rung.WARM))

        return [red for red in pool.map(rerun, range(max(at_least, _ENOUGH_PASSES))) if red is not None]


def _red_in(worker: Worker, trial: Trial) -> set[str]:
    """On the trial's rung, or the next that takes it."""
    runs = (worker.runner.run(replace(trial, rung=rung)) for rung in Rung if rung >= trial.rung)
    return {failure.test for failure in next(run for run in runs if not run.declined).red}
