"""Asks each defect class for its changes in each language, and says what was left out."""

import gc
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial

from redproof.analysis.language import Language
from redproof.analysis.languages import languages
from redproof.analysis.nearness import near
from redproof.defects import Defect
from redproof.discover.naming import named
from redproof.discover.omissions import omissions
from redproof.model import Discovery, Finding
from redproof.project import Project
from redproof.project.pins import pinned
from redproof.queues import library_packages
from redproof.queues.sites import Sites
from redproof.queues.strangers import strangers

# Enough for code that is nested 1,000 levels deep.
_RECURSION_LIMIT = 5000


def scan(project: Project, defects: Sequence[Defect]) -> Discovery:
    sources = set(project.code)
    with _room_for_trees():
        spoken = languages(project.traced, library_packages(), project.root)
        every = (_sites(project, language, sources) for language in spoken)
        found = [sites for sites in every if _is_audited(project, sites)]
        mutants = [
            mutant
            for defect in defects
            for sites in found
            if defect.name not in sites.program.language.unmutated
            for mutant in named(defect, defect.changes(sites))
            if all(edit.path in sources for edit in mutant.edits)
        ]
        exposures = (each for defect in defects for sites in found for each in defect.exposures(sites))
        return Discovery(
            classes=tuple(defect.description for defect in defects),
            mutants=tuple(mutants),
            findings=_findings(defects, found, sources),
            exposures=tuple(dict.fromkeys(each for each in exposures if each.path in sources)),
            notes=tuple(dict.fromkeys(omissions(project, defects, found))),
        )


def sweep(project: Project, defects: Sequence[Defect], paths: Collection[str]) -> Discovery:
    """Only the findings in these files, and which of them could not be read."""
    found = []
    with _room_for_trees():
        # No parser is loaded for a language that none of the files is in.
        kinds = {path.endswith(".py") for path in paths}
        code = [path for path in project.traced if path.endswith(".py") in kinds]
        for language in languages(code, library_packages(), project.root):
            sites = _sites(project, language, paths)
            sites.program.near = near(sites.program, set(paths).intersection(language.paths))
            found.append(sites)
        findings = _findings(defects, found, paths)
    notes = (note for sites in found for path, note in sites.program.unreadable.items() if path in paths)
    return Discovery(findings=findings, notes=tuple(notes))


def _sites(project: Project, language: Language, sources: Collection[str]) -> Sites:
    return Sites(project.root, language, project.settings, sources, cache(partial(pinned, project)))


def _is_audited(project: Project, sites: Sites) -> bool:
    """A second language is, if it has queue code."""
    if not sites.program.sources or sites.program.sources[0] in project.sources:
        return bool(sites.program.sources)
    is_declared = project.settings.queues and any(each.producer.declared for each in sites.enqueues)
    return bool(sites.libraries.imported or is_declared or any(strangers(sites.program, by_name_too=False)))


def _findings(
    defects: Sequence[Defect], found: Iterable[Sites], paths: Collection[str]
) -> tuple[Finding, ...]:
    """One for each place and class, however many enqueues lead there; a certain one is preferred."""
    every = [each for sites in found for defect in defects for each in defect.findings(sites)]
    every.sort(key=lambda each: (each.path, each.line, each.column, not each.certain, each.only_if_new))
    first: dict[tuple[str, int, int, str], Finding] = {}
    for each in every:
        first.setdefault((each.path, each.line, each.column, each.defect), each)
    return tuple(each for each in first.values() if each.path in paths)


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
