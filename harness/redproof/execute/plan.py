"""How a mutant is to be judged. A plan is made from the survey alone, before any mutant is run."""

from enum import Enum, IntEnum, auto

from redproof.model import Record


class Rung(IntEnum):
    """Where a run starts. A mutant only ever goes down this ladder, so every run ends."""

    # A process that has loaded the tests already.
    WARM = auto()
    # One from before the mutated file is imported.
    COLD = auto()
    # The project's own command.
    REFERENCE = auto()


class Extent(Enum):
    # The likeliest tests. Only a guard among them decides anything.
    GUESS = auto()
    # The tests that the mutant can affect. What they show must be confirmed in the whole suite.
    SHORT = auto()
    WHOLE = auto()


class Attempt(Record, frozen=True):
    rung: Rung
    extent: Extent = Extent.WHOLE
    # None for the whole suite.
    tests: tuple[str, ...] | None = None
    # How long its tests usually take. A guess runs only as many of them as fit.
    seconds: float = 0.0


class Plan(Record, frozen=True, kw_only=True):
    # The tests that run the changed lines.
    reaching: tuple[str, ...]
    # Tried in order, until one gives an answer. Empty where the survey shows that no test can tell.
    attempts: tuple[Attempt, ...]
    # For a short attempt: the tests in which the mutant's code acts, and those that may only read it.
    acting: frozenset[str] = frozenset()
    # Mutants that are next to each other in this order share the most set-up.
    rank: tuple[str, int] = ("", 0)

    @property
    def partial_attempts(self) -> list[Attempt]:
        return [each for each in self.attempts if each.extent is not Extent.WHOLE]

    @property
    def whole_attempts(self) -> list[Attempt]:
        return [each for each in self.attempts if each.extent is Extent.WHOLE]
