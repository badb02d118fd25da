"""Which tests come to each mutant, as seen in one run of the marked sources."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from redproof.execute.runners.node.journal import Journal
from redproof.execute.runners.node.marks import Marks
from redproof.execute.runners.node.outcomes import file_of, relative
from redproof.model import REPLAY, Edit, Mutant

# A test file, and the titles of a test in it joined by spaces. Either is "" where it is not known.
Visit = tuple[str, str]


class Reach:
    def __init__(self, marks: Marks, journal: Journal, root: Path, tests: Sequence[str]) -> None:
        self._places = marks.places
        self._tests = tests
        self._visits: dict[int, set[Visit]] = {}
        for event in journal.of("mark"):
            self._visits.setdefault(event.mark, set()).add((relative(event.file, root), event.test))
        self._readers: dict[str, set[str]] = {}
        for event in journal.of("read"):
            self._readers.setdefault(relative(event.path, root), set()).add(relative(event.file, root))
        # These may come to any code out of our sight: in another program, or as text.
        self.opaque = {relative(event.file, root) for event in journal.of("spawned")}
        self.opaque |= {file for file in map(file_of, set(tests)) if _imports_text(root / file)}

    def is_loaded(self, edit: Edit) -> bool:
        place = self._places.get(edit)
        return not place or place.module in self._visits or edit.path in self._readers

    @property
    def runs_outside_test_files(self) -> bool:
        """Such as in the framework's settings, which a process reads only once."""
        return any(not file for visits in self._visits.values() for file, _ in visits)

    def files(self, mutant: Mutant) -> set[str] | None:
        """The test files that the mutant or its twin can affect; None for all."""
        files = set(self.opaque)
        for edit in (*mutant.edits, *mutant.twin):
            if not (place := self._places.get(edit)):
                return None
            # An undone fix may reach out of the function that it begins in.
            entry = place.module if mutant.defect == REPLAY else place.entry
            # Where no test enters the function, one that loads it still shows whether it compiles.
            files |= self._files(entry) or set(sorted(self._files(place.module))[:1])
            files |= self._readers.get(edit.path, set())
        return None if "" in files else files

    def tests(self, mutant: Mutant) -> list[str]:
        places = [self._places[edit] for edit in mutant.edits if edit in self._places]
        if not places:  # any test may read a data file, but none runs Python
            return [] if mutant.path.endswith(".py") else list(self._tests)
        # An import that is added beside the defect does not make the defect reached.
        inner = [place for place in places if place.entry != place.module] or places
        return self._named(visit for place in inner for visit in self._visits.get(place.statement, ()))

    def _files(self, mark: int) -> set[str]:
        return {file for file, _ in self._visits.get(mark, ())}

    def _named(self, seen: Iterable[Visit]) -> list[str]:
        visits = set(seen)
        own = {test: (file_of(test), test.partition("::")[2].replace(" > ", " ")) for test in self._tests}
        whole_files = {file for file, _ in visits - set(own.values())}
        return [test for test, visit in own.items() if visit in visits or whole_files & {visit[0], ""}]


def _imports_text(file: Path) -> bool:
    return file.is_file() and b"?raw" in file.read_bytes()
