"""Verdicts and a baseline in, pass or fail out."""

from redproof.model import Finding, Judged, Record, Results, Verdict
from redproof.verdicts.baseline import Baseline, Entry, certain_findings, closed_entries, gated_gaps


class Decision(Record, frozen=True, kw_only=True):
    # Gated gaps and certain findings, split by whether the baseline accepts them.
    new_gaps: tuple[Judged, ...]
    accepted_gaps: tuple[Judged, ...]
    new_findings: tuple[Finding, ...]
    accepted_findings: tuple[Finding, ...]
    closed: tuple[Entry, ...]
    # The percentage of mutants caught, leaving out ignored ones. None when there are no others.
    score: float | None
    fail_under: float | None
    under_threshold: bool
    partial: bool
    baseline_name: str

    @property
    def passed(self) -> bool:
        return not (self.new_gaps or self.new_findings or self.under_threshold or self.partial)


def decide(results: Results, baseline: Baseline | None = None, fail_under: float | None = None) -> Decision:
    baseline = baseline or Baseline(())
    accepted = {entry.id for entry in baseline.accepted}
    gaps = gated_gaps(results)
    findings = certain_findings(results)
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
        score=score,
        fail_under=threshold,
        under_threshold=score is not None and threshold is not None and score < threshold,
        partial=results.partial,
        baseline_name=baseline.name,
    )


def _score(results: Results) -> float | None:
    verdicts = [mutant.verdict for mutant in results.mutants if mutant.verdict != Verdict.IGNORED]
    return 100 * verdicts.count(Verdict.CAUGHT) / len(verdicts) if verdicts else None
