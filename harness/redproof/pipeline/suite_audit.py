"""The part of a run that one test command covers."""

from collections.abc import Callable, Iterable, Sequence, Set
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from redproof.execute.cache.evidence import EvidenceStore
from redproof.execute.cache.fingerprints import Dependencies
from redproof.model import Judged, Mutant, Note, Source, Test
from redproof.model.errors import UsageError
from redproof.model.evidence import Evidence
from redproof.pipeline.request import Progress, Request
from redproof.pipeline.since import Change
from redproof.project import Project
from redproof.project.sources import decode
from redproof.verdicts import shards
from redproof.verdicts.judge import judge

if TYPE_CHECKING:
    from redproof.execute.engine import Engine
    from redproof.execute.sandbox.workspace import Workspace


class SuiteAudit:
    """What it has found out stays in its attributes, also after an interrupt."""

    def __init__(
        self,
        project: Project,
        request: Request,
        progress: Progress,
        cache: Path | None,
        change: Change | None,
    ) -> None:
        self._project = project
        self._request = request
        self._progress = progress
        self._cache = cache
        self._change = change
        self._args = (*project.settings.test_args, *request.test_args)
        self._store: EvidenceStore | None = None
        self._evidence: dict[Mutant, Evidence] = {}
        self._notes: list[Note] = []
        self._engine: Engine | None = None
        # By the change, for all shards.
        self.chosen: Sequence[Mutant] = ()
        self.sources: dict[str, Source] = {}

    def run(self, find: Callable[[], Sequence[Mutant]], gated: Callable[[], Set[str]]) -> None:
        """The two are called once the survey is under way."""
        from redproof.execute.sandbox.template import CopyNeededError

        copied: set[Path] = set()
        while True:  # each round copies one more of a finite number of links
            try:
                return self._run_in_a_workspace(copied, find, gated)
            except CopyNeededError as needed:
                self._progress.say(f"The tests write to {needed.original}, so each worker gets a copy of it")
                copied.add(needed.original)

    @property
    def judged(self) -> list[Judged]:
        flaky = self._engine.flaky if self._engine else set()
        return [judge(each, self._evidence[each], flaky) for each in self.chosen if each in self._evidence]

    @property
    def tests(self) -> tuple[Test, ...]:
        return self._engine.suite.tests if self._engine else ()

    @property
    def checks(self) -> tuple[str, ...]:
        return self._engine.checks.names if self._engine else ()

    @property
    def notes(self) -> list[Note]:
        if not (engine := self._engine):
            return []
        flaky = (
            f"{test} was red on the unchanged code, so it guards nothing" for test in sorted(engine.flaky)
        )
        return [*engine.suite.notes, *(Note(kind="run", message=message) for message in flaky), *self._notes]

    def dependencies(self) -> Dependencies | None:
        """None where the same files might give other results."""
        return self._engine.suite.dependencies() if self._engine and not self._engine.flaky else None

    def _run_in_a_workspace(
        self, copied: Set[Path], find: Callable[[], Sequence[Mutant]], gated: Callable[[], Set[str]]
    ) -> None:
        from redproof.execute.engine import Engine
        from redproof.execute.runners.choice import suite_and_checks
        from redproof.execute.sandbox.workspace import Workspace

        request = self._request
        with ExitStack() as stack:
            workspace = stack.enter_context(closing(Workspace(self._project, copied)))
            suite, checks = suite_and_checks(
                workspace,
                self._args,
                python=request.python,
                cache=self._cache,
                before=self._change.before if self._change else None,
                jobs=request.jobs,
            )
            engine = Engine(workspace, suite, checks, request.jobs, full_matrix=request.full_matrix)
            stack.callback(engine.close)
            self._progress.stage("Finding mutants, and running the unchanged suite")
            if not (found := find()):
                return
            self._engine = engine
            mutants = self._prepare(workspace, engine, found)
            if self._cache and (dependencies := suite.dependencies()):
                options = request.python, self._args, request.full_matrix
                self._store = stack.enter_context(
                    closing(EvidenceStore(self._cache, self._project, options, dependencies))
                )
            self._work(engine, mutants, gated())

    def _prepare(self, workspace: Workspace, engine: Engine, found: Sequence[Mutant]) -> Sequence[Mutant]:
        """Returns the mutants that this run, or this shard of it, is to judge."""
        self.chosen = found
        altered = self._change.altered(found) if self._change else set()
        engine.prepare([mutant for mutant in found if mutant.ignored is None])
        if self._change:
            affected = altered.union(engine.suite.affected_by(self._change.before, found))
            self.chosen = [mutant for mutant in found if mutant in affected]
        mutants = shards.pick(self.chosen, self._request.shard) if self._request.shard else self.chosen
        for path in sorted({edit.path for mutant in mutants for edit in (*mutant.edits, *mutant.twin)}):
            stored = (workspace.pristine / path).read_bytes()
            if stored != (self._project.root / path).read_bytes():
                raise UsageError(f"{path} was changed just as the run began; run it again")
            self.sources[path] = decode(path, stored)
        return mutants

    def _work(self, engine: Engine, mutants: Sequence[Mutant], gated: Set[str]) -> None:
        self._evidence |= {mutant: Evidence() for mutant in mutants if mutant.ignored is not None}
        active = [mutant for mutant in mutants if mutant.ignored is None]
        seen = self._recalled(engine, active)
        if unknown := [mutant for mutant in active if mutant not in seen]:
            if reason := engine.reason_for_turns:
                self._progress.say(f"Workers take turns wherever the tests {reason}")
            seen |= self._gather(engine, "Running mutants", unknown, engine.examine(unknown, gated))
        self._progress.stage("Looking for flaky tests")
        engine.expose_flaky_tests(list(seen.values()))
        if misled := [mutant for mutant in active if engine.was_misled(seen[mutant])]:
            seen |= self._gather(
                engine, "Running mutants without the flaky tests", misled, engine.examine(misled)
            )
        if self._request.verify:
            seen = self._verified(engine, seen)
        if any(map(engine.checks.claiming, seen)):
            self._progress.stage("Running the checks")
            self._evidence.update(engine.checked(seen))

    def _recalled(self, engine: Engine, mutants: Sequence[Mutant]) -> dict[Mutant, Evidence]:
        if not (store := self._store):
            return {}
        for mutant in mutants:
            engine.guesses.learn(mutant, store.last_seen(mutant))
        recalled = {mutant: evidence for mutant in mutants if (evidence := store.recall(mutant))}
        self._keep(engine, recalled.items())
        return recalled

    def _gather(
        self,
        engine: Engine,
        stage: str,
        mutants: Sequence[Mutant],
        examined: Iterable[tuple[Mutant, Evidence]],
    ) -> dict[Mutant, Evidence]:
        self._progress.stage(stage)
        seen: dict[Mutant, Evidence] = {}
        self._progress.advance(0, len(mutants), lambda: engine.seconds_left)
        for mutant, evidence in examined:
            seen[mutant] = evidence
            self._keep(engine, [(mutant, evidence)])
            if self._store:
                self._store.remember(mutant, evidence)
            self._progress.advance(len(seen), len(mutants), lambda: engine.seconds_left)
        return seen

    def _keep(self, engine: Engine, settled: Iterable[tuple[Mutant, Evidence]]) -> None:
        """A mutant that a check claims is not judged until the check has had its say."""
        self._evidence.update(each for each in settled if not engine.checks.claiming(each[0]))

    def _verified(self, engine: Engine, quick: dict[Mutant, Evidence]) -> dict[Mutant, Evidence]:
        """The reference runner's verdict is the one that stands."""
        plain = self._gather(engine, "Verifying the plain way", list(quick), engine.verify(quick))
        pairs = [
            (judge(each, quick[each], engine.flaky), judge(each, plain[each], engine.flaky)) for each in quick
        ]
        differing = [
            (one, other)
            for one, other in pairs
            if one.verdict != other.verdict or not {*one.guards} <= {*other.guards}
        ]
        for one, other in differing:
            message = f"verify: {one.id} was {_told(one)}, but the plain run disagrees: {_told(other)}"
            self._notes.append(Note(kind="run", message=message, path=one.path, line=one.line))
        agreed = f"verify: {len(pairs) - len(differing)} of {len(pairs)} verdicts agree with the plain run"
        self._notes.append(Note(kind="run", message=agreed))
        return plain


def _told(judged: Judged) -> str:
    return f"{judged.verdict} by {', '.join(judged.guards)}" if judged.guards else judged.verdict
