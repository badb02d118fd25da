"""One run, from a project to its results."""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from redproof.execute.cache.evidence import EvidenceStore
from redproof.execute.cache.fingerprints import cache_folder, digest
from redproof.model import Discovery, Judged, Mutant, Note, Results, Source, Test
from redproof.model.errors import NothingJudgedError, UsageError
from redproof.model.evidence import Evidence
from redproof.pipeline.finding import find
from redproof.pipeline.memo import Memo
from redproof.pipeline.request import Progress, Request
from redproof.project import CODE_SUFFIXES, Project, git
from redproof.project.sources import decode
from redproof.report.text import counted
from redproof.report.wording import noted, pressing_notes
from redproof.verdicts import shards
from redproof.verdicts.judge import judge

if TYPE_CHECKING:
    from redproof.execute.engine import Engine
    from redproof.execute.sandbox.workspace import Workspace


class Audit:
    def __init__(self, project: Project, request: Request, progress: Progress) -> None:
        self._project = project
        self._request = request
        self._progress = progress
        self._cache = cache_folder(project) if request.use_cache and not request.verify else None
        self._args = (*project.settings.test_args, *request.test_args)
        self._store: EvidenceStore | None = None
        self._found = Discovery()
        self._chosen: Sequence[Mutant] = ()
        self._evidence: dict[Mutant, Evidence] = {}
        self._notes: list[Note] = []
        self._sources: dict[str, Source] = {}

    def run(self) -> Results:
        """After an interrupt, the results hold what was judged by then, and are marked as partial."""
        began = time.monotonic()
        memo = self._cache and Memo(self._cache, self._project, self._request)
        if memo and (results := memo.recall()):
            return replace(results, seconds=round(time.monotonic() - began, 2))

        from redproof.execute.sandbox.template import CopyNeededError

        copied: set[Path] = set()
        while True:  # each round copies one more of a finite number of links
            try:
                engine, partial = self._run_in_a_workspace(copied)
                break
            except CopyNeededError as needed:
                self._progress.say(f"The tests write to {needed.original}, so each worker gets a copy of it")
                copied.add(needed.original)
        results = replace(self._results(engine), partial=partial, seconds=round(time.monotonic() - began, 2))
        if memo and not (partial or engine.flaky) and (dependencies := engine.suite.dependencies()):
            memo.remember(results, dependencies.outside)
        return results

    def _run_in_a_workspace(self, copied: Set[Path]) -> tuple[Engine, bool]:
        """Also says whether it was interrupted."""
        from redproof.execute.engine import Engine
        from redproof.execute.runners.choice import suite_and_checks
        from redproof.execute.sandbox.workspace import Workspace

        request = self._request
        before = _changes_since(self._project, request.since) if request.since else None
        with ExitStack() as stack:
            workspace = stack.enter_context(closing(Workspace(self._project, copied)))
            suite, checks = suite_and_checks(
                workspace,
                self._args,
                python=request.python,
                cache=self._cache,
                before=before,
                jobs=request.jobs,
            )
            engine = Engine(workspace, suite, checks, request.jobs, full_matrix=request.full_matrix)
            stack.callback(engine.close)
            try:
                mutants = self._prepare(workspace, engine, before)
                if self._cache and (dependencies := suite.dependencies()):
                    options = request.python, self._args, request.full_matrix
                    self._store = stack.enter_context(
                        closing(EvidenceStore(self._cache, self._project, options, dependencies))
                    )
                self._work(engine, mutants)
            except KeyboardInterrupt:
                return engine, True
        return engine, False

    def _prepare(
        self, workspace: Workspace, engine: Engine, before: Mapping[str, bytes | None] | None
    ) -> Sequence[Mutant]:
        """Returns the mutants that this run, or this shard of it, is to judge."""
        self._progress.stage("Finding mutants, and running the unchanged suite")
        self._found = find(self._project, self._request)
        self._chosen = self._found.mutants
        if before is None:
            self._require_mutants()
        engine.prepare([mutant for mutant in self._chosen if mutant.ignored is None])
        if before is not None:
            self._chosen = engine.suite.affected_by(before, self._chosen)
            share = f"{len(self._chosen)} of {len(self._found.mutants)} mutants"
            told = f"the change since {self._request.since} can affect {share}"
            self._notes.append(Note(kind="run", message=told))
        mutants = shards.pick(self._chosen, self._request.shard) if self._request.shard else self._chosen
        self._sources = _sources(workspace, mutants, self._found)
        return mutants

    def _work(self, engine: Engine, mutants: Sequence[Mutant]) -> None:
        self._evidence |= {mutant: Evidence() for mutant in mutants if mutant.ignored is not None}
        active = [mutant for mutant in mutants if mutant.ignored is None]
        seen = self._recalled(engine, active)
        if unknown := [mutant for mutant in active if mutant not in seen]:
            if reason := engine.reason_for_turns:
                self._progress.say(f"Workers take turns wherever the tests {reason}")
            gated = {each.name for each in self._found.classes if each.gated}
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

    def _require_mutants(self) -> None:
        if not self._found.mutants:
            reasons = "".join(f"\n  {noted(note)}" for note in pressing_notes(self._found.notes))
            has_python = any(path.endswith(".py") for path in self._project.sources)
            if self._request.wants_generic:
                hint = "" if has_python else " Generic mutants are made for Python only."
            else:
                hint = " `--generic` mutates any Python code." if has_python else ""
            raise NothingJudgedError(
                f"found nothing to mutate in {counted(len(self._project.sources), 'file')}.{hint}{reasons}"
            )

    def _judged(self, engine: Engine, mutant: Mutant) -> Judged:
        return judge(mutant, self._evidence[mutant], engine.flaky)

    def _results(self, engine: Engine) -> Results:
        request = self._request
        flaky = [
            f"{test} was red on the unchanged code, so it guards nothing" for test in sorted(engine.flaky)
        ]
        return Results(
            project=self._project.root.name,
            test_args=tuple(arg.replace(f"{self._project.root}/", "") for arg in request.test_args),
            fingerprint=_fingerprint(self._project, self._chosen, request),
            shard=request.shard,
            narrowed=bool(request.only or request.since or request.replay),
            classes=self._found.classes,
            tests=(*engine.suite.tests, *(Test(name=name) for name in engine.checks.names)),
            findings=self._found.findings,
            mutants=tuple(self._judged(engine, each) for each in self._chosen if each in self._evidence),
            notes=(
                *self._found.notes,
                *engine.suite.notes,
                *(Note(kind="run", message=message) for message in flaky),
                *self._notes,
            ),
            sources=self._sources,
        )


def _changes_since(project: Project, ref: str) -> dict[str, bytes | None]:
    before = git.contents_before(project.root, ref)
    return {path: content for path, content in before.items() if not project.is_left_out(project.root / path)}


def _told(judged: Judged) -> str:
    return f"{judged.verdict} by {', '.join(judged.guards)}" if judged.guards else judged.verdict


def _sources(workspace: Workspace, mutants: Sequence[Mutant], found: Discovery) -> dict[str, Source]:
    paths = {edit.path for mutant in mutants for edit in (*mutant.edits, *mutant.twin)}
    sources = {}
    for path in sorted(paths.union(finding.path for finding in found.findings)):
        stored = (workspace.pristine / path).read_bytes()
        if stored != (workspace.project.root / path).read_bytes():
            raise UsageError(f"{path} was changed just as the run began; run it again")
        sources[path] = decode(path, stored)
    return sources


def _fingerprint(project: Project, mutants: Sequence[Mutant], request: Request) -> str:
    """Code alone counts: each machine of a CI matrix has logs and other files of its own."""
    code = [each for each in project.digests.items() if each[0].endswith(CODE_SUFFIXES)]
    return digest(code, [mutant.id for mutant in mutants], request.test_args, project.settings)
