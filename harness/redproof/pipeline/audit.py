"""One run, from a project to its results."""

import os
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from redproof.execute.cache.fingerprints import cache_folder, digest
from redproof.model import GENERIC, Discovery, Mutant, Note, Results, Test
from redproof.model.errors import NothingJudgedError, RedproofError, UsageError
from redproof.pipeline.finding import find
from redproof.pipeline.memo import Memo
from redproof.pipeline.redaction import redacted
from redproof.pipeline.request import Progress, Request
from redproof.pipeline.since import Change
from redproof.pipeline.suite_audit import SuiteAudit
from redproof.project import CODE_SUFFIXES, Project
from redproof.project.secrets import secrets_of
from redproof.project.sources import decode
from redproof.report.text import counted
from redproof.report.wording import noted, pressing_notes
from redproof.verdicts import shards


class Audit:
    def __init__(self, project: Project, request: Request, progress: Progress) -> None:
        self._project = project
        self._request = request
        self._progress = progress
        self._cache = cache_folder(project) if request.use_cache and not request.verify else None
        self._discovery: Discovery | None = None
        self._parts: list[SuiteAudit] = []
        self._notes: list[Note] = []

    def run(self) -> Results:
        """After an interrupt, the results hold what was judged by then, and are marked as partial."""
        began = time.monotonic()
        memo = self._cache and Memo(self._cache, self._project, self._request)
        if memo and (results := memo.recall()):
            return replace(results, seconds=round(time.monotonic() - began, 2))
        partial = False
        try:
            self._audit_each_language()
        except KeyboardInterrupt:
            partial = True
        results = redacted(self._results(), secrets_of(self._project))
        results = replace(results, partial=partial, seconds=round(time.monotonic() - began, 2))
        if memo and not partial and len(self._parts) == 1 and (dependencies := self._parts[0].dependencies()):
            memo.remember(results, dependencies.outside)
        return results

    def _audit_each_language(self) -> None:
        """The arguments for the tests are those of the project's main language."""
        project, request = self._project, self._request
        change = Change(project, request, request.since) if request.since else None
        try:
            self._audit(project, request, change)
        except RedproofError as error:
            if not self._is_needless():
                raise
            self._notes.append(
                Note(kind="run", message=f"A suite with no gated mutant was left out: {error}")
            )
        if self._discovery and self._mutants_of(other := self._other_language):
            try:
                self._audit(other, replace(request, test_args=()), change)
            except UsageError as error:
                message = f"Queue code in a second language cannot be tested: {error}. Or `exclude` it"
                self._notes.append(Note(kind="blind" if self._matters(other) else "run", message=message))

    def _audit(self, project: Project, request: Request, change: Change | None) -> None:
        self._parts.append(part := SuiteAudit(project, request, self._progress, self._cache, change))
        part.run(lambda: self._mutants_of(project), self._gated)

    @cached_property
    def _other_language(self) -> Project:
        return Project(
            self._project.root,
            replace(self._project.settings, test_args=()),
            is_for_node=not self._project.is_for_node,
        )

    def _is_needless(self) -> bool:
        """The gate can do without the main language's suite where the queue is in the other."""
        has_two = len(self._project.code) > len(self._project.sources)
        return has_two and self._matters(self._other_language) and not self._matters(self._project)

    def _matters(self, project: Project) -> bool:
        counted_in = {*self._gated(), GENERIC}
        return any(each.defect in counted_in and each.gateable for each in self._mutants_of(project))

    def _gated(self) -> set[str]:
        return {each.name for each in self._found().classes if each.gated}

    def _mutants_of(self, project: Project) -> Sequence[Mutant]:
        """One in no source at all, such as an undone fix to a template, goes with the main language."""
        others = set(self._project.code).difference(self._project.sources)
        return [
            each for each in self._found().mutants if (each.path in others) == (project is not self._project)
        ]

    def _found(self) -> Discovery:
        if not self._discovery:
            found = find(self._project, self._request)
            if not (found.mutants or found.findings):
                reasons = "".join(f"\n  {noted(note)}" for note in pressing_notes(found.notes))
                raise NothingJudgedError(self._nothing_to_mutate() + reasons)
            self._notes += [] if found.mutants else [Note(kind="blind", message=self._nothing_to_mutate())]
            self._discovery = found
        return self._discovery

    def _nothing_to_mutate(self) -> str:
        has_python = any(path.endswith(".py") for path in self._project.sources)
        if self._request.wants_generic:
            hint = "" if has_python else " Generic mutants are made for Python only."
        else:
            hint = " `--generic` mutates any Python code." if has_python else ""
        return f"found nothing to mutate in {counted(len(self._project.sources), 'file')}.{hint}"

    def _results(self) -> Results:
        project, request, parts = self._project, self._request, self._parts
        found = self._discovery or Discovery()
        chosen = [mutant for part in parts for mutant in part.chosen]
        share = f"the change since {request.since} can affect {len(chosen)} of {len(found.mutants)} mutants"
        flagged = {each.path for each in found.findings}
        sources = {path: decode(path, (project.root / path).read_bytes()) for path in flagged}
        sources |= {path: source for part in parts for path, source in part.sources.items()}
        checks = dict.fromkeys(name for part in parts for name in part.checks)
        return Results(
            project=project.root.name,
            folder=_folder_in_repository(project),
            test_args=tuple(arg.replace(f"{project.root}/", "") for arg in request.test_args),
            fingerprint=_fingerprint(project, chosen, request),
            shard=request.shard,
            narrowed=bool(request.only or request.since or request.replay),
            classes=found.classes,
            tests=(*(test for part in parts for test in part.tests), *(Test(name=name) for name in checks)),
            findings=found.findings,
            exposures=found.exposures,
            mutants=tuple(sorted((each for part in parts for each in part.judged), key=shards.order)),
            notes=(
                *found.notes,
                *self._notes,
                *([Note(kind="run", message=share)] if request.since else ()),
                *(note for part in parts for note in part.notes),
            ),
            sources=dict(sorted(sources.items())),
        )


def _folder_in_repository(project: Project) -> str:
    """A checkout with no `.git` is still known to GitHub by its place in the workspace."""
    has_git = (project.top / ".git").exists()
    top = project.top if has_git else Path(os.environ.get("GITHUB_WORKSPACE") or project.root).resolve()
    parts = project.root.relative_to(top).parts if project.root.is_relative_to(top) else ()
    return "".join(f"{part}/" for part in parts)


def _fingerprint(project: Project, mutants: Sequence[Mutant], request: Request) -> str:
    """Code alone counts: each machine of a CI matrix has logs and other files of its own."""
    code = [each for each in project.digests.items() if each[0].endswith(CODE_SUFFIXES)]
    return digest(code, [mutant.id for mutant in mutants], request.test_args, project.settings)
