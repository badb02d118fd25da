"""Sees a set of mutants through to their evidence, in as many rounds as that takes."""

from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from redproof.execute.batches import Batch, batches_of
from redproof.execute.checks import Checks
from redproof.execute.examination import Examiner
from redproof.execute.pool import Pool, Worker
from redproof.execute.trials import Memory, PostponedError, Suite
from redproof.model import Mutant
from redproof.model.evidence import Evidence

Settled = tuple[Mutant, Evidence]


class Docket:
    def __init__(self, suite: Suite, examiner: Examiner, checks: Checks, memory: Memory | None) -> None:
        self._rank = suite.rank
        self._examiner = examiner
        self._checks = checks
        self._memory = memory
        self._next_round: list[Mutant] = []
        self._unconfirmed: list[Settled] = []
        self._refuted: set[Mutant] = set()

    def settle(self, pool: Pool, mutants: Sequence[Mutant]) -> Iterator[Settled]:
        while mutants:
            self._next_round, self._unconfirmed = [], []
            yield from chain.from_iterable(pool.map(self._examine, sorted(mutants, key=self._rank)))
            batches = batches_of(self._unconfirmed, self._examiner.stops_at_red)
            batches.sort(key=lambda each: min(map(self._rank, each.members)))
            yield from chain.from_iterable(pool.map(self._confirm, batches))
            mutants = self._next_round

    def _examine(self, worker: Worker, mutant: Mutant) -> list[Settled]:
        if self._memory and (recalled := self._memory.recall(mutant)):
            return [self._checked(worker, mutant, recalled)]
        try:
            evidence = self._examiner.examine(worker.runner, mutant, may_be_short=mutant not in self._refuted)
        except PostponedError:
            self._next_round.append(mutant)
            return []
        if evidence.unconfirmed is None:
            return [self._concluded(worker, mutant, evidence)]
        self._unconfirmed.append((mutant, evidence))
        return []

    def _confirm(self, worker: Worker, batch: Batch) -> list[Settled]:
        confirmed = batch.confirmed(worker.runner, self._examiner)
        refuted = [mutant for mutant in batch.members if mutant not in confirmed]
        self._refuted.update(refuted)
        self._next_round += refuted
        return [
            self._concluded(worker, each, replace(batch.members[each], unconfirmed=None))
            for each in confirmed
        ]

    def _concluded(self, worker: Worker, mutant: Mutant, evidence: Evidence) -> Settled:
        if self._memory:
            self._memory.remember(mutant, evidence)
        return self._checked(worker, mutant, evidence)

    def _checked(self, worker: Worker, mutant: Mutant, evidence: Evidence) -> Settled:
        return mutant, self._checks.added_to(evidence, worker.sandbox, mutant)
