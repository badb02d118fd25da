"""What the plugin is told, and the events that it writes: lines of JSON, a name and then the fields."""

from typing import NamedTuple

SETUP_VARIABLE = "REDPROOF_SETUP"
# Labels of `Retried`: the last red test once more, and then with the mutant taken out.
AGAIN, UNCHANGED = "again", "unchanged"
NO_TESTS = "no tests were collected"


class Setup(NamedTuple):
    events_file: str
    stacks_file: str
    databases_file: str
    database_prefix: str
    sandbox: str
    site: str
    # Folders of the copy that must go ahead of the place where the project is installed.
    import_roots: list[str]
    # As in pytest-xdist: "gw1", or "" for none.
    worker_id: str = ""
    # The tests to run; None for all.
    only: list[str] | None = None
    stop_at_red: bool = False


class Began(NamedTuple):
    pid: int


class Started(NamedTuple):
    test: str


class Skipped(NamedTuple):
    test: str


class Failed(NamedTuple):
    test: str
    exception: str
    message: str
    path: str | None = None
    line: int | None = None
    collecting: bool = False
    subtest: int | None = None


class Retried(NamedTuple):
    """A test was run one more time, apart from its turn."""

    label: str
    failures: list[Failed]


class Finished(NamedTuple):
    """Every test that was asked for has been run, or else it has stopped at a red one as it was told to."""

    stopped_early: bool = False
