"""What the engine asks of a test framework, and what it gets back."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

from redproof.execute.sandbox.sandbox import Sandbox
from redproof.model import GENERIC, Edit, Failure, Mutant, Note, Record, Test
from redproof.model.evidence import Evidence


def stops_at_red(mutant: Mutant, *, full_matrix: bool) -> bool:
    return mutant.defect == GENERIC and not full_matrix


class Trial(Record, frozen=True, kw_only=True):
    # Chooses the tests. None stands for all of them.
    mutant: Mutant | None
    # The mutant's edits, its twin's, or none for a control.
    edits: tuple[Edit, ...] = ()
    # No shortcut: a fresh process, and every test.
    plain: bool = False
    # Where that is much quicker, the runner may leave out every test that does not run the mutant.
    may_be_short: bool = False
    # The mutants that `mutant` is made of, if it stands for several.
    members: tuple[Mutant, ...] = ()
    stop_at_red: bool = False
    # Tests whose red is no reason to stop.
    disregarded: frozenset[str] = frozenset()
    # The run may end once these tests are done.
    until: frozenset[str] | None = None


class Run(Record, frozen=True, kw_only=True):
    red: tuple[Failure, ...] = ()
    passed: tuple[str, ...] = ()
    # It ended by itself, with every test run that it was asked for.
    complete: bool = True
    hang: str = ""
    hung_test: str = ""
    # Why it says nothing about the tests.
    problem: str = ""
    # Its last red test was run again at once, and failed in the same way.
    repeated: bool = False
    # The tests that failed have passed before, reached in the same way, and use nothing that is shared.
    vouched: bool = False
    # Set for a short run: the names of its tests, and of the code that no other mutant may share with it.
    unconfirmed: tuple[str, ...] | None = None


class PostponedError(Exception):
    """The mutant's rank has changed, so it is cheaper to come back to it."""


class Runner(Protocol):
    """Serves one worker, in one sandbox."""

    def get_ready(self) -> None:
        """Starts, and does not wait for, whatever can be done while another runner makes the survey."""

    def wait_until_ready(self) -> None:
        """Until then the runner may be reading its sandbox, so nothing else may use that."""

    def run(self, trial: Trial) -> Run: ...

    def close(self) -> None: ...


class Suite(Protocol):
    """A project's tests in one framework. `survey` and then `prepare` come before the rest."""

    tests: tuple[Test, ...]
    notes: tuple[Note, ...]

    def runner(self, sandbox: Sandbox, on_idle: Callable[[], None]) -> Runner:
        """`on_idle` may be called when a run is waiting for longer than usual, and using no processor."""

    def survey(self, runner: Runner) -> set[str]:
        """Runs the unchanged suite, and returns the tests found flaky. Raises RedSuiteError if it is red."""

    def prepare(self, runner: Runner, mutants: Sequence[Mutant]) -> None:
        """Raises NothingJudgedError if the tests do not load the code that the mutants change."""

    def reaching(self, mutant: Mutant) -> Sequence[str]:
        """The tests that run the changed lines."""

    def rank(self, mutant: Mutant) -> float:
        """Mutants are handed to runners in rising order of this."""


class Memory(Protocol):
    def recall(self, mutant: Mutant) -> Evidence | None:
        """The evidence of an earlier run, if nothing that it depends on has changed."""

    def remember(self, mutant: Mutant, evidence: Evidence) -> None: ...

    def close(self) -> None: ...


@runtime_checkable
class Incremental(Protocol):
    """A suite that can tell what its verdicts depend on. All but `survey_earlier` come after `prepare`."""

    def inputs(self) -> list[str]:
        """The files and folders outside of the project that the tests use."""

    def memory(self, folder: Path, *, full_matrix: bool) -> Memory: ...

    def survey_earlier(self, runner: Runner) -> None:
        """The runner's sandbox holds the project as it was before the change."""

    def affected_by(self, before: Mapping[str, bytes | None], mutants: Sequence[Mutant]) -> Sequence[Mutant]:
        """`before` has the old content of each changed file, or None for a new one."""
