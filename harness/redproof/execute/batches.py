"""Confirms the evidence of short runs, for many mutants at a time.

A short run has only the tests that run the mutant. It cannot show what the other tests do to those, or what
those leave for the others. One run of the whole suite shows both, for any number of mutants that no test
has in common.
"""

from collections.abc import Iterable

from redproof.evidence import Evidence
from redproof.execute.examination import Examiner
from redproof.execute.trials import PostponedError, Runner, Trial
from redproof.model import Mutant


class Batch:
    def __init__(self) -> None:
        self.members: dict[Mutant, Evidence] = {}
        self._taken: set[str] = set()

    def admit(self, mutant: Mutant, evidence: Evidence) -> bool:
        needs = set(evidence.unconfirmed or ())
        if not self._taken.isdisjoint(needs):
            return False
        self._taken |= needs
        self.members[mutant] = evidence
        return True

    def confirmed(self, runner: Runner, examiner: Examiner) -> set[Mutant]:
        edits = tuple(edit for mutant in self.members for edit in mutant.edits)
        name = "+".join(mutant.id for mutant in self.members)
        together = Mutant(id=name, defect="", path=edits[0].path, line=0, function="", edits=edits)
        expected = frozenset(failure.test for each in self.members.values() for failure in each.red)
        until = expected if expected and all(map(examiner.stops_at_red, self.members)) else None
        try:
            run = runner.run(Trial(mutant=together, edits=edits, members=tuple(self.members), until=until))
        except PostponedError:
            return set()
        red = {failure.test for failure in run.red} - examiner.steadiness.unsteady
        examiner.steadiness.is_in_doubt |= not expected.isdisjoint(run.passed)
        if not run.complete or not red <= self._taken:
            return set()
        examiner.steadiness.witness(run)
        return {mutant for mutant, evidence in self.members.items() if _agrees(evidence, red)}


def _agrees(evidence: Evidence, red: set[str]) -> bool:
    expected = {failure.test for failure in evidence.red}
    # After its first red test, a run may have stopped.
    passing = evidence.green if expected else evidence.unconfirmed or ()
    return expected <= red and red.isdisjoint(passing)


def batches_of(unconfirmed: Iterable[tuple[Mutant, Evidence]]) -> list[Batch]:
    """The green ones go apart, since a mutant that fails a test is likelier to disturb the rest."""
    shelves: dict[bool, list[Batch]] = {False: [], True: []}
    for mutant, evidence in unconfirmed:
        shelf = shelves[bool(evidence.red)]
        if not any(batch.admit(mutant, evidence) for batch in shelf):
            shelf.append(Batch())
            shelf[-1].admit(mutant, evidence)
    return [*shelves[False], *shelves[True]]
