"""Reruns the unchanged suite to expose the tests that can go red with no defect."""

import time
from collections.abc import Sequence

from redproof.evidence import Evidence
from redproof.execute.pool import Pool, Worker
from redproof.execute.trials import Trial
from redproof.model import CHECK_PREFIX

# Once by each worker, and then for these seconds and this share of the run's time.
_RERUN_SECONDS = 0.25
_RERUN_SHARE = 0.03
_MOST_RERUNS = 24
_RERUNS_ON_SUSPICION = 8


def unsteady_tests(pool: Pool, evidence: Sequence[Evidence], seconds_so_far: float) -> set[str]:
    red = {failure.test for each in evidence for failure in each.red}
    credited = frozenset(test for test in red if not test.startswith(CHECK_PREFIX))
    if not credited:
        return set()
    at_least = _RERUNS_ON_SUSPICION if any(each.doubtful for each in evidence) else pool.jobs
    deadline = time.monotonic() + _RERUN_SECONDS + _RERUN_SHARE * seconds_so_far

    def rerun(worker: Worker, number: int) -> set[str] | None:
        if number >= at_least and time.monotonic() > deadline:
            return None
        run = worker.runner.run(Trial(mutant=None, until=credited, may_be_short=True))
        return {failure.test for failure in run.red}

    rounds = [red for red in pool.map(rerun, range(_MOST_RERUNS)) if red is not None]
    ever_red, always_red = set.union(*rounds), set.intersection(*rounds)
    if not always_red:
        return ever_red
    # One that is red in every fork and green in a fresh process is only unfit for the shortcuts.
    plain = Trial(mutant=None, plain=True, until=credited)
    (run,) = pool.map(lambda worker, trial: worker.runner.run(trial), [plain])
    return ever_red - always_red.intersection(run.passed)
