"""What has changed since an earlier run."""

from typing import NamedTuple

from redproof.model import Judged, Results, Verdict
from redproof.model.stored import PastRun
from redproof.verdicts.gaps import is_gap, sees_everything
from redproof.verdicts.migration import todays_ids


class Changes(NamedTuple):
    # Caught before and a gap now; a gap where there was no mutant; a gap before and caught now.
    lost: list[Judged]
    new: list[Judged]
    closed: list[Judged]
    # Gaps whose code is no longer there.
    gone: int
    earlier_verdicts: dict[str, Verdict]


def compare(previous: PastRun | Results, results: Results) -> Changes | None:
    """None where the runs have nothing in common. An absent mutant counts only where a run looked for it."""
    ids = todays_ids(previous.mutants, results)
    before = {ids.get(mutant.id, mutant.id): mutant for mutant in previous.mutants}
    now = {mutant.id for mutant in results.mutants}
    searched_before, searched_now = _searched(previous), _searched(results)
    if now.isdisjoint(before) and (previous.project != results.project or not searched_before & searched_now):
        return None
    known = [(before[mutant.id], mutant) for mutant in results.mutants if mutant.id in before]
    unknown = [mutant for mutant in results.mutants if mutant.id not in before]
    return Changes(
        lost=[new for old, new in known if old.verdict == Verdict.CAUGHT and is_gap(new)],
        new=[mutant for mutant in unknown if is_gap(mutant) and mutant.defect in searched_before]
        + [new for old, new in known if old.verdict == Verdict.IGNORED and is_gap(new)],
        closed=[new for old, new in known if is_gap(old) and new.verdict == Verdict.CAUGHT],
        gone=sum(
            is_gap(old) and name not in now and old.defect in searched_now for name, old in before.items()
        ),
        earlier_verdicts={new.id: old.verdict for old, new in known if old.verdict != new.verdict},
    )


def _searched(results: Results | PastRun) -> set[str]:
    return {defect.name for defect in results.classes} if sees_everything(results) else set()
