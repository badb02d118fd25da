"""Sees mutants through their plans: first every partial attempt, and then the runs of the whole suite."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set

from redproof.execute.batches import Claim, Confirmation, confirmations
from redproof.execute.estimate import Estimate
from redproof.execute.examiner import Examiner, listed_green
from redproof.execute.flakiness import Flakiness
from redproof.execute.plan import Attempt, Extent, Plan
from redproof.execute.pool import Pool, Worker
from redproof.model import Mutant
from redproof.model.evidence import Evidence

Settled = tuple[Mutant, Evidence]
_NO_ANSWER = Evidence(problem="no way of running the tests gave an answer")


class Scheduler:
    def __init__(
        self,
        pool: Pool,
        examiner: Examiner,
        flakiness: Flakiness,
        plans: Mapping[Mutant, Plan],
        seconds: Mapping[str, float],
        gated: Set[str],
        estimate: Estimate,
    ) -> None:
        self._pool = pool
        self._examiner = examiner
        self._flakiness = flakiness
        self._plans = plans
        self._seconds = seconds
        self._gated = gated
        self._estimate = estimate
        # How many runs each claim still waits for.
        self._awaited: Counter[Claim] = Counter()

    def settle(self) -> Iterator[Settled]:
        self._estimate.begin()
        partial: list[Mutant] = []
        whole: list[Mutant] = []
        claims: list[Claim] = []
        for mutant, plan in self._plans.items():
            if not plan.attempts:
                yield mutant, Evidence(reached=bool(plan.reaching), green=listed_green(mutant, plan.reaching))
            else:
                (whole if plan.attempts[0].extent is Extent.WHOLE else partial).append(mutant)
        for mutant, evidence in self._pool.map(self._examine_in_part, sorted(partial, key=self._priority)):
            self._estimate.tried(mutant, is_settled=bool(evidence and evidence.red))
            if not evidence:
                whole.append(mutant)
            elif self._needs_confirming(mutant, evidence):
                claims.append(Claim(mutant, self._plans[mutant], evidence))
            else:
                yield mutant, evidence
        yield from self._settle_in_whole([*confirmations(claims, self._seconds), *whole])

    def _settle_in_whole(self, work: Sequence[Mutant | Confirmation]) -> Iterator[Settled]:
        """A confirmation that fails gives way to smaller ones, and at last to the mutant's own whole run."""
        self._awaited.update(
            claim for each in work if isinstance(each, Confirmation) for claim in each.claims
        )
        while work:
            self._estimate.expect({each: self._usual_seconds(each) for each in work})
            following: list[Mutant | Confirmation] = []
            for task, result in self._pool.map(self._work_in_whole, sorted(work, key=self._priority)):
                self._estimate.finished(task)
                if isinstance(task, Mutant) and isinstance(result, Evidence):
                    yield task, result
                elif isinstance(task, Confirmation) and isinstance(result, tuple):
                    following += self._after(task, result)
                    for claim in task.claims:
                        if self._awaited.get(claim) == 0:
                            yield claim.mutant, claim.evidence
            work = following

    def _after(
        self, confirmation: Confirmation, doubted: tuple[Claim, ...]
    ) -> Sequence[Mutant | Confirmation]:
        retries = confirmation.retries(doubted)
        self._awaited.update(claim for each in retries for claim in each.claims if claim in self._awaited)
        self._awaited.subtract(claim for claim in confirmation.claims if claim in self._awaited)
        refuted = [claim for claim in doubted if claim in self._awaited] if not retries else []
        for claim in refuted:
            del self._awaited[claim]
        return [*retries, *(claim.mutant for claim in refuted)]

    def _needs_confirming(self, mutant: Mutant, evidence: Evidence) -> bool:
        is_red_by_itself = self._examiner.needs_one_red(mutant) and bool(evidence.red or evidence.hang)
        is_only_read = self._plans[mutant].attempts[0].extent is Extent.READERS
        return not (is_red_by_itself or is_only_read or evidence.problem)

    def _examine_in_part(self, worker: Worker, mutant: Mutant) -> tuple[Mutant, Evidence | None]:
        plan = self._plans[mutant]
        return mutant, self._examiner.examine(worker.runner, mutant, plan, plan.attempts[:1])

    def _work_in_whole(
        self, worker: Worker, task: Mutant | Confirmation
    ) -> tuple[Mutant | Confirmation, Evidence | tuple[Claim, ...]]:
        if isinstance(task, Confirmation):
            run = worker.runner.run(task.trial)
            self._flakiness.witness(run)
            return task, task.doubted(run, self._flakiness.flaky)
        attempts = self._whole_attempts(task)
        return task, self._examiner.examine(worker.runner, task, self._plans[task], attempts) or _NO_ANSWER

    def _whole_attempts(self, mutant: Mutant) -> list[Attempt]:
        return [each for each in self._plans[mutant].attempts if each.extent is Extent.WHOLE]

    def _usual_seconds(self, task: Mutant | Confirmation) -> float:
        if isinstance(task, Mutant):
            return self._whole_attempts(task)[0].seconds
        return sum(map(self._seconds.__getitem__, task.tests or self._seconds))

    def _priority(self, task: Mutant | Confirmation) -> tuple[bool, bool, tuple[str, int]]:
        """Gated classes first. Short confirmations go last, so that the workers end together."""
        if isinstance(task, Mutant):
            return False, task.defect not in self._gated, self._plans[task].rank
        is_gated = any(claim.mutant.defect in self._gated for claim in task.claims)
        return task.tests is not None, not is_gated, ("", 0)
