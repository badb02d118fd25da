"""One run, from a project to its results."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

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
        self._found = Discovery()
        self._chosen: Sequence[Mutant] = ()
        self._evidence: dict[Mutant, Evidence] = {}
        self._notes: list[Note] = []
        self._sources: dict[str, Source] = {}

    def run(self) -> Results:
        """After an interrupt, the results hold what was judged by then, and are marked as partial."""
        began = time.monotonic()
        project, request = self._project, self._request
        folder = cache_folder(project) if request.use_cache and not request.verify else None
        memo = folder and Memo(folder, project, request)
        if memo and (results := memo.recall()):
            return replace(results, seconds=round(time.monotonic() - began, 2))

        from redproof.execute.sandbox.workspace import Workspace
        from redproof.execute.suites import start_engine

        before = _changes_since(project, request.since) if request.since else None
        with closing(Workspace(project)) as workspace:
            args = (*project.settings.test_args, *request.test_args)
            with closing(start_engine(workspace, request.python, args, request.jobs)) as engine:
                try:
                    self._work(engine, self._prepare(workspace, engine, before), folder)
                    partial = False
                except KeyboardInterrupt:
                    partial = True
        results = replace(self._results(engine), partial=partial, seconds=round(time.monotonic() - began, 2))
        if memo and not (partial or engine.unsteady) and (inputs := engine.inputs()):
            memo.remember(results, inputs)
        return results

    def _prepare(
        self, workspace: Workspace, engine: Engine, before: Mapping[str, bytes | None] | None
    ) -> Sequence[Mutant]:
        """Returns the mutants that this run, or this shard of it, is to judge."""
        self._progress.stage("Finding mutants, and running the unchanged suite")
        keep_affected = None if before is None else engine.follow_change(before)
        self._found = find(self._project, self._request)
        self._chosen = self._found.mutants
        if not keep_affected:
            self._require_mutants()
        engine.prepare([mutant for mutant in self._chosen if mutant.ignored is None])
        if keep_affected:
            self._chosen = keep_affected(self._chosen)
            share = f"{len(self._chosen)} of {len(self._found.mutants)} mutants"
            told = f"the change since {self._request.since} can affect {share}"
            self._notes.append(Note(kind="run", message=told))
        mutants = shards.pick(self._chosen, self._request.shard) if self._request.shard else self._chosen
        self._sources = _sources(workspace, mutants, self._found)
        return mutants

    def _work(self, engine: Engine, mutants: Sequence[Mutant], cache: Path | None) -> None:
        self._evidence |= {mutant: Evidence() for mutant in mutants if mutant.ignored is not None}
        active = [mutant for mutant in mutants if mutant.ignored is None]
        if cache:
            engine.use_memory(cache, full_matrix=self._request.full_matrix)
        self._examine(engine, active, "Running mutants", plain=False)
        self._progress.stage("Looking for flaky tests")
        engine.expose_unsteady_tests(list(self._evidence.values()))
        misled = [each for each in active if engine.was_misled(self._evidence[each])]
        self._examine(engine, misled, "Running mutants without the flaky tests", plain=False)
        if self._request.verify:
            self._verify(engine, active)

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

    def _examine(self, engine: Engine, mutants: Sequence[Mutant], stage: str, *, plain: bool) -> None:
        if not mutants:
            return
        self._progress.stage(stage)
        examined = engine.examine(mutants, full_matrix=self._request.full_matrix, plain=plain)
        for done, (mutant, evidence) in enumerate(examined, 1):
            self._evidence[mutant] = evidence
            self._progress.advance(done, len(mutants))

    def _verify(self, engine: Engine, mutants: Sequence[Mutant]) -> None:
        """The plain verdict is the one that stands."""
        warm = [self._judged(engine, mutant) for mutant in mutants]
        self._examine(engine, mutants, "Verifying the plain way", plain=True)
        pairs = zip(warm, (self._judged(engine, mutant) for mutant in mutants), strict=True)
        differing = [
            (one, other) for one, other in pairs if (one.verdict, one.guards) != (other.verdict, other.guards)
        ]
        for one, other in differing:
            message = f"verify: {one.id} was {_told(one)}, but the plain run disagrees: {_told(other)}"
            self._notes.append(Note(kind="run", message=message, path=one.path, line=one.line))
        agreed = (
            f"verify: {len(mutants) - len(differing)} of {len(mutants)} verdicts agree with the plain run"
        )
        self._notes.append(Note(kind="run", message=agreed))

    def _judged(self, engine: Engine, mutant: Mutant) -> Judged:
        return judge(mutant, self._evidence[mutant], engine.unsteady)

    def _results(self, engine: Engine) -> Results:
        request = self._request
        flaky = [
            f"{test} was red on the unchanged code, so it guards nothing" for test in sorted(engine.unsteady)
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
