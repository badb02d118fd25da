"""The orders that a paused probe takes, and its replies: lines of JSON, a name and then the fields."""

from typing import NamedTuple

# A file, a line in the body of one of its outermost functions, and text that defines the mutated function.
# The line is 0 for an edit outside of any function, which only a module that is not loaded yet can take.
Change = tuple[str, int, str]


class Collect(NamedTuple):
    """Like the next two, it makes a fork that goes on to another checkpoint, and takes orders there."""

    name: str


class PauseAtImport(NamedTuple):
    name: str
    path: str


class SetUp(NamedTuple):
    name: str
    # In order: the place of a test, and the name of one of its wide fixtures.
    # None, before the survey has ended, for those of the session that the first test seems to need.
    fixtures: list[tuple[int, str]] | None
    # "session", or "module" if any of them is narrower.
    scope: str = "session"


class Brief(NamedTuple):
    """From here on, a test goes by its place among the survey's names."""

    names: list[str]


class Retire(NamedTuple):
    """The checkpoint is of no use. It ends as pytest does, so that its fixtures give back what they hold."""


class Execute(NamedTuple):
    changes: list[Change]
    # In this order; None for all. `last` is the place of the last one that is needed.
    tests: list[int] | None
    last: int | None
    patience: float | None
    budget: float | None
    disregarded: list[str]
    # A test's place, a label, and the changes with which that test is run just before its turn.
    asides: list[tuple[int, str, list[Change]]]
    # Fixtures must be torn down, as they hold something outside of the sandbox.
    tears_down: bool


class Ready(NamedTuple):
    pid: int
    # The wide fixtures that have been set up, in order.
    fixtures: tuple[str, ...] = ()


class Exited(NamedTuple):
    status: int


class Declined(NamedTuple):
    # The checkpoint is of no more use, for any order.
    is_spoilt: bool = False


Advance = Collect | PauseAtImport | SetUp
Order = Advance | Brief | Retire | Execute
Reply = Ready | Exited | Declined
