"""Mutants on the terminal: the list of all, and one in full."""

from collections.abc import Mapping, Sequence

from redproof.model import DefectClass, Discovery, Edit, Failure, Judged, Mutant, Source
from redproof.report import diffs, wording
from redproof.report.terminal.screen import DIFF_STYLES, STYLES, Screen, screen
from redproof.report.terminal.summary import add_findings, add_notes
from redproof.report.text import clipped, counted

CONTEXT_LINES = 2


def print_listing(discovery: Discovery) -> None:
    classes: dict[str, list[Mutant]] = {defect.name: [] for defect in discovery.classes}
    for mutant in discovery.mutants:
        classes.setdefault(mutant.defect, []).append(mutant)
    gated = {defect.name for defect in discovery.classes if wording.is_gated(defect)}
    with screen() as out:
        add_findings(out, discovery.findings)
        for name, mutants in classes.items():
            if mutants:
                out.heading(
                    name, (f"  {counted(len(mutants), 'mutant')}{', gated' * (name in gated)}", "dim")
                )
            for mutant in mutants:
                out.line(
                    (f"  {mutant.id}", "dim"),
                    f"  {wording.place(mutant)}  {mutant.function or '(top level)'}  {mutant.summary}",
                    ("  (advisory)" if name in gated and not mutant.gateable else "", "dim"),
                    ("" if mutant.ignored is None else f"  (ignored: {mutant.ignored})", "dim"),
                )
        add_notes(out, discovery.notes, len(discovery.notes))
        files = len({mutant.path for mutant in discovery.mutants})
        out.heading(f"{counted(len(discovery.mutants), 'mutant')} in {counted(files, 'file')}")


def print_mutant(mutant: Mutant | Judged, sources: Mapping[str, Source], defect: DefectClass) -> None:
    touched = {edit.path for edit in (*mutant.edits, *mutant.twin)}
    files = diffs.index({path: sources[path] for path in touched & sources.keys()})
    with screen() as out:
        out.heading(f"{mutant.id}  {mutant.defect}  {wording.place(mutant)}  {mutant.function}".rstrip())
        out.prose(mutant.summary)
        _add_diff(out, "The defect", mutant.edits, files)
        if mutant.twin:
            _add_diff(out, "Its harmless twin", mutant.twin, files)
        if isinstance(mutant, Judged):
            _add_verdict(out, mutant)
        elif mutant.ignored is not None:
            out.heading(f"Suppressed in the source: {mutant.ignored}")
        for title, text in (("Why it matters", defect.story), ("Remedy", defect.remedy)):
            if text:
                out.heading(title)
                out.prose(text)


def _add_diff(out: Screen, title: str, edits: Sequence[Edit], files: Mapping[str, diffs.Lines]) -> None:
    out.heading(title)
    for hunk in diffs.hunks(edits, files):
        out.line((f"  {hunk.path}", "dim"))
        for number, sign, text in diffs.rows(hunk, files[hunk.path], CONTEXT_LINES):
            style = DIFF_STYLES.get(sign, "")
            out.line((f"  {number or '':>5} |", "dim"), (f"{sign} {text}", style))


def _add_verdict(out: Screen, mutant: Judged) -> None:
    out.heading(
        (mutant.verdict, f"bold {STYLES[mutant.verdict]}"), (f"  {wording.MEANINGS[mutant.verdict]}", "")
    )
    out.prose(mutant.ignored or mutant.reason)
    failures = {failure.test: failure for failure in mutant.red}
    others = [name for name in failures if name not in mutant.guards]
    for title, names in (
        ("Guards", mutant.guards),
        ("Red, but no guard", others),
        ("Stayed green", mutant.green),
    ):
        if names:
            out.heading(title)
        for name in names:
            out.line(f"  {name}")
            if name in failures:
                _add_failure(out, failures[name])


def _add_failure(out: Screen, failure: Failure) -> None:
    told = ": ".join(filter(None, (wording.place(failure), clipped(wording.told(failure), 300))))
    out.line((f"    {told}", "dim"))
