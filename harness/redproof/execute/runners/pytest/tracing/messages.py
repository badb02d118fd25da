"""What the tracing plugin is told, and the records that it writes: a line of JSON each."""

from typing import NamedTuple

ORDER_VARIABLE = "REDPROOF_TRACING"


class Order(NamedTuple):
    root: str
    # Holds the files below.
    folder: str
    effects_log: str


SOURCES, STEPS, SUMMARY, CHILD_LINES = "sources", "steps", "summary", "child-lines"


class Step(NamedTuple):
    """Start-up and collection, one test, or the set-up of one fixture that is wider than a test."""

    name: str
    # "collection", "test", or the fixture's scope.
    kind: str
    seconds: float
    # The lines run, by file. A line that an exception came out of is there as a negative number too.
    lines: dict[str, list[int]]
    # Python files that were read as text, and those of them that were looked up by line number.
    read: list[str]
    inspected: list[str]
    # The name, file and line of each mock that the project's code called.
    doubles: list[tuple[str, str | None, int | None]]
    # It may have run or read code out of our sight, as in another process.
    opaque: bool
    # It is the first to use something that all workers have in common.
    shares: bool
    # For a test: the names of the steps that set up its wide fixtures.
    fixtures: list[str]


class Summary(NamedTuple):
    # The project's files that pytest itself loads, and those that collection opens, in order.
    preloaded: list[str]
    opened: list[str]
    # Absolute paths: of every module, and of every other file that was read.
    loaded: list[str]
    read: list[str]
    variables_read: list[str]
    memory: int
