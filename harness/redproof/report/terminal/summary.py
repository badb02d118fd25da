"""The end of a run: findings, the table, the gaps by cause, and the gate."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from redproof.model import Finding, Judged, Note, Results, Verdict
from redproof.report import wording
from redproof.report.causes import Group, Row, ranked_groups
from redproof.report.terminal.screen import STYLES, Screen, screen
from redproof.report.text import clipped, counted
from redproof.verdicts.gaps import gated_mutants
from redproof.verdicts.gate import Decision

# Every gap that fails the gate is listed. So are the others, until they are too many to read.
TOO_MANY_GAPS = 20
MOST_CAUSES = 5
MOST_GAPS_OF_A_CAUSE = 8
MOST_CLOSED = 40
MOST_NOTES = 15


class FollowUps(NamedTuple):
    """Commands to paste. The last two take a mutant's id."""

    accept: str
    show: Callable[[str], str]
    rerun: Callable[[str], str] | None


def print_results(results: Results, decision: Decision, index: Path, follow_ups: FollowUps) -> None:
    with screen() as out:
        add_findings(out, wording.pressing_findings(results, decision), decision)
        out.heading(wording.headline(results))
        _add_table(out, results)
        if listed := _add_gaps(out, results, decision):
            out.heading(("  One gap in full: ", "dim"), follow_ups.show(listed[0].id))
            if follow_ups.rerun:
                out.line(("  Run it again:    ", "dim"), follow_ups.rerun(listed[0].id))
        if decision.closed:
            out.heading(wording.closed_notice(decision))
            for entry in decision.closed[:MOST_CLOSED]:
                out.line(f"  {entry.path}  {entry.defect}  {entry.function}  ", (entry.id, "dim"))
        add_notes(out, [note for note in results.notes if note not in decision.blind_spots], MOST_NOTES)
        out.heading((wording.outcome(decision), "bold blue" if decision.passed else "bold red"))
        for spot in wording.blind_spots(decision):
            out.prose(spot)
        for limit in wording.scope(results):
            out.line(limit)
        if decision.new_gaps or decision.new_findings:
            out.line(f"{wording.ACCEPT_ADVICE} like this, and commit the file:")
            out.line(f"  {follow_ups.accept}")
        out.line("Report: ", (str(index), "bold"))


def print_demo(lenient: Results, strict: Results, index: Path) -> None:
    with screen() as out:
        for name, results in (
            ("Lenient suite, on a mock", lenient),
            ("Strict suite, on the real queue", strict),
        ):
            out.heading(f"{name}: {wording.headline(results)}")
            _add_table(out, results)
        out.heading(("Report: ", ""), str(index))


def add_findings(out: Screen, findings: Sequence[Finding], decision: Decision | None = None) -> None:
    if findings:
        out.heading("Defects in the code now")
    for finding in findings:
        status = wording.finding_status(finding, decision)
        out.line(
            f"  {wording.place(finding)}:{finding.column}: ",
            (finding.defect, "red" if status in ("certain", "gated") else "yellow"),
            f" {finding.message} ({status})",
        )


def add_notes(out: Screen, notes: Sequence[Note], most: int) -> None:
    notes = wording.pressing_notes(notes)
    if notes:
        out.heading("Notes")
    for note in notes[:most]:
        out.line(f"  {wording.noted(note)}")
    if len(notes) > most:
        out.line((f"  and {len(notes) - most:,} more in the report", "dim"))


def _add_table(out: Screen, results: Results) -> None:
    if not results.mutants:
        return
    usual = (Verdict.CAUGHT, Verdict.PINNED, Verdict.MISSED, Verdict.UNREACHED)
    verdicts = list(dict.fromkeys((*usual, *wording.tally(results.mutants))))
    gated = Counter(mutant.defect for mutant in gated_mutants(results))
    rows = [[(name, "dim") for name in ("class", *verdicts, "gated")]]
    for name, mutants in wording.by_class(results).items():
        counts = wording.tally(mutants)
        cells = [(f"{counts[each]:,}", STYLES[each]) if each in counts else ("-", "dim") for each in verdicts]
        share = "yes" if gated[name] == len(mutants) else f"{gated[name]:,} of {len(mutants):,}"
        rows.append([(name, ""), *cells, (share, "") if gated[name] else ("no", "dim")])
    out.table(rows)


def _add_gaps(out: Screen, results: Results, decision: Decision) -> list[Judged]:
    """Returns those that it lists."""
    accepted = {gap.id for gap in decision.accepted_gaps}
    room, unlisted = MOST_CAUSES, 0
    listed: list[Judged] = []
    advised: set[str] = set()
    groups = ranked_groups(results, decision)
    crowded = sum(len(group.rows) for group in groups) - len(accepted) >= TOO_MANY_GAPS
    for group in groups:
        unknown = [row for row in group.rows if row.first.id not in accepted]
        most = group.failing or (MOST_GAPS_OF_A_CAUSE if room > 0 else 0)
        shown = unknown[:most] if crowded else unknown
        room -= bool(shown)
        unlisted += sum(row.gaps for row in unknown[len(shown) :])
        listed += (row.first for row in shown)
        if shown:
            _add_group(out, group, shown, advised)
            advised.add(group.cause.advice)
    if unlisted:
        out.heading((f"The report has {counted(unlisted, 'more gap')}, none of them gated.", "dim"))
    _add_remedies(out, results, listed, advised)
    return listed


def _add_group(out: Screen, group: Group, shown: list[Row], advised: set[str]) -> None:
    cause = group.cause
    out.heading(cause.title, (f"  {group.size}", "dim"))
    made = f"Made at {cause.made_at}. " if cause.made_at else ""
    out.prose(made + ("" if cause.advice in advised else cause.advice))
    width = max(len(wording.place(row.first)) for row in shown)
    verdict_width = max(len(row.first.verdict) for row in shown)
    for gap, summary in ((row.first, row.summary) for row in shown):
        out.line(
            f"    {wording.place(gap).ljust(width)}  ",
            (gap.verdict.ljust(verdict_width), STYLES[gap.verdict]),
            f"  {gap.defect}: {clipped(summary, 200)}  ",
            (gap.id, "dim"),
        )
        if gap.reason:
            out.prose(clipped(gap.reason, 500), indent=6, style="dim")


def _add_remedies(out: Screen, results: Results, listed: list[Judged], advised: set[str]) -> None:
    if not listed:
        return
    classes = wording.classes_of(results)
    out.heading("What to do")
    for name in dict.fromkeys(gap.defect for gap in listed):
        if classes[name].remedy not in advised:
            out.line((f"  {name}", "bold"))
            out.prose(classes[name].remedy, indent=4)
