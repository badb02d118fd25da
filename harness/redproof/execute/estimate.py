"""How long the rest of a run will take: the plans' figures, corrected by how the run has gone so far."""

import threading
import time
from collections.abc import Hashable, Mapping

from redproof.execute.plan import Extent, Plan
from redproof.model import Mutant

# What a run costs beyond its tests.
_RUN_SECONDS = 0.02
# A short run that stays green is made again about this often, to confirm it.
_CONFIRMING_FACTOR = 3
# The plans count for as much as this share of the work does once it is done.
_TRUST = 0.2


class Estimate:
    """All figures but its answer are seconds of one worker, as the plans have them."""

    def __init__(self, plans: Mapping[Mutant, Plan], suite_seconds: float, workers: int) -> None:
        self._workers = workers
        self._plans = {mutant: plan for mutant, plan in plans.items() if plan.attempts}
        self._lock = threading.Lock()
        self._began: float | None = None
        # The first attempts still to come, what would follow if they all stayed green, and what is sure to.
        self._first = sum(map(_first_seconds, self._plans.values()))
        self._possible = sum(map(_sequel_seconds, self._plans.values()))
        self._sure: dict[Hashable, float] = {}
        if any(plan.attempts[0].extent is Extent.SHORT for plan in self._plans.values()):
            self._sure["confirming"] = suite_seconds
        self._done, self._tried, self._green = 0.0, 2, 1

    @property
    def seconds_left(self) -> float:
        with self._lock:
            left = self._first + sum(self._sure.values()) + self._possible * self._green / self._tried
            longest = max(self._sure.values(), default=0.0)
        trusted = _TRUST * (left + self._done) + _RUN_SECONDS
        spent = (time.monotonic() - self._began) * self._workers if self._began else 0.0
        # What has been spent beyond the work that is done may well be on work that is under way.
        under_way = min(max(0.0, spent - self._done), 0.9 * left, self._workers * longest)
        pace = (spent - under_way + trusted) / (self._done + trusted)
        return max(0.0, (left - under_way) * pace / self._workers)

    def begin(self) -> None:
        self._began = time.monotonic()

    def tried(self, mutant: Mutant, *, is_green: bool) -> None:
        plan = self._plans[mutant]
        with self._lock:
            self._first -= _first_seconds(plan)
            self._done += _first_seconds(plan)
            self._possible -= _sequel_seconds(plan)
            self._tried += 1
            if is_green:
                self._green += 1
                self._sure[mutant] = _sequel_seconds(plan)

    def expect(self, tasks: Mapping[Hashable, float]) -> None:
        """These are all that is left."""
        with self._lock:
            self._sure = {task: seconds + _RUN_SECONDS for task, seconds in tasks.items()}

    def finished(self, task: Hashable) -> None:
        with self._lock:
            self._done += self._sure.pop(task, 0.0)


def _first_seconds(plan: Plan) -> float:
    return sum(attempt.seconds + _RUN_SECONDS for attempt in plan.partial_attempts)


def _sequel_seconds(plan: Plan) -> float:
    first = plan.attempts[0]
    if first.extent is Extent.SHORT:
        return _CONFIRMING_FACTOR * first.seconds
    return plan.whole_attempts[0].seconds + _RUN_SECONDS
