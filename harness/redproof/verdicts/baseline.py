"""The file of accepted gaps, and what a run can tell about its entries."""

from pathlib import Path

from msgspec.structs import replace

from redproof.model import Accepted, Baseline, Finding, Judged, Results
from redproof.model.errors import UsageError
from redproof.model.stored import one_item_a_line, read_document, write_atomically
from redproof.verdicts.gaps import (
    gated_classes,
    gated_findings,
    gated_gaps,
    is_gap,
    live_findings,
    sees_everything,
)
from redproof.verdicts.migration import todays_ids

FORMAT = 2
VANISHED = (
    "The baseline expects mutants of this class, and there are none. If its enqueues are no longer traced,"
    " declare their call under `queues`; if its sites are really gone, run with --update-baseline"
)


def read_baseline(path: Path) -> Baseline:
    if not path.exists():
        raise UsageError(f"the baseline {path} does not exist; add --update-baseline to create it")
    file, here = path.resolve(), Path.cwd()
    name = file.relative_to(here).as_posix() if file.is_relative_to(here) else file.name
    return replace(read_document(path, Baseline, "baseline", FORMAT), name=name)


def update_baseline(path: Path, results: Results) -> None:
    """Accepts the run's gaps and drops closed ones. An interrupted run changes no entry."""
    # Reading first refuses a file that is something else, which would otherwise be lost.
    old = migrated(read_baseline(path) if path.exists() and path.stat().st_size else Baseline(()), results)
    entries, expected = {entry.id: entry for entry in old.accepted}, set(old.expected or ())
    if not results.partial:
        for entry in (*settled_entries(old, results), *(entry for entry, _ in _lost(old, results))):
            entries.pop(entry.id, None)
        entries |= {entry.id: entry for entry in _todays_entries(results)}
        expected -= set(vanished_classes(old, results))
        expected |= gated_classes(results) & {each.name for each in results.classes if each.found}
    accepted = sorted(entries.values(), key=lambda each: (each.path, each.function, each.defect, each.id))
    document = {"format": FORMAT, "expected": sorted(expected), "accepted": accepted}
    write_atomically(path.resolve(), one_item_a_line(document))


def migrated(baseline: Baseline, results: Results) -> Baseline:
    """With today's ids on the entries of format 1, as far as the run has met their gaps."""
    ids = todays_ids(baseline.accepted, results)
    classes = tuple(entry.defect for entry in baseline.accepted)
    return replace(
        baseline,
        accepted=tuple(replace(each, id=ids.get(each.id, each.id)) for each in baseline.accepted),
        expected=classes if baseline.expected is None else baseline.expected,
    )


def with_lost_protections(results: Results, baseline: Baseline | None) -> Results:
    """An exposed site is a finding if the baseline has the unguarded protection that it has lost."""
    own = tuple(each for each in results.findings if each not in results.exposures)
    # Most defects are found by lint too, and once is enough.
    results = replace(results, findings=own)
    accepted = {entry.id for entry in baseline.accepted} if baseline else set()
    told = {
        (each.path, each.function) for name, each in gated_findings(results).items() if name not in accepted
    }
    lost = (
        each for _, each in _lost(baseline or Baseline(()), results) if (each.path, each.function) not in told
    )
    return replace(results, findings=own + tuple(dict.fromkeys(lost)))


def vanished_classes(baseline: Baseline, results: Results) -> list[str]:
    """Gated classes that had mutants when the baseline was written, and now have none."""
    empty = gated_classes(results) & {each.name for each in results.classes if each.found == 0}
    return sorted(empty.intersection(baseline.expected or ()))


def settled_entries(baseline: Baseline, results: Results) -> tuple[Accepted, ...]:
    """Those that the run shows to be caught, suppressed or gone. Silence settles nothing."""
    still_open = {mutant.id: is_gap(mutant) for mutant in results.mutants}
    still_open |= dict.fromkeys(live_findings(results), True)
    searched = {defect.name for defect in results.classes} if sees_everything(results) else set()
    unreadable = {note.path for note in results.notes if note.kind == "unreadable"}
    is_blind = any(note.kind == "blind" for note in results.notes)

    def is_settled(entry: Accepted) -> bool:
        if entry.id in still_open:
            return not still_open[entry.id]
        return entry.defect in searched and entry.path not in unreadable and not is_blind

    return tuple(filter(is_settled, baseline.accepted))


def closed_entries(baseline: Baseline, results: Results) -> tuple[Accepted, ...]:
    """The settled ones, unless they went because the bug is now in the code, or out of sight."""
    accepted = {entry.id for entry in baseline.accepted}
    new = (each for name, each in live_findings(results).items() if name not in accepted)
    troubled = {(each.path, each.function) for each in new}
    lost = {entry for entry, _ in _lost(baseline, results)}
    judged, vanished = {mutant.id for mutant in results.mutants}, vanished_classes(baseline, results)
    return tuple(
        entry
        for entry in settled_entries(baseline, results)
        if entry.id in judged
        or not (entry in lost or entry.defect in vanished or (entry.path, entry.function) in troubled)
    )


def _lost(baseline: Baseline, results: Results) -> list[tuple[Accepted, Finding]]:
    exposed = {(each.defect, each.address): each for each in results.exposures if each.ignored is None}
    return [
        (entry, exposed[entry.defect, address])
        for entry in baseline.accepted
        for address in entry.exposes
        if (entry.defect, address) in exposed
    ]


def _todays_entries(results: Results) -> list[Accepted]:
    exposed = {(each.defect, each.address) for each in results.exposures}

    def entry(name: str, item: Judged | Finding, summary: str, exposes: tuple[str, ...] = ()) -> Accepted:
        return Accepted(
            path=item.path,
            function=item.function,
            site=item.site,
            defect=item.defect,
            id=name,
            summary=summary,
            # A site shares its address with any other of the same task in its function.
            exposes=tuple(each for each in exposes if (item.defect, each) not in exposed),
        )

    return [
        *(entry(gap.id, gap, gap.summary, gap.exposes) for gap in gated_gaps(results)),
        *(entry(name, each, each.message) for name, each in gated_findings(results).items()),
    ]
