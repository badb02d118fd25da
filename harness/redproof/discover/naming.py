"""Turns a class's changes into mutants, each with an id that outlives moved lines and reformatting."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from redproof.defects import Change, Defect
from redproof.model import Edit, Mutant
from redproof.project.sources import mutant_id
from redproof.queues.sites import name_of


def named(defect: Defect, changes: Iterable[Change]) -> Iterator[Mutant]:
    found: dict[tuple[Edit, ...], tuple[str, Mutant]] = {}
    for change in changes:
        if change.edits:
            kind, mutant = found.get(change.edits) or (change.kind, _mutant(defect, change))
            exposes = {*mutant.exposes, change.exposes.address} if change.exposes else mutant.exposes
            gateable = mutant.gateable or change.gateable
            found[change.edits] = kind, replace(mutant, gateable=gateable, exposes=tuple(sorted(exposes)))
    seen: Counter[tuple[str, ...]] = Counter()
    for kind, mutant in sorted(found.values(), key=lambda each: [(e.path, e.start) for e in each[1].edits]):
        identity = (mutant.path, mutant.function, mutant.site, defect.name, kind)
        seen[identity] += 1
        yield replace(mutant, id=mutant_id(*identity, seen[identity]))


def _mutant(defect: Defect, change: Change) -> Mutant:
    file, first, function = change.at.file, change.edits[0], change.at.scope.qualified
    # What many enqueues share, such as an id builder, is not named for the first of them.
    site = (
        change.site
        if change.site and change.site.node.file is file and change.site.function == function
        else None
    )
    return Mutant(
        id="",
        defect=defect.name,
        path=file.path,
        line=file.line_of(first),
        function=function,
        site=site.name if site else name_of(change.at),
        summary=change.summary,
        edits=merged(change.edits),
        twin=merged(change.twin),
        respelling=change.respelling,
        gateable=change.gateable,
        invented=change.invented,
        library=change.library.name if change.library else None,
    )


def merged(edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """So that no two share a start, and none lies inside another."""
    edits = list(dict.fromkeys(edits))
    by_start: dict[tuple[str, int], Edit] = {}
    for edit in edits:
        if any(each.path == edit.path and each.start < edit.start < each.end for each in edits):
            continue
        if other := by_start.get((edit.path, edit.start)):
            first, second = sorted((other, edit), key=lambda each: each.end)
            edit = replace(second, text=first.text + second.text)
        by_start[edit.path, edit.start] = edit
    return tuple(by_start.values())
