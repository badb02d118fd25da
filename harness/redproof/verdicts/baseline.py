"""The file of accepted gaps, and what a run can tell about its entries."""

from collections import Counter
from pathlib import Path

import msgspec

from redproof.model import FORMAT, GENERIC, Finding, Judged, Record, Results, Verdict
from redproof.model.errors import UsageError
from redproof.model.stored import PastMutant, PastRun, one_item_a_line, read_document, write_atomically
from redproof.project.sources import mutant_id


class Entry(Record, frozen=True, order=True, kw_only=True):
    """Matched by `id` alone. It holds no line number, so moved code leaves the file as it is."""

    path: str
    function: str = ""
    defect: str = msgspec.field(name="class")
    id: str
    summary: str = ""


class Baseline(Record, frozen=True):
    accepted: tuple[Entry, ...]
    # What reports call its file. They get published, so it is never an absolute path.
    name: str = ""


def is_gap(mutant: Judged | PastMutant) -> bool:
    return mutant.verdict not in (Verdict.CAUGHT, Verdict.IGNORED)


def gated_gaps(results: Results) -> list[Judged]:
    gated = {defect.name for defect in results.classes if defect.gated} - {GENERIC}
    return [
        mutant for mutant in results.mutants if mutant.defect in gated and mutant.gateable and is_gap(mutant)
    ]


def certain_findings(results: Results) -> dict[str, Finding]:
    """By id. A finding is named by its rank in its function, so a second one there is new."""
    seen: Counter[tuple[str, str, str]] = Counter()
    found = {}
    for finding in sorted(results.findings, key=lambda finding: (finding.path, finding.line, finding.column)):
        if finding.certain and finding.ignored is None:
            place = (finding.path, finding.function, finding.defect)
            seen[place] += 1
            found[mutant_id("finding", *place, seen[place])] = finding
    return found


def sees_everything(results: Results | PastRun) -> bool:
    return not (results.narrowed or results.partial or results.shard)


def closed_entries(baseline: Baseline, results: Results) -> tuple[Entry, ...]:
    """Those that the run shows to be caught, suppressed or gone. Silence closes nothing."""
    still_open = {mutant.id: is_gap(mutant) for mutant in results.mutants}
    still_open |= dict.fromkeys(certain_findings(results), True)
    searched = {defect.name for defect in results.classes} if sees_everything(results) else set()
    unreadable = {note.path for note in results.notes if note.kind == "unreadable"}

    def is_closed(entry: Entry) -> bool:
        if entry.id in still_open:
            return not still_open[entry.id]
        return entry.defect in searched and entry.path not in unreadable

    return tuple(filter(is_closed, baseline.accepted))


def read_baseline(path: Path) -> Baseline:
    if not path.exists():
        raise UsageError(f"the baseline {path} does not exist; add --update-baseline to create it")
    file, here = path.resolve(), Path.cwd()
    name = file.relative_to(here).as_posix() if file.is_relative_to(here) else file.name
    return Baseline(read_document(path, Baseline, "baseline").accepted, name)


def update_baseline(path: Path, results: Results) -> None:
    """Accepts the run's gaps and drops closed ones. An interrupted run changes no entry."""
    # Reading first refuses a file that is something else, which would otherwise be lost.
    old = read_baseline(path) if path.exists() and path.stat().st_size else Baseline(())
    entries = {entry.id: entry for entry in old.accepted}
    if not results.partial:
        for entry in closed_entries(old, results):
            entries.pop(entry.id, None)
        entries |= {entry.id: entry for entry in _todays_entries(results)}
    write_atomically(
        path.resolve(), one_item_a_line({"format": FORMAT, "accepted": sorted(entries.values())})
    )


def _todays_entries(results: Results) -> list[Entry]:
    gaps = [(gap.id, gap, gap.summary) for gap in gated_gaps(results)]
    findings = [(name, finding, finding.message) for name, finding in certain_findings(results).items()]
    return [
        Entry(path=item.path, function=item.function, defect=item.defect, id=name, summary=summary)
        for name, item, summary in gaps + findings
    ]
