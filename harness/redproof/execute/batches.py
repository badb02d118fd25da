"""Confirms the evidence of short runs, for many mutants at a time.

A short run has only the tests that run the mutant. It cannot show what the other tests do to those, or what
those leave for the others. One run of the whole suite shows both, for any number of mutants that no test
has in common.
"""

from collections.abc import Callable, Iterable

from redproof.execute.examination import Examiner
from redproof.execute.trials import PostponedError, Runner, Trial
from redproof.model import Mutant
from redproof.model.evidence import Evidence, is_echoed


class Batch:
    def __init__(self, members: Iterable[tuple[Mutant, Evidence]] = ()) -> None:
        self.members: dict[Mutant, Evidence] = {}
        self._taken: set[str] = set()
        for mutant, evidence in members:
            self.admit(mutant, evidence)

    def admit(self, mutant: Mutant, evidence: Evidence) -> bool:
        needs = set(evidence.unconfirmed or ())
        if not self._taken.isdisjoint(needs):
            return False
        self._taken |= needs
        self.members[mutant] = evidence
        return True

    def confirmed(self, runner: Runner, examiner: Examiner) -> set[Mutant]:
        """Any member may be behind a surprise, even in another's test, so the halves are then tried apart."""
        if self._holds_no_surprise(runner, examiner):
            return set(self.members)
        members, half = list(self.members.items()), len(self.members) // 2
        halves = (Batch(members[:half]), Batch(members[half:])) if half else ()
        return {mutant for each in halves for mutant in each.confirmed(runner, examiner)}

    def _holds_no_surprise(self, runner: Runner, examiner: Examiner) -> bool:
        edits = tuple(edit for mutant in self.members for edit in mutant.edits)
        name = "+".join(mutant.id for mutant in self.members)
        together = Mutant(id=name, defect="", path=edits[0].path, line=0, function="", edits=edits)
        expected = [failure for each in self.members.values() for failure in each.red]
        names = frozenset(failure.test for failure in expected)
        stopped = bool(expected) and all(map(examiner.stops_at_red, self.members))
        until = names if stopped else None
        try:
            run = runner.run(Trial(mutant=together, edits=edits, members=tuple(self.members), until=until))
        except PostponedError:
            return False
        examiner.steadiness.is_in_doubt |= not names.isdisjoint(run.passed)
        # A run that stopped at its first red says nothing of its later tests.
        may_be_red = (
            self._taken.difference(*(each.green for each in self.members.values())) if stopped else names
        )
        red = {failure.test for failure in run.red} - examiner.steadiness.unsteady
        if not (run.complete and red <= may_be_red and all(is_echoed(each, run.red) for each in expected)):
            return False
        examiner.steadiness.witness(run)
        return True


def batches_of(
    unconfirmed: Iterable[tuple[Mutant, Evidence]], stops_at_red: Callable[[Mutant], bool]
) -> list[Batch]:
    shelves: dict[object, list[Batch]] = {}
    for mutant, evidence in unconfirmed:
        shelf = shelves.setdefault(_shelf_of(mutant, evidence, stops_at_red(mutant)), [])
        if not any(batch.admit(mutant, evidence) for batch in shelf):
            shelf.append(Batch([(mutant, evidence)]))
    return [batch for shelf in shelves.values() for batch in shelf]


def _shelf_of(mutant: Mutant, evidence: Evidence, stops_at_red: bool) -> object:
    """One mutant's red test hides whether another makes it red too. So one with no guard yet meets no red."""
    if not evidence.red:
        return "green"
    if all(is_echoed(each, evidence.twin_red) for each in evidence.red):
        return mutant  # pinned, so it goes alone
    return "guarded", stops_at_red
