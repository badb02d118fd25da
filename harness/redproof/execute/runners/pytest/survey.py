"""What one run of the unchanged suite showed. Step 0 is start-up and collection; test `i` is step `i + 1`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from redproof.execute.runners.pytest.journal import Journal, Step

# These run functions from their bytecode, where no line is seen.
_TRANSLATORS = ("/numba/", "/pony/", "/torch/_dynamo/")


class Survey:
    def __init__(self, journal: Journal) -> None:
        events = journal.events
        self.names = next((event.names for event in events if event.names is not None), [])
        self.steps: list[Step] = [event.step for event in events if event.step]
        # Sources in the order in which collection first opened them, and whether a fork was safe just then.
        self.opened = {event.opened: event.forkable for event in events if event.opened}
        self.skipped = journal.skipped
        self.preloaded = {path for event in events for path in event.preloaded}
        self.loaded = [path for event in events for path in event.loaded]
        self.files_read = {path for event in events for path in event.files_read}
        self.all_read = [path for event in events for path in event.all_read]
        self.wrote_to_project = any(event.wrote_to_project for event in events)
        self.memory = max((event.memory for event in events), default=0)
        self.deferrable = any(event.deferrable for event in events)
        self.patterns = [pattern for event in events for pattern in event.patterns]
        # What it costs to see whether a test has left anything behind.
        self.watch_seconds = max((event.watch_seconds for event in events), default=0.0)
        self.longest_seconds = max((step.seconds for step in self.steps), default=0.0)
        self.everything = (1 << len(self.steps)) - 1
        # Sets of steps, as bits.
        self.opaque = self._where(step.opaque for step in self.steps)
        self.shared = self._where(step.shared for step in self.steps)
        self.self_contained = self._where(step.self_contained for step in self.steps)
        self.carriers = self._where(step.carrier for step in self.steps[:-1])  # nothing follows the last
        if any(name in path for path in self.loaded for name in _TRANSLATORS):
            self.opaque = self.everything
        self._by_line: dict[str, dict[int, int]] = {}
        self._readers: dict[str, int] = defaultdict(int)
        for number, step in enumerate(self.steps):
            for path in step.read:
                self._readers[path] |= 1 << number

    def distrust(self) -> None:
        """Gives up on skipping tests and on forking late, for a suite that the survey could not follow."""
        self.opaque = self.carriers = self.everything
        self.self_contained = 0

    def running(self, path: str, first: int, last: int) -> int:
        """The steps that run any of these lines."""
        if path not in self._by_line:
            by_line: dict[int, int] = defaultdict(int)
            for number, step in enumerate(self.steps):
                for line in step.lines.get(path, ()):
                    by_line[line] |= 1 << number
            self._by_line[path] = dict(by_line)
        steps, lines = 0, self._by_line[path]
        for line in range(first, last + 1):
            steps |= lines.get(line, 0)
        return steps

    def reading(self, path: str) -> int:
        return self._readers.get(path, 0)

    def files_run(self) -> set[str]:
        return {path for step in self.steps for path in step.lines}

    @staticmethod
    def _where(flags: Iterable[bool]) -> int:
        return sum(1 << number for number, flag in enumerate(flags) if flag)


def first_step(steps: int) -> int:
    return (steps & -steps).bit_length() - 1


def tests_in(steps: int) -> Iterator[int]:
    return (index for index, bit in enumerate(reversed(bin(steps >> 1))) if bit == "1")
