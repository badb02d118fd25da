"""Takes mutants through a suite and the checks, and yields the evidence on each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from pathlib import Path

from redproof.execute.checks import Checks
from redproof.execute.docket import Docket
from redproof.execute.examination import Examiner
from redproof.execute.pool import Pool, Worker
from redproof.execute.sandbox.sandbox import ClosingError
from redproof.execute.sandbox.workspace import Workspace
from redproof.execute.steadiness import Steadiness
from redproof.execute.trials import Incremental, Memory, Suite
from redproof.model import Mutant
from redproof.model.evidence import Evidence

_SLOW_SURVEY_SECONDS = 1.5


class Engine:
    """Surveys the unchanged suite in the background, so that mutants can be found meanwhile."""

    def __init__(self, workspace: Workspace, suite: Suite, checks: Checks, jobs: int) -> None:
        self.suite = suite
        self._steadiness = Steadiness()
        self.unsteady = self._steadiness.unsteady
        self.checks = checks
        self._pool = Pool(workspace, suite, jobs)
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
        spares = self._ready_workers(min(self._pool.jobs, len(mutants)))
        worker = self._surveyor.result()
        self.suite.prepare(worker.runner, mutants)
        for each in (worker, *spares):
            self._pool.give_back(each)
        claimed = {check: None for mutant in mutants for check in self.checks.claiming(mutant)}
        list(self._pool.map(lambda worker, check: self.checks.require_green(worker.sandbox, check), claimed))

    def examine(
        self, mutants: Sequence[Mutant], *, full_matrix: bool, plain: bool = False
    ) -> Iterator[tuple[Mutant, Evidence]]:
        examiner = Examiner(self.suite, self._steadiness, full_matrix=full_matrix, plain=plain)
        docket = Docket(self.suite, examiner, self.checks, None if plain else self._memory)
        return docket.settle(self._pool, mutants)

    def expose_unsteady_tests(self, evidence: Sequence[Evidence]) -> None:
        self._steadiness.rerun_guards(self._pool, evidence)

    def was_misled(self, evidence: Evidence) -> bool:
        """A flaky test may have stopped the run short of a true guard. An unfit one's red may be false."""
        return any(each.test in self.unsteady or each.test in self._steadiness.unfit for each in evidence.red)

    def close(self) -> None:
        self._pool.close()
        if self._memory:
            self._memory.close()

    def _ready_workers(self, wanted: int) -> list[Worker]:
        """They use the cores that the survey leaves idle. A slow one leaves time to replace the surveyor."""
        workers = [self._ready_worker() for _ in range(wanted - 1)]
        if workers and wait([self._surveyor], _SLOW_SURVEY_SECONDS).not_done:
            workers.append(self._ready_worker())
        return workers

    def _ready_worker(self) -> Worker:
        worker = self._pool.take_new()
        worker.runner.get_ready()
        return worker

    def _survey(self) -> None:
        try:
            worker = self._pool.take()
            self.unsteady |= self.suite.survey(worker.runner)
            self._surveyor.set_result(worker)
        except BaseException as error:
            self._surveyor.set_exception(error)
