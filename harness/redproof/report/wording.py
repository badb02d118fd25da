"""What every report says about a verdict, a gap and the gate."""

import math
import shlex
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from redproof.model import (
    GENERIC,
    DefectClass,
    Double,
    Failure,
    Finding,
    Judged,
    Mutant,
    Note,
    Results,
    Verdict,
)
from redproof.report.text import counted
from redproof.verdicts.gaps import gated_mutants
from redproof.verdicts.gate import Decision

MEANINGS = {
    Verdict.CAUGHT: "A guard goes red because of the defect.",
    Verdict.PINNED: "Tests go red, but fail the same way on a harmless edit.",
    Verdict.MISSED: "Tests run the code and stay green.",
    Verdict.UNREACHED: "No test runs the code.",
    Verdict.TIMEOUT: "The tests hung.",
    Verdict.FLAKY: "The red did not repeat.",
    Verdict.ERROR: "It could not be judged.",
    Verdict.IGNORED: "Suppressed in the source.",
}
USUAL_BASELINE = "redproof-baseline.json"
ACCEPT_ADVICE = "To accept today's gaps and fail only on new ones, repeat the run"


def place(item: Mutant | Finding | Note | Failure | Double) -> str:
    return f"{item.path}:{item.line}" if item.path and item.line else item.path or ""


def classes_of(results: Results) -> dict[str, DefectClass]:
    """Every class that the results name, with a bare description for one that they do not describe."""
    classes = {defect.name: defect for defect in results.classes}
    for name in (*(item.defect for item in results.mutants), *(item.defect for item in results.findings)):
        if name not in classes:
            classes[name] = DefectClass(name=name, title=name, story="", remedy="", gated=False)
    return classes


def by_class(results: Results) -> dict[str, list[Judged]]:
    """The classes that have mutants, in the catalogue's order."""
    mutants: dict[str, list[Judged]] = {defect.name: [] for defect in results.classes}
    for mutant in results.mutants:
        mutants.setdefault(mutant.defect, []).append(mutant)
    return {name: found for name, found in mutants.items() if found}


def tally(mutants: Iterable[Judged]) -> dict[Verdict, int]:
    counts = Counter(mutant.verdict for mutant in mutants)
    return {verdict: counts[verdict] for verdict in Verdict if counts[verdict]}


def account(mutant: Judged, summary: str = "") -> str:
    """The defect, and what became of it."""
    parts = (summary or mutant.summary, MEANINGS[mutant.verdict], mutant.ignored or mutant.reason)
    return " ".join(part if part.endswith(".") else f"{part}." for part in parts if part)


def told(failure: Failure) -> str:
    if failure.message.startswith(failure.exception):
        return failure.message
    return ": ".join(filter(None, (failure.exception, failure.message)))


def test_arguments(results: Results) -> str:
    return f" -- {shlex.join(results.test_args)}" if results.test_args else ""


def rerun_command(mutant_id: str, results: Results) -> str:
    return f"redproof run --only {shlex.quote(mutant_id)}{test_arguments(results)}"


def accept_options(decision: Decision) -> str:
    return f"--baseline {shlex.quote(decision.baseline_name or USUAL_BASELINE)} --update-baseline"


def headline(results: Results) -> str:
    """Of the gated mutants, where there are any."""
    gated, every = (
        [each for each in mutants if each.verdict != Verdict.IGNORED]
        for mutants in (gated_mutants(results), results.mutants)
    )
    if not every:
        return "No mutants were judged"
    caught = tally(gated or every).get(Verdict.CAUGHT, 0)
    kind = "gated " if gated else "" if any(each.defect == GENERIC for each in every) else "advisory "
    return f"{caught:,} of {counted(len(gated or every), f'{kind}defect')} would be caught"


def percent(score: float) -> str:
    """Rounded down, so that a score under a threshold never reads as reaching it."""
    return f"{math.floor(round(score * 10, 6)) / 10:g}%"


def run_faults(decision: Decision) -> list[str]:
    """The reasons for failing that are no gap and no finding."""
    return blind_spots(decision) + _shortfalls(decision)


def blind_spots(decision: Decision) -> list[str]:
    return [noted(note) for note in pressing_notes(decision.blind_spots)]


def _shortfalls(decision: Decision) -> list[str]:
    faults = ["the run was interrupted"] if decision.partial else []
    if decision.under_threshold:
        faults.append(f"{percent(decision.score or 0)} caught is under the required {decision.fail_under:g}%")
    return faults


def outcome(decision: Decision) -> str:
    accepted = len(decision.accepted_gaps) + len(decision.accepted_findings)
    reasons = _shortfalls(decision) + ["it cannot see all that it should judge"] * bool(decision.blind_spots)
    if decision.new_findings:
        reasons.append(f"{counted(len(decision.new_findings), 'defect')} in the code now")
    if decision.new_gaps:
        reasons.append(counted(len(decision.new_gaps), "new gap" if accepted else "gated gap"))
    verdict = "The gate passes." if decision.passed else f"The gate fails: {'; '.join(reasons)}."
    return verdict + (f" The baseline accepts {counted(accepted, 'known gap')}." if accepted else "")


def scope(results: Results) -> list[str]:
    """How this run falls short of a whole one."""
    limits = []
    if results.partial:
        limits.append("Partial results: the run was interrupted before every mutant was judged.")
    if results.shard and results.shard.count > 1:
        shard = f"{results.shard.index}/{results.shard.count}"
        limits.append(f"Shard {shard} only. Merge all shards to gate the whole run and its score.")
    if results.narrowed:
        limits.append("Only the chosen mutants were run.")
    return limits


def closed_notice(decision: Decision) -> str:
    return (
        f"{counted(len(decision.closed), 'gap')} in the baseline closed. Lock that in with --update-baseline."
    )


def finding_status(finding: Finding, decision: Decision | None = None) -> str:
    if finding.ignored is not None:
        return f"ignored: {finding.ignored}"
    if decision and finding in decision.accepted_findings:
        return "accepted"
    if finding.certain:
        return "certain"
    if decision and finding in decision.new_findings:
        return "gated"
    return "gated if new" if finding.only_if_new else "possible"


def noted(note: Note) -> str:
    about = note.defect if note.defect and note.defect not in note.message else None
    return ": ".join(filter(None, (place(note), about, note.message)))


def is_gated(defect: DefectClass) -> bool:
    return defect.gated and defect.name != GENERIC


def pressing_findings(results: Results, decision: Decision) -> list[Finding]:
    failing = set(decision.new_findings)
    return sorted(results.findings, key=lambda finding: (finding not in failing, finding.ignored is not None))


def pressing_notes(notes: Iterable[Note]) -> list[Note]:
    """Notes about the run itself bear on every verdict, so they are the last to be cut."""
    classes: dict[Note, list[str]] = {}
    for note in notes:  # one reason may hold for many classes
        classes.setdefault(replace(note, defect=None), []).extend(filter(None, [note.defect]))
    joined = (replace(note, defect=", ".join(names) or None) for note, names in classes.items())
    return sorted(joined, key=lambda note: note.kind in ("untraced", "inapplicable"))
