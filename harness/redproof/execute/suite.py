"""What the engine asks of a test framework, and what it gets back."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from redproof.execute.cache.fingerprints import Dependencies
from redproof.execute.plan import Plan, Rung
from redproof.execute.sandbox.sandbox import Sandbox
from redproof.model import Edit, Failure, Mutant, Note, Record, Test


class Aside(Record, frozen=True):
    """A test is also run with these edits, just before its turn. They are then taken out again."""

    label: str
    test: str
    edits: tuple[Edit, ...]


class Trial(Record, frozen=True, kw_only=True):
    rung: Rung = Rung.REFERENCE
    # Whose run it is. With the edits, they decide where it may start.
    mutants: tuple[Mutant, ...] = ()
    # The mutants' edits, a twin's, or none for a control.
    edits: tuple[Edit, ...] = ()
    # In this order. None for the whole suite.
    tests: tuple[str, ...] | None = None
    # The run may end once these tests are done.
    until: frozenset[str] | None = None
    # The run may end at a red test once it has taken this many seconds.
    patience: float | None = None
    # After this many seconds it may end at any test.
    budget: float | None = None
    # Tests whose red is no reason to stop.
    disregarded: frozenset[str] = frozenset()
    asides: tuple[Aside, ...] = ()


class Run(Record, frozen=True, kw_only=True):
    red: tuple[Failure, ...] = ()
    passed: tuple[str, ...] = ()
    # It ended by itself, with every test run that it was asked for.
    complete: bool = True
    # It ran out of patience or budget.
    stopped_early: bool = False
    hang: str = ""
    hung_test: str = ""
    # Why it says nothing about the tests.
    problem: str = ""
    # What confinement kept it from using.
    refused: str = ""
    # The rung cannot run this trial.
    declined: bool = False
    # How each aside did, by its label.
    asides: Mapping[str, tuple[Failure, ...]] = {}
    # How its last red test did at once in the same process: again, and with the edits taken out.
    again: tuple[Failure, ...] | None = None
    unchanged: tuple[Failure, ...] | None = None
    # Its red tests ran just as they did in the survey, and so need no control.
    isolated: bool = False


class Runner(Protocol):
    """Serves one worker, in one sandbox."""

    def warm_up(self) -> None:
        """Does what can be done while another runner makes the survey."""

    def set_up_seconds(self, tests: tuple[str, ...]) -> float:
        """What every warm run of these tests spends on fixtures that could not be set up ahead."""

    def run(self, trial: Trial) -> Run: ...

    def close(self) -> None: ...


class Suite(Protocol):
    """A project's tests in one framework. `survey` and then `prepare` come before the rest."""

    tests: tuple[Test, ...]
    notes: tuple[Note, ...]
    # How long each test usually takes, in the suite's order.
    seconds: Mapping[str, float]
    # Whether another worker is quickly started, to stand in for one whose run is only sleeping.
    starts_quickly: bool

    def runner(self, sandbox: Sandbox, on_idle: Callable[[], None]) -> Runner:
        """`on_idle` may be called when a run is waiting, and using no processor."""

    def survey(self, runner: Runner) -> set[str]:
        """Runs the unchanged suite, and returns the tests found flaky. Raises RedSuiteError if it is red."""

    def prepare(self, runner: Runner, mutants: Sequence[Mutant]) -> None:
        """Raises NothingJudgedError if the tests do not load the code that the mutants change."""

    def plan(self, mutant: Mutant, *, needs_one_red: bool) -> Plan:
        """`needs_one_red` means that any one test that is red by itself will do."""

    def affected_by(self, before: Mapping[str, bytes | None], mutants: Sequence[Mutant]) -> Sequence[Mutant]:
        """`before` has the old content of each changed file, or None for a new one."""

    def dependencies(self) -> Dependencies | None:
        """What its results rest on; None if that is not known."""
