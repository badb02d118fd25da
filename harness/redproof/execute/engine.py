"""Takes mutants through a suite and the checks, and yields the evidence on each."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from redproof.evidence import Evidence
from redproof.execute.batches import Batch, batches_of
from redproof.execute.checks import Checks
from redproof.execute.examination import Examiner
from redproof.execute.pool import Pool, Worker
from redproof.execute.sandbox import ClosingError
from redproof.execute.trials import Incremental, Memory, PostponedError, Suite, Trial
from redproof.execute.workspace import Workspace
from redproof.model import CHECK_PREFIX, Mutant

# The unchanged suite is run again at the end to expose flaky tests: once by each worker, and then for as
# long as this allows.
_RERUN_SECONDS = 0.25
_RERUN_SHARE = 0.03
_MOST_RERUNS = 24
_RERUNS_ON_SUSPICION = 8


class Engine:
    """Surveys the unchanged suite in the background, so that mutants can be found meanwhile."""

    def __init__(self, workspace: Workspace, suite: Suite, checks: Checks, jobs: int) -> None:
        self.suite = suite
        self.unsteady: set[str] = set()
        self.checks = checks
        self._pool = Pool(workspace, suite, jobs)
        self._began = time.monotonic()
        self._surveyor: Future[Worker] = Future()
        self._workspace = workspace
        self._memory: Memory | None = None
        workspace.start_thread(self._survey)

    def follow_change(
        self, before: Mapping[str, bytes | None]
    ) -> Callable[[Sequence[Mutant]], Sequence[Mutant]]:
        """Returns a function that, after `prepare`, keeps the mutants that the change can affect."""
        suite = self.suite
        if not isinstance(suite, Incremental):
            return lambda mutants: mutants if before else ()

        def survey() -> None:
            with suppress(ClosingError, OSError), closing(self._pool.take_new()) as worker:
                worker.sandbox.turn_back(before)
                suite.survey_earlier(worker.runner)

        def affected(mutants: Sequence[Mutant]) -> Sequence[Mutant]:
            surveying.join()
            return suite.affected_by(before, mutants)

        surveying = self._workspace.start_thread(survey)
        return affected

    def use_memory(self, folder: Path, *, full_matrix: bool) -> None:
        if isinstance(self.suite, Incremental):
            self._memory = self.suite.memory(folder, full_matrix=full_matrix)

    def inputs(self) -> list[str] | None:
        return self.suite.inputs() if isinstance(self.suite, Incremental) else None

    def prepare(self, mutants: Sequence[Mutant]) -> None:
        spare = self._pool.take() if self._pool.jobs > 1 and len(mutants) > 1 else None
        worker = self._surveyor.result()
        self.suite.prepare(worker.runner, mutants)
        for each in filter(None, (worker, spare)):
            self._pool.give_back(each)
        claimed = {check: None for mutant in mutants for check in self.checks.claiming(mutant)}
        list(self._pool.map(lambda worker, check: self.checks.require_green(worker.sandbox, check), claimed))

    def examine(
        self, mutants: Sequence[Mutant], *, full_matrix: bool, plain: bool = False
    ) -> Iterator[tuple[Mutant, Evidence]]:
        examiner = Examiner(self.suite, self.unsteady, full_matrix=full_matrix, plain=plain)
        memory = None if plain else self._memory
        unconfirmed: list[tuple[Mutant, Evidence]] = []
        postponed: list[Mutant] = []
        refuted: set[Mutant] = set()

        def settle(worker: Worker, mutant: Mutant, evidence: Evidence) -> tuple[Mutant, Evidence]:
            if memory:
                memory.remember(mutant, evidence)
            return mutant, self.checks.added_to(evidence, worker.sandbox, mutant)

        def work(worker: Worker, mutant: Mutant) -> list[tuple[Mutant, Evidence]]:
            if memory and (recalled := memory.recall(mutant)):
                return [(mutant, self.checks.added_to(recalled, worker.sandbox, mutant))]
            try:
                evidence = examiner.examine(worker.runner, mutant, may_be_short=mutant not in refuted)
            except PostponedError:
                postponed.append(mutant)
                return []
            if evidence.unconfirmed is None:
                return [settle(worker, mutant, evidence)]
            unconfirmed.append((mutant, evidence))
            return []

        def confirm(worker: Worker, batch: Batch) -> list[tuple[Mutant, Evidence]]:
            confirmed = batch.confirmed(worker.runner, frozenset(self.unsteady))
            refuted.update(batch.members.keys() - confirmed)
            postponed.extend(batch.members.keys() - confirmed)
            return [
                settle(worker, each, replace(batch.members[each], unconfirmed=None)) for each in confirmed
            ]

        while mutants:
            yield from chain.from_iterable(self._pool.map(work, sorted(mutants, key=self.suite.rank)))
            batches = sorted(
                batches_of(unconfirmed), key=lambda batch: min(map(self.suite.rank, batch.members))
            )
            yield from chain.from_iterable(self._pool.map(confirm, batches))
            mutants = postponed.copy()
            postponed.clear()
            unconfirmed.clear()

    def expose_unsteady_tests(self, evidence: Sequence[Evidence]) -> None:
        """Adds to `unsteady` the tests that can go red with no defect, as far as the time allows."""
        red = {failure.test for each in evidence for failure in each.red}
        credited = frozenset(test for test in red if not test.startswith(CHECK_PREFIX))
        if not credited:
            return
        at_least = _RERUNS_ON_SUSPICION if any(each.doubtful for each in evidence) else self._pool.jobs
        deadline = time.monotonic() + _RERUN_SECONDS + _RERUN_SHARE * (time.monotonic() - self._began)

        def rerun(worker: Worker, number: int) -> set[str]:
            if number >= at_least and time.monotonic() > deadline:
                return set()
            return {
                failure.test
                for failure in worker.runner.run(Trial(mutant=None, until=credited, may_be_short=True)).red
            }

        rounds = list(self._pool.map(rerun, range(_MOST_RERUNS)))
        ever_red = set().union(*rounds) - self.unsteady
        if ever_red:  # one that is red in every fork and green in a fresh process is only unfit for forks
            worker = self._pool.take()
            plain = worker.runner.run(Trial(mutant=None, plain=True, until=credited))
            self._pool.give_back(worker)
            always_red = set.intersection(*(red for red in rounds[:at_least]))
            self.unsteady |= ever_red - always_red.intersection(plain.passed)

    def close(self) -> None:
        self._pool.close()
        if self._memory:
            self._memory.close()

    def _survey(self) -> None:
        try:
            worker = self._pool.take()
            self.unsteady |= self.suite.survey(worker.runner)
            self._surveyor.set_result(worker)
        except BaseException as error:
            self._surveyor.set_exception(error)
