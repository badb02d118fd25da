"""Sees mutants through their plans: first all that is quick, and then the long runs of the whole suite."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set

from redproof.execute.batches import Claim, Confirmation, confirmations
from redproof.execute.estimate import Estimate
from redproof.execute.examiner import Examiner, listed_green
from redproof.execute.plan import Extent, Plan
from redproof.execute.pool import Pool, Worker
from redproof.model import Mutant
from redproof.model.evidence import Evidence

Settled = tuple[Mutant, Evidence]
# A mutant's own run of the whole suite, or one that confirms the short runs of several.
_Task = Mutant | Confirmation
# A whole run that takes longer waits until the confirmations are known, so that the workers end together.
_LONG_SECONDS = 10
NO_ANSWER = Evidence(problem="no way of running the tests gave an answer")


class Scheduler:
    def __init__(
        self,
        pool: Pool,
        examiner: Examiner,
        plans: Mapping[Mutant, Plan],
        seconds: Mapping[str, float],
        gated: Set[str],
        workers: int,
    ) -> None:
        """`seconds` has the usual time of every test, in order. `workers` can run at the same time."""
        self._pool = pool
        self._examiner = examiner
        self._plans = plans
        self._seconds = seconds
        self._gated = gated
        self._workers = workers
        self._screened: dict[Mutant, Evidence] = {}
        self.estimate = Estimate(plans, sum(seconds.values()), workers)
        # How many runs each claim still waits for.
        self._awaited: Counter[Claim] = Counter()

    def settle(self) -> Iterator[Settled]:
        self.estimate.begin()
        for mutant, plan in self._plans.items():
            if not plan.attempts:
                yield mutant, Evidence(reached=bool(plan.reaching), green=listed_green(mutant, plan.reaching))
        long: list[Mutant] = []
        claims: list[Claim] = []
        unsettled = sorted(
            (mutant for mutant, plan in self._plans.items() if plan.attempts), key=self._priority
        )
        self._screen(unsettled)
        for mutant, result in self._pool.map(self._begin, unsettled):
            if isinstance(result, Evidence):
                yield mutant, result
            elif result:
                claims.append(result)
            else:
                long.append(mutant)
        yield from self._settle_in_whole([*confirmations(claims, self._seconds, self._pool.jobs), *long])

    def _screen(self, mutants: Sequence[Mutant]) -> None:
        def screen(worker: Worker, share: Sequence[Mutant]) -> None:
            plans = {mutant: self._plans[mutant] for mutant in share}
            self._screened.update(self._examiner.screen(worker.runner, plans, list(self._seconds)))

        is_short = (each for each in mutants if self._plans[each].attempts[0].extent is Extent.SHORT)
        short = [each for each in is_short if not self._examiner.needs_one_red(each)]
        list(self._pool.map(screen, [short[each :: self._workers] for each in range(self._workers) if short]))

    def _begin(self, worker: Worker, mutant: Mutant) -> tuple[Mutant, Evidence | Claim | None]:
        """None where a long run must decide."""
        plan = self._plans[mutant]
        evidence = self._screened.get(mutant)
        evidence = evidence or self._examiner.examine(worker.runner, mutant, plan, plan.partial_attempts)
        self.estimate.tried(mutant, is_green=not (evidence and evidence.red))
        if evidence and self._needs_confirming(mutant, evidence):
            return mutant, Claim(mutant, plan, evidence)
        if not evidence and self._usual_seconds(mutant) < _LONG_SECONDS:
            return mutant, self._in_whole(worker, mutant)
        return mutant, evidence

    def _needs_confirming(self, mutant: Mutant, evidence: Evidence) -> bool:
        is_red_by_itself = self._examiner.needs_one_red(mutant) and bool(evidence.red or evidence.hang)
        return not (is_red_by_itself or evidence.problem)

    def _settle_in_whole(self, tasks: Sequence[_Task]) -> Iterator[Settled]:
        """A confirmation that fails gives way to smaller ones, and at last to the mutant's own whole run."""
        self._awaited.update(
            claim for each in tasks if isinstance(each, Confirmation) for claim in each.claims
        )
        while tasks:
            self.estimate.expect({each: self._usual_seconds(each) for each in tasks})
            following: list[_Task] = []
            for task, result in self._pool.map(self._carry_out, sorted(tasks, key=self._priority)):
                if isinstance(task, Mutant) and isinstance(result, Evidence):
                    yield task, result
                elif isinstance(task, Confirmation) and isinstance(result, tuple):
                    following += self._after(task, doubted=result)
                    confirmed = (claim for claim in task.claims if self._awaited.get(claim) == 0)
                    yield from ((claim.mutant, claim.evidence) for claim in confirmed)
            tasks = following

    def _carry_out(self, worker: Worker, task: _Task) -> tuple[_Task, Evidence | tuple[Claim, ...]]:
        if isinstance(task, Mutant):
            return task, self._in_whole(worker, task)
        doubted = self._examiner.doubted_by(worker.runner, task)
        self.estimate.finished(task)
        return task, doubted

    def _in_whole(self, worker: Worker, mutant: Mutant) -> Evidence:
        plan = self._plans[mutant]
        evidence = self._examiner.examine(worker.runner, mutant, plan, plan.whole_attempts)
        self.estimate.finished(mutant)
        return evidence or NO_ANSWER

    def _after(self, confirmation: Confirmation, doubted: tuple[Claim, ...]) -> Sequence[_Task]:
        retries = confirmation.retries(doubted)
        self._awaited.update(claim for each in retries for claim in each.claims if claim in self._awaited)
        self._awaited.subtract(claim for claim in confirmation.claims if claim in self._awaited)
        retried = {claim for each in retries for claim in each.claims}
        refuted = [claim for claim in doubted if claim in self._awaited and claim not in retried]
        for claim in refuted:
            del self._awaited[claim]
        return [*retries, *(claim.mutant for claim in refuted)]

    def _usual_seconds(self, task: _Task) -> float:
        if isinstance(task, Mutant):
            return self._plans[task].whole_attempts[0].seconds
        return sum(map(self._seconds.__getitem__, task.tests or self._seconds))

    def _priority(self, task: _Task) -> tuple[bool, bool, tuple[str, int]]:
        """Gated classes go first. Short confirmations go last, so that the workers end together."""
        if isinstance(task, Mutant):
            return False, task.defect not in self._gated, self._plans[task].rank
        is_gated = any(claim.mutant.defect in self._gated for claim in task.claims)
        return task.tests is not None, not is_gated, ("", 0)
