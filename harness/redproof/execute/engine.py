"""Takes mutants through a suite and the checks, and yields the evidence on each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from concurrent.futures import Future, wait
from itertools import chain

from msgspec.structs import replace

from redproof.execute.checks import Checks
from redproof.execute.confinement.effects import shared_among
from redproof.execute.examiner import Examiner
from redproof.execute.flakiness import Flakiness
from redproof.execute.guesses import Guesses
from redproof.execute.plan import Attempt, Extent, Plan, Rung
from redproof.execute.pool import Pool, Worker
from redproof.execute.sandbox.workspace import Workspace
from redproof.execute.scheduler import NO_ANSWER, Scheduler, Settled
from redproof.execute.suite import Suite
from redproof.execute.twins import LateTwins
from redproof.model import GENERIC, Edit, Mutant
from redproof.model.evidence import Evidence

# A survey that takes longer leaves time to warm up a worker in the surveyor's place.
_SLOW_SURVEY_SECONDS = 1.5
# A defect's run that is red already goes on for this long, or this share of the suite, to name more guards.
_PATIENCE_SECONDS = 5
_PATIENCE_SHARE = 0.03
_USES = {"connect": "connect to", "listen": "listen on", "create": "make files in"}


class Engine:
    """Surveys the unchanged suite in the background, so that mutants can be found meanwhile."""

    def __init__(
        self, workspace: Workspace, suite: Suite, checks: Checks, jobs: int, *, full_matrix: bool
    ) -> None:
        self.suite = suite
        self.checks = checks
        self.pool = Pool(workspace, suite, jobs)
        self._flakiness = Flakiness()
        self.flaky = self._flakiness.flaky
        self.guesses = Guesses(lambda test: suite.seconds.get(test, 0.0))
        self._workspace = workspace
        self._full_matrix = full_matrix
        self._schedulers: list[Scheduler] = []
        self._surveyor = workspace.in_background(self._survey, self.pool.take_new())

    def prepare(self, mutants: Sequence[Mutant]) -> None:
        """Spare workers warm up on the cores that the survey leaves idle."""
        spares = [self._spare() for _ in range(min(self.pool.jobs, len(mutants)) - 1)]
        if spares and wait([self._surveyor], _SLOW_SURVEY_SECONDS).not_done:
            wait(spares)
            spares += [] if self._surveyor.done() else [self._spare()]
        workers = [future.result() for future in (self._surveyor, *spares)]
        for worker in workers:
            self.pool.give_back(worker)
        self.suite.prepare(workers[0].runner, mutants)
        claimed = {check: None for mutant in mutants for check in self.checks.claiming(mutant)}
        list(self.pool.map(lambda worker, check: self.checks.require_green(worker.sandbox, check), claimed))

    @property
    def reason_for_turns(self) -> str:
        """Why workers wait for each other, or ""."""
        allowance = self._workspace.allowance
        uses = [
            f"{_USES.get(each.kind, 'write to')} {each.target}" for each in shared_among(allowance.effects)
        ]
        more = f", and use {len(uses) - 2} more things outside of the project" if len(uses) > 2 else ""
        return " and ".join(uses[:2]) + more if allowance.takes_turns and self.pool.jobs > 1 else ""

    @property
    def seconds_left(self) -> float:
        return sum(scheduler.estimate.seconds_left for scheduler in self._schedulers)

    def examine(self, mutants: Sequence[Mutant], gated: Set[str] = frozenset()) -> Iterator[Settled]:
        twins = LateTwins(self._workspace.pristine, Rung.COLD)
        # By what is run first, which is the mutant with no twin where that would slow every run of it.
        whole = {replace(each, twin=()) if self._has_a_costly_twin(each) else each: each for each in mutants}
        settled = self._settle({each: self._plan(each) for each in whole}, gated)
        return self._with_late_twins(twins, ((whole[each], each.twin, seen) for each, seen in settled))

    def verify(self, evidence: Mapping[Mutant, Evidence]) -> Iterator[Settled]:
        """Everything again, by the reference runner. A generic mutant's guard is first tried by itself."""
        examiner, plans = self._examiner(), {}
        whole = Attempt(Rung.REFERENCE, seconds=sum(self.suite.seconds.values()))
        for mutant, seen in evidence.items():
            guards = tuple(each.test for each in seen.red[:1] if each.test in self.suite.seconds)
            alone = (
                [Attempt(Rung.REFERENCE, Extent.GUESS, guards, whole.seconds)]
                if guards and examiner.needs_one_red(mutant)
                else []
            )
            reaching = self.suite.plan(mutant, needs_one_red=False).reaching
            plans[mutant] = Plan(reaching=reaching, attempts=(*alone, whole))
        settled = ((each, each.twin, seen) for each, seen in self._settle(plans, frozenset()))
        return self._with_late_twins(LateTwins(self._workspace.pristine, Rung.REFERENCE), settled)

    def checked(self, settled: Mapping[Mutant, Evidence]) -> Iterator[Settled]:
        """Those that a check claims, with what the checks say."""
        return self.pool.map(
            lambda worker, mutant: (mutant, self.checks.added_to(settled[mutant], worker.sandbox, mutant)),
            filter(self.checks.claiming, settled),
        )

    def expose_flaky_tests(self, evidence: Sequence[Evidence]) -> None:
        self._flakiness.rerun_guards(self.pool, evidence, list(self.suite.seconds))

    def was_misled(self, evidence: Evidence) -> bool:
        """A flaky test may have stopped the run short of a true guard."""
        return any(each.test in self.flaky for each in evidence.red)

    def close(self) -> None:
        self.pool.close()

    def _settle(self, plans: Mapping[Mutant, Plan], gated: Set[str]) -> Iterator[Settled]:
        """Generic mutants are many, and the defects do not wait for them."""
        workers, examiner = 1 if self.reason_for_turns else self.pool.jobs, self._examiner()
        self._schedulers = [
            Scheduler(self.pool, examiner, own, self.suite.seconds, gated, workers)
            for is_generic in (False, True)
            if (
                own := {
                    mutant: plan for mutant, plan in plans.items() if (mutant.defect == GENERIC) == is_generic
                }
            )
        ]
        return chain.from_iterable(scheduler.settle() for scheduler in self._schedulers)

    def _plan(self, mutant: Mutant) -> Plan:
        return self.suite.plan(mutant, needs_one_red=mutant.defect == GENERIC and not self._full_matrix)

    def _has_a_costly_twin(self, mutant: Mutant) -> bool:
        def rungs(each: Mutant) -> list[Rung]:
            return [attempt.rung for attempt in self._plan(each).attempts[:1]]

        return bool(mutant.twin) and rungs(mutant) > rungs(replace(mutant, twin=()))

    def _with_late_twins(
        self, twins: LateTwins, settled: Iterable[tuple[Mutant, tuple[Edit, ...], Evidence]]
    ) -> Iterator[Settled]:
        """Each comes with the twin that it was run with."""

        def finish(worker: Worker, item: tuple[Mutant, bool, Evidence]) -> Settled:
            mutant, lacks_twin, evidence = item
            if not lacks_twin:
                return mutant, twins.with_tests_respelt(worker.runner, mutant, evidence)
            plan = self._plan(mutant)
            is_known = all(each.test in self.suite.seconds for each in evidence.red)
            tried = twins.tried(worker.runner, mutant, evidence) if is_known else None
            tried = tried or self._examiner().examine(worker.runner, mutant, plan, plan.whole_attempts)
            return mutant, tried or NO_ANSWER

        unfinished = []
        for mutant, twin, evidence in settled:
            if evidence.red and (twin != mutant.twin or twins.may_hide_a_guard(mutant, evidence)):
                unfinished.append((mutant, twin != mutant.twin, evidence))
            else:
                yield mutant, evidence
        yield from self.pool.map(finish, unfinished)

    def _examiner(self) -> Examiner:
        patience = max(_PATIENCE_SECONDS, _PATIENCE_SHARE * sum(self.suite.seconds.values()))
        return Examiner(self._flakiness, self.guesses, None if self._full_matrix else patience)

    def _spare(self) -> Future[Worker]:
        def warmed(worker: Worker) -> Worker:
            worker.runner.warm_up()
            return worker

        return self._workspace.in_background(warmed, self.pool.take_new())

    def _survey(self, worker: Worker) -> Worker:
        self.flaky |= self.suite.survey(worker.runner)
        return worker
