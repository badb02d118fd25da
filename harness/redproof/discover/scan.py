"""Asks each defect class for its changes in each language, and says what was left out."""

import gc
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from redproof.analysis.languages import languages
from redproof.analysis.nearness import near
from redproof.defects import Defect
from redproof.discover.naming import named
from redproof.model import Discovery, Finding, Note
from redproof.project import Project
from redproof.queues import library_packages
from redproof.queues.sites import Sites

# Enough for code that is nested 1,000 levels deep.
_RECURSION_LIMIT = 5000


def scan(project: Project, defects: Sequence[Defect]) -> Discovery:
    with _room_for_trees():
        spoken = languages(project.sources, library_packages(), project.root)
        found = [Sites(project.root, language, project.settings) for language in spoken]
        mutants = [
            mutant
            for defect in defects
            for sites in found
            if defect.name not in sites.program.language.unmutated
            for mutant in named(defect, defect.changes(sites))
        ]
        return Discovery(
            classes=tuple(defect.description for defect in defects),
            mutants=tuple(mutants),
            findings=_findings(defects, found),
            notes=tuple(dict.fromkeys(_notes(project, defects, found))),
        )


def sweep(project: Project, defects: Sequence[Defect], paths: Collection[str]) -> Discovery:
    """Only the findings in these files, and which of them could not be read."""
    found = []
    with _room_for_trees():
        # No parser is loaded for a language that none of the files is in.
        kinds = {path.endswith(".py") for path in paths}
        code = [path for path in project.code if path.endswith(".py") in kinds]
        for language in languages(code, library_packages(), project.root):
            sites = Sites(project.root, language, project.settings)
            sites.program.near = near(sites.program, set(paths).intersection(language.paths))
            found.append(sites)
        findings = tuple(each for each in _findings(defects, found) if each.path in paths)
    notes = (note for sites in found for path, note in sites.program.unreadable.items() if path in paths)
    return Discovery(findings=findings, notes=tuple(notes))


def _findings(defects: Sequence[Defect], found: Sequence[Sites]) -> tuple[Finding, ...]:
    """One for each place and class, however many enqueues lead there; a certain one is preferred."""
    every = [each for defect in defects for sites in found for each in defect.findings(sites)]
    every.sort(key=lambda each: (each.path, each.line, each.column, each.certain))
    return tuple({(each.path, each.line, each.column, each.defect): each for each in every}.values())


def _notes(project: Project, defects: Sequence[Defect], found: Sequence[Sites]) -> Iterator[Note]:
    enqueues = [enqueue for sites in found for enqueue in sites.enqueues]
    for defect in defects:
        if defect.needs_queue and not enqueues:
            yield Note(kind="inapplicable", defect=defect.name, message="No enqueue was found")
        for sites in found:
            if sites.enqueues and (why := sites.program.language.unmutated.get(defect.name)):
                yield Note(kind="inapplicable", defect=defect.name, message=why)
        reasons = [(each.profile.name, defect.harmless_with(each)) for each in enqueues if not each.repeating]
        applies_to = {library for library, reason in reasons if reason is None}
        for library, reason in reasons:
            if reason and library not in applies_to:
                yield Note(kind="inapplicable", defect=defect.name, message=reason)
    for declared in project.settings.queues:
        if not any(enqueue.producer.declared is declared for enqueue in enqueues):
            yield Note(kind="untraced", message=f"No call of the declared queue `{declared.call}` was found")
    for sites in found:
        yield from sites.notes()


@contextmanager
def _room_for_trees() -> Iterator[None]:
    """Syntax trees are deep, and have so many objects that the collector's usual pace doubles the time."""
    limit, thresholds = sys.getrecursionlimit(), gc.get_threshold()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    gc.set_threshold(200_000, 50, 100)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        gc.set_threshold(*thresholds)
