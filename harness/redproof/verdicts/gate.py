"""Verdicts and a baseline in, an exit code out."""

from redproof.model import Accepted, Baseline, Finding, Judged, Note, Record, Results, Verdict
from redproof.model.errors import Exit
from redproof.verdicts.baseline import VANISHED, closed_entries, migrated, vanished_classes
from redproof.verdicts.gaps import gated_classes, gated_findings, gated_gaps


class Decision(Record, frozen=True, kw_only=True):
    # Gated gaps and findings, split by whether the baseline accepts them.
    new_gaps: tuple[Judged, ...]
    accepted_gaps: tuple[Judged, ...]
    new_findings: tuple[Finding, ...]
    accepted_findings: tuple[Finding, ...]
    closed: tuple[Accepted, ...]
    # What the gate should have judged and could not see, each with its remedy.
    blind_spots: tuple[Note, ...]
    # The percentage of mutants caught, leaving out ignored ones. None when there are no others.
    score: float | None
    fail_under: float | None
    under_threshold: bool
    partial: bool
    baseline_name: str

    @property
    def exit(self) -> Exit:
        """A defect in the code comes first, as it often is why a class has lost its sites."""
        if self.blind_spots and not self.new_findings:
            return Exit.BLIND
        has_failed = self.new_gaps or self.new_findings or self.under_threshold or self.partial
        return Exit.GATE_FAILED if has_failed else Exit.PASSED

    @property
    def passed(self) -> bool:
        return self.exit is Exit.PASSED


def decide(results: Results, baseline: Baseline | None = None, fail_under: float | None = None) -> Decision:
    # Format 1 did not record such findings.
    knows_findings = baseline is not None and baseline.expected is not None
    baseline = migrated(baseline or Baseline(()), results)
    accepted = {entry.id for entry in baseline.accepted}
    gaps = gated_gaps(results)
    findings = {
        name: each for name, each in gated_findings(results).items() if knows_findings or not each.only_if_new
    }
    score = _score(results)
    # One shard's score says little about the run's, so the threshold waits for the merge.
    one_of_many = results.shard is not None and results.shard.count > 1
    threshold = None if one_of_many else fail_under
    return Decision(
        new_gaps=tuple(gap for gap in gaps if gap.id not in accepted),
        accepted_gaps=tuple(gap for gap in gaps if gap.id in accepted),
        new_findings=tuple(finding for name, finding in findings.items() if name not in accepted),
        accepted_findings=tuple(finding for name, finding in findings.items() if name in accepted),
        closed=closed_entries(baseline, results),
        blind_spots=_blind_spots(results, baseline) if gated_classes(results) or fail_under else (),
        score=score,
        fail_under=threshold,
        under_threshold=score is not None and threshold is not None and score < threshold,
        partial=results.partial,
        baseline_name=baseline.name,
    )


def _blind_spots(results: Results, baseline: Baseline) -> tuple[Note, ...]:
    noted = (note for note in results.notes if note.kind in ("blind", "unreadable"))
    vanished = vanished_classes(baseline, results)
    return *noted, *(Note(kind="blind", defect=name, message=VANISHED) for name in vanished)


def _score(results: Results) -> float | None:
    verdicts = [mutant.verdict for mutant in results.mutants if mutant.verdict != Verdict.IGNORED]
    return 100 * verdicts.count(Verdict.CAUGHT) / len(verdicts) if verdicts else None
