"""What one traced run of the unchanged suite showed.

Step 0 is start-up and collection, test `i` is step `i + 1`, and the wide fixtures follow the last test.
A set of steps is a number, with a bit for each.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from redproof.execute.confinement.messages import Effect
from redproof.execute.runners.pytest.tracing.messages import Step
from redproof.model import Record

# These run functions from their bytecode, where no line is seen.
_TRANSLATORS = ("/numba/", "/pony/", "/torch/_dynamo/")
# These count only where the tests are seen to open them. Any other file may be opened unseen, from C.
_USUALLY_UNREAD = re.compile(
    r"\.(py|pyi|md|rst|txt|log|out)$|(^|/)(LICEN[CS]E|NOTICE|\.coverage[^/]*|\.gitignore)$|^\.github/"
)


class Trace(Record, frozen=True, kw_only=True):
    """A survey as it is stored."""

    steps: list[Step]
    # The project's files that pytest itself loads, that collection opens (in order), and that are read.
    preloaded: list[str]
    opened: list[str]
    read: list[str]
    # Absolute paths outside of the copy: the modules that were loaded, and all else that was read.
    modules: list[str]
    read_elsewhere: list[str]
    variables_read: list[str]
    memory: int
    effects: list[Effect]


class Survey:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.steps = steps = trace.steps
        self.names = [step.name for step in steps if step.kind == "test"]
        self.places = {name: place for place, name in enumerate(self.names)}
        self.all_tests = (1 << len(self.names)) - 1 << 1
        self.everything = (1 << len(steps)) - 1
        self._fixtures = {step.name: number for number, step in enumerate(steps) if number > len(self.names)}
        # What a wide fixture does counts for every test that uses it.
        self._bits = [1 << number for number in range(len(steps))]
        for test in range(len(self.names)):
            for fixture in self.fixtures_of(test):
                self._bits[fixture] |= 2 << test
        is_translated = any(name in path for path in trace.modules for name in _TRANSLATORS)
        self.opaque = self.everything if is_translated else self._where(step.opaque for step in steps)
        self.sharing = self._where(step.shares for step in steps)
        self._by_line: dict[str, dict[int, int]] = {}
        self._readers: dict[str, int] = defaultdict(int)
        self._inspectors: dict[str, int] = defaultdict(int)
        for step, bits in zip(steps, self._bits, strict=True):
            for paths, by_path in ((step.read, self._readers), (step.inspected, self._inspectors)):
                for path in paths:
                    by_path[path] |= bits

    def fixtures_of(self, test: int) -> list[int]:
        return [self._fixtures[name] for name in self.steps[test + 1].fixtures]

    def running(self, path: str, first: int, last: int) -> int:
        """The steps that run any of these lines."""
        if path not in self._by_line:
            by_line: dict[int, int] = defaultdict(int)
            for step, bits in zip(self.steps, self._bits, strict=True):
                for line in step.lines.get(path, ()):
                    by_line[line] |= bits
            self._by_line[path] = dict(by_line)
        steps, lines = 0, self._by_line[path]
        for line in range(first, last + 1):
            steps |= lines.get(line, 0)
        return steps

    def raising(self, path: str, first: int, last: int) -> int:
        """The steps in which an exception came out of any of these lines."""
        return self.running(path, -last, -first)

    def reading(self, path: str) -> int:
        return self._readers.get(path, 0)

    def inspecting(self, path: str) -> int:
        return self._inspectors.get(path, 0)

    def tests_in(self, steps: int) -> Iterator[int]:
        return (place for place, bit in enumerate(reversed(bin((steps & self.all_tests) >> 1))) if bit == "1")

    @cached_property
    def files_run(self) -> set[str]:
        return {path for step in self.steps for path in step.lines}

    def may_need(self, path: str) -> bool:
        """Whether any test may depend on this file of the project."""
        return bool(self.opaque) or path in self._files_used or not _USUALLY_UNREAD.search(path)

    @cached_property
    def _files_used(self) -> set[str]:
        return self.files_run.union(self.trace.read, self.trace.preloaded)

    def _where(self, flags: Iterable[bool]) -> int:
        steps = 0
        for flag, bits in zip(flags, self._bits, strict=True):
            steps |= bits if flag else 0
        return steps


def joined(pieces: Iterable[Step]) -> list[Step]:
    """The plugin writes a step in pieces, around the fixtures that it sets up. These go by when they end."""
    own: list[Step] = []
    fixtures: dict[str, Step] = {}
    for piece in pieces:
        if piece.kind not in ("collection", "test"):
            fixtures[piece.name] = (
                _merged(fixtures.pop(piece.name), piece) if piece.name in fixtures else piece
            )
        elif own and own[-1].name == piece.name:
            own[-1] = _merged(own[-1], piece)
        else:
            own.append(piece)
    return [*own, *fixtures.values()]


def _merged(one: Step, other: Step) -> Step:
    paths = one.lines.keys() | other.lines.keys()
    return one._replace(
        seconds=one.seconds + other.seconds,
        lines={path: list({*one.lines.get(path, ()), *other.lines.get(path, ())}) for path in paths},
        read=one.read + other.read,
        inspected=one.inspected + other.inspected,
        doubles=list(dict.fromkeys(one.doubles + other.doubles)),
        opaque=one.opaque or other.opaque,
        shares=one.shares or other.shares,
        fixtures=list(dict.fromkeys(one.fixtures + other.fixtures)),
    )
