"""What all the runs of one mutant have touched, which is what its evidence depends on."""

from collections import defaultdict
from dataclasses import dataclass, field

from redproof.execute.runners.pytest.journal import Journal
from redproof.model import Mutant


@dataclass
class Trail:
    # The steps that were run, as bits.
    steps: int = 0
    # The first lines of the functions that were called, and the files in which those lines had moved.
    lines: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    shifted: set[str] = field(default_factory=set)
    files: set[str] = field(default_factory=set)
    # A run was killed, or went where it could not be followed.
    is_lost: bool = False

    def add(self, journal: Journal, shifted: set[str]) -> None:
        reports = [event for event in journal.events if event.called is not None]
        self.is_lost |= journal.spawned or not reports
        self.shifted |= shifted
        for test in journal.started:
            self.steps |= 2 << test if isinstance(test, int) else -1
        for report in reports:
            self.files.update(report.files_read)
            for path, lines in (report.called or {}).items():
                self.lines[path].update(lines)


class Trails:
    """Off until there is a memory to take them."""

    def __init__(self) -> None:
        self.is_on = False
        self._trails: dict[str, Trail] = {}

    def of(self, mutant: Mutant) -> Trail:
        return self._trails.setdefault(mutant.id, Trail())

    def take(self, mutant: Mutant) -> Trail:
        return self._trails.pop(mutant.id, Trail())
