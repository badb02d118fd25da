"""What the survey proves of a mutant: which steps it can make a difference to, and which it cannot."""

from collections.abc import Iterator, Mapping, Sequence

from redproof.execute.runners.pytest.outline import Function
from redproof.execute.runners.pytest.probe.messages import Change
from redproof.execute.runners.pytest.reach import Reach, SourceMap
from redproof.execute.runners.pytest.survey import Survey
from redproof.execute.runners.pytest.syntax import acts_unrun, newly_handled
from redproof.model import GENERIC, Edit, Mutant, Record


class Impact(Record, frozen=True):
    # The steps that run the changed lines, those in which the mutant's code acts, and those that may read it.
    running: int
    acting: int
    reading: int
    # Swapping code into loaded functions would not do.
    needs_import: bool = False


class Impacts:
    def __init__(self, survey: Survey, maps: Mapping[str, SourceMap]) -> None:
        self._survey = survey
        self.maps = maps
        self._reaches: dict[Edit, Reach] = {}
        self._known: dict[Mutant, Impact] = {}

    def of(self, mutant: Mutant) -> Impact:
        if mutant not in self._known:
            self._known[mutant] = self._find(mutant)
        return self._known[mutant]

    def changes(self, edits: Sequence[Edit]) -> list[Change]:
        return [
            (path, outer.first, self.maps[path].unit_text(outer, own)) if outer else (path, 0, "")
            for path, outer, own in self._by_function(edits)
        ]

    def function_of(self, edit: Edit) -> Function | None:
        return self._reach(edit).function if edit.path in self.maps else None

    def _find(self, mutant: Mutant) -> Impact:
        survey, edits = self._survey, (*mutant.edits, *mutant.twin)
        if any(edit.path not in self.maps or edit.path in survey.trace.preloaded for edit in edits):
            return Impact(survey.everything, survey.everything, 0, needs_import=True)
        running = acting = 0
        reading, needs_import = survey.opaque, False
        for edit in mutant.edits:
            running |= self._reach(edit).running
            # A test that runs a `try` and never makes it fail has missed the defect in its handler.
            running |= self.maps[edit.path].protected(edit, survey) if mutant.defect != GENERIC else 0
        for path, outer, own in (*self._by_function(mutant.edits), *self._by_function(mutant.twin)):
            steps = self._acting(path, outer, own)
            is_shifted = any(self._reach(edit).added_lines for edit in own)
            if steps is None or (is_shifted and not outer):
                steps = survey.running(path, 0, self.maps[path].line_count)
                needs_import |= bool(steps and outer)
            acting, reading = acting | steps, reading | survey.reading(path)
            # Swapped code leaves the line numbers of its neighbours as they were.
            needs_import |= is_shifted and bool(survey.inspecting(path))
        return Impact(running, acting, reading, needs_import or bool((acting | reading) & 1))

    def _acting(self, path: str, outer: Function | None, edits: list[Edit]) -> int | None:
        """None where the edits act wherever the file is loaded."""
        if outer:
            old, new = (self.maps[path].unit_text(outer, each) for each in ((), edits))
            if acts_unrun(old, new):
                return None
            if any("except" in edit.text for edit in edits) and (lines := newly_handled(old, new)):
                return self._survey.raising(path, *lines)
        steps = 0
        for edit in edits:
            steps |= self._reach(edit).affected
        return steps

    def _by_function(self, edits: Sequence[Edit]) -> Iterator[tuple[str, Function | None, list[Edit]]]:
        """Grouped by the outermost function that holds them."""
        groups: dict[tuple[str, Function | None], list[Edit]] = {}
        for edit in edits:
            function = self.function_of(edit)
            groups.setdefault((edit.path, function and self.maps[edit.path].outermost(function)), []).append(
                edit
            )
        return ((path, outer, own) for (path, outer), own in groups.items())

    def _reach(self, edit: Edit) -> Reach:
        if edit not in self._reaches:
            self._reaches[edit] = self.maps[edit.path].reach(edit, self._survey)
        return self._reaches[edit]
