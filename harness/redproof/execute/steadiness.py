"""Exposes the tests that can go red with no defect."""

import threading
import time
from collections import Counter
from collections.abc import Sequence

from redproof.execute.pool import Pool, Worker
from redproof.execute.trials import Run, Trial
from redproof.model import CHECK_PREFIX
from redproof.model.evidence import Evidence

# A pass under a mutant counts as a rerun, since a failure there would have had to repeat.
_ENOUGH_PASSES = 16
_RERUNS_IN_DOUBT = 8
# Beyond once by each worker, reruns get these seconds and this share of the run's time.
_RERUN_SECONDS = 0.25
_RERUN_SHARE = 0.03


class Steadiness:
    def __init__(self) -> None:
        # The tests that were seen red on the unchanged code.
        self.unsteady: set[str] = set()
        # The tests that were seen red on it in a fork only.
        self.unfit: set[str] = set()
        # Some red has failed to repeat.
        self.is_in_doubt = False
        self._passes: Counter[str] = Counter()
        self._last_seen_red: set[str] = set()
        self._counting = threading.Lock()
        self._began = time.monotonic()

    def witness(self, run: Run) -> None:
        with self._counting:
            self._passes.update(run.passed)
            self._last_seen_red.difference_update(run.passed)
            self._last_seen_red.update(failure.test for failure in run.red)

    def rerun_guards(self, pool: Pool, evidence: Sequence[Evidence]) -> None:
        """Runs the tests that went red again, on the unchanged code."""
        if is_in_doubt := self.is_in_doubt or any(each.doubtful for each in evidence):
            self._passes.clear()
        red = {each.test for seen in evidence for each in seen.red if not each.test.startswith(CHECK_PREFIX)}
        unproven = frozenset(
            test for test in red if self._passes[test] < _ENOUGH_PASSES or test in self._last_seen_red
        )
        if unproven:
            self.unsteady |= self._ever_red(pool, unproven, _RERUNS_IN_DOUBT if is_in_doubt else pool.jobs)

    def _ever_red(self, pool: Pool, tests: frozenset[str], at_least: int) -> set[str]:
        at_most = max(at_least, _ENOUGH_PASSES - min(self._passes[test] for test in tests))
        deadline = time.monotonic() + _RERUN_SECONDS + _RERUN_SHARE * (time.monotonic() - self._began)

        def rerun(worker: Worker, number: int) -> set[str] | None:
            if number >= at_least and time.monotonic() > deadline:
                return None
            run = worker.runner.run(Trial(mutant=None, until=tests, may_be_short=True))
            return {failure.test for failure in run.red}

        rounds = [red for red in pool.map(rerun, range(at_most)) if red is not None]
        ever_red, always_red = set.union(*rounds), set.intersection(*rounds)
        if not always_red:
            return ever_red
        # One that is red in every fork and green in a fresh process is only unfit for the shortcuts.
        plain = Trial(mutant=None, plain=True, until=tests)
        (run,) = pool.map(lambda worker, trial: worker.runner.run(trial), [plain])
        self.unfit |= always_red.intersection(run.passed)
        return ever_red - self.unfit.intersection(always_red)
