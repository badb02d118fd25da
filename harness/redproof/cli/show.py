"""`redproof show`."""

import sys
from argparse import Namespace
from collections.abc import Mapping, Sequence
from contextlib import suppress

from redproof.cli.arguments import DEFAULT_OUT
from redproof.defects import built_in
from redproof.model import DefectClass, Mutant, Source
from redproof.model.errors import Exit, UsageError
from redproof.model.stored import read_results
from redproof.pipeline.finding import find
from redproof.pipeline.request import Request, open_project
from redproof.project import Project
from redproof.project.sources import decode
from redproof.report import diffs, terminal

Shown = tuple[Mutant, Mapping[str, Source], Sequence[DefectClass]]


def main(options: Namespace) -> Exit:
    project = open_project(options.project, options.settings)
    mutant, sources, classes = _as_judged(project, options) or _as_it_is_now(project, options.id)
    if not (options.patch or options.twin):
        terminal.print_mutant(mutant, sources, next(each for each in classes if each.name == mutant.defect))
    elif options.twin and not mutant.twin:
        raise UsageError(f"{mutant.id} has no twin")
    else:
        sys.stdout.buffer.write(diffs.patch(mutant.twin if options.twin else mutant.edits, sources))
    return Exit.PASSED


def _as_judged(project: Project, options: Namespace) -> Shown | None:
    """From the last run, unless the code has changed since."""
    with suppress(UsageError, OSError, SyntaxError, UnicodeDecodeError):
        results = read_results(options.out or options.project / DEFAULT_OUT)
        for mutant in results.mutants:
            if mutant.id == options.id and _sources(project, mutant).items() <= results.sources.items():
                return mutant, results.sources, results.classes
    return None


def _as_it_is_now(project: Project, mutant_id: str) -> Shown:
    # The queue's classes read a few files, and the others read them all.
    found = find(project, Request(classes=tuple(each.name for each in built_in() if each.needs_queue)))
    if all(each.id != mutant_id for each in found.mutants):
        found = find(project, Request(only=(mutant_id,)))
    mutant = next(each for each in found.mutants if each.id == mutant_id)
    return mutant, _sources(project, mutant), found.classes


def _sources(project: Project, mutant: Mutant) -> dict[str, Source]:
    paths = {edit.path for edit in (*mutant.edits, *mutant.twin)}
    return {path: decode(path, (project.root / path).read_bytes()) for path in paths}
