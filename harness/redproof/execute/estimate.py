"""How long the rest of a run will take: the plans' figures, corrected by how the run has gone so far."""

import time
from collections.abc import Hashable, Mapping

from redproof.execute.plan import Extent, Plan
from redproof.model import Mutant

# What a run costs beyond its tests.
_RUN_SECONDS = 0.01
# A short run that stays green is made again about this often, to confirm it.
_CONFIRMING_FACTOR = 3


class Estimate:
    def __init__(self, plans: Mapping[Mutant, Plan], suite_seconds: float, workers: int) -> None:
        self._workers = workers
        self._began: float | None = None
        partial = {mutant: plan for mutant, plan in plans.items() if plan.attempts}
        # The usual seconds of each task that is known of, and of what follows if a mutant's tests stay green.
        self._tasks: dict[Hashable, float] = {
            mutant: plan.attempts[0].seconds for mutant, plan in partial.items()
        }
        self._sequels = {mutant: _sequel(plan) for mutant, plan in partial.items()}
        self._follows = (
            2 * suite_seconds * any(plan.attempts[0].extent is Extent.SHORT for plan in partial.values())
        )
        self._left = sum(self._tasks.values()) + _RUN_SECONDS * len(self._tasks)
        self._may_follow = sum(self._sequels.values())
        self._done, self._tried, self._green = 0.0, 2, 1

    @property
    def seconds_left(self) -> float:
        usual = (self._left + self._follows + self._may_follow * self._green / self._tried) / self._workers
        # The plans are trusted until a fair part of them has been done.
        trust = 0.1 * usual + _RUN_SECONDS
        spent = time.monotonic() - self._began if self._began else 0.0
        return max(0.0, usual * (spent + trust) / (self._done / self._workers + trust))

    def begin(self) -> None:
        self._began = time.monotonic()

    def tried(self, mutant: Mutant, *, is_settled: bool) -> None:
        self.finished(mutant)
        sequel = self._sequels.pop(mutant)
        self._may_follow -= sequel
        self._follows += 0 if is_settled else sequel
        self._tried += 1
        self._green += not is_settled

    def expect(self, tasks: Mapping[Hashable, float]) -> None:
        """These are all that is left."""
        self._tasks = dict(tasks)
        self._left = sum(tasks.values()) + _RUN_SECONDS * len(tasks)
        self._follows = self._may_follow = 0.0

    def finished(self, task: Hashable) -> None:
        seconds = self._tasks.pop(task, 0.0) + _RUN_SECONDS
        self._left -= seconds
        self._done += seconds


def _sequel(plan: Plan) -> float:
    first = plan.attempts[0]
    if first.extent is Extent.GUESS:
        return plan.attempts[1].seconds
    return _CONFIRMING_FACTOR * first.seconds if first.extent is Extent.SHORT else 0.0
