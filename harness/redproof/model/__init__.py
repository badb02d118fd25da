"""The frozen records that all stages share. `Results` is `results.json`.

Paths are relative to the project and use forward slashes. Lines and columns count from 1.
"""

from enum import StrEnum
from typing import Literal

import msgspec

FORMAT = 1
GENERIC = "generic"
REPLAY = "replay"
CHECK_PREFIX = "check:"


class Record(msgspec.Struct, frozen=True):
    pass


class Verdict(StrEnum):
    CAUGHT = "caught"
    PINNED = "pinned"
    MISSED = "missed"
    UNREACHED = "unreached"
    TIMEOUT = "timeout"
    FLAKY = "flaky"
    ERROR = "error"
    IGNORED = "ignored"


class Edit(Record, frozen=True):
    """Replaces the bytes `start:end` of a file as stored; `text` takes the file's own encoding."""

    path: str
    start: int
    end: int
    text: str


class Respelling(Record, frozen=True):
    """A piece of an id as it reads in the unchanged code, in the mutant and in the twin."""

    unchanged: str
    mutant: str
    twin: str


class Mutant(Record, frozen=True, kw_only=True):
    id: str
    defect: str = msgspec.field(name="class")
    # Where the first edit is. The function is "" outside of any function or class.
    path: str
    line: int
    function: str
    # What it is about within that function, such as the name of a task.
    site: str = ""
    summary: str = ""
    edits: tuple[Edit, ...]
    twin: tuple[Edit, ...] = ()
    respelling: Respelling | None = None
    # False where it is advisory, even when its class is gated.
    gateable: bool = True
    # It puts in a handler where the code has none.
    invented: bool = False
    # The addresses of the sites that it leaves exposed.
    exposes: tuple[str, ...] = ()
    # The reason given by a suppression in the source.
    ignored: str | None = None
    # The name of the queue profile, for a mutant at an enqueue.
    library: str | None = None
    # For an undone fix: the names that it takes out of a file altogether.
    lost_names: tuple[str, ...] = ()


class DefectClass(Record, frozen=True, kw_only=True):
    """What a report needs to know about a class."""

    name: str
    title: str
    story: str
    remedy: str
    gated: bool
    # How many mutants the project has, chosen for this run or not. None where that was not counted.
    found: int | None = None


class Illustration(Record, frozen=True, kw_only=True):
    """An example's module as it is, as its mutant and as its twin. Code to leave alone has neither."""

    title: str
    code: str
    mutant: str = ""
    twin: str = ""
    # The body of a test that catches the mutant.
    guard: str = ""


class Entry(Record, frozen=True, kw_only=True):
    """A class as the catalogue explains it."""

    defect: DefectClass
    twin: str = ""
    lint: str = ""
    examples: tuple[Illustration, ...] = ()


class Finding(Record, frozen=True, kw_only=True):
    """A defect that is in the unchanged code."""

    defect: str = msgspec.field(name="class")
    path: str
    line: int
    column: int
    function: str = ""
    site: str = ""
    message: str
    certain: bool
    # Such code is usually meant or harmless, so it gates only where a baseline shows that it is new.
    only_if_new: bool = False
    ignored: str | None = None

    @property
    def address(self) -> str:
        return address(self.path, self.function, self.site)


def address(path: str, function: str, site: str) -> str:
    """Of a site. It outlives moved lines."""
    return f"{path}::{function}::{site}"


class Note(Record, frozen=True, kw_only=True):
    """Something that was left out or could not be done, with the reason."""

    kind: Literal["blind", "untraced", "inapplicable", "unreadable", "suppression", "replay", "run"]
    message: str
    path: str | None = None
    line: int | None = None
    defect: str | None = msgspec.field(default=None, name="class")


class Discovery(Record, frozen=True, kw_only=True):
    classes: tuple[DefectClass, ...] = ()
    mutants: tuple[Mutant, ...] = ()
    findings: tuple[Finding, ...] = ()
    # Sites that lack a protection. That is a finding only where a baseline shows that they had one.
    exposures: tuple[Finding, ...] = ()
    notes: tuple[Note, ...] = ()


class Failure(Record, frozen=True, kw_only=True):
    """How one test, or one check, went red."""

    test: str
    exception: str
    message: str = ""
    # The innermost line of the test's own file in the traceback.
    path: str | None = None
    line: int | None = None
    # It failed before any test ran, and `test` names what was being collected.
    collecting: bool = False
    # Which of the test's subtests failed, counting from 1.
    subtest: int | None = None


class Double(Record, frozen=True, kw_only=True):
    """A mock that stood in for a real part while a test ran."""

    name: str
    path: str | None = None
    line: int | None = None


class Test(Record, frozen=True, kw_only=True):
    name: str
    doubles: tuple[Double, ...] = ()


class Judged(Mutant, frozen=True, kw_only=True):
    verdict: Verdict
    guards: tuple[str, ...] = ()
    red: tuple[Failure, ...] = ()
    twin_red: tuple[Failure, ...] = ()
    # Tests and checks that ran the mutant and stayed green. A generic mutant lists only the first few.
    green: tuple[str, ...] = ()
    # Why the verdict is `timeout`, `flaky` or `error`.
    reason: str = ""


class Source(Record, frozen=True):
    """A file as it was judged: `text.encode(encoding)` gives the bytes that edits count in."""

    text: str
    encoding: str = "utf-8"


class Shard(Record, frozen=True):
    index: int
    count: int


class Accepted(Record, frozen=True, kw_only=True, omit_defaults=True):
    """A gap or a finding in a baseline. It holds no line number, so moved code leaves the file as it is."""

    path: str
    function: str = ""
    # None in an entry of format 1.
    site: str | None = None
    defect: str = msgspec.field(name="class")
    id: str
    summary: str = ""
    exposes: tuple[str, ...] = ()


class Baseline(Record, frozen=True):
    accepted: tuple[Accepted, ...]
    # The gated classes that had mutants. None in format 1.
    expected: tuple[str, ...] | None = None
    # What reports call its file. They get published, so it is never an absolute path.
    name: str = ""


class Results(Record, frozen=True, kw_only=True):
    format: int = FORMAT
    # The name of the project's folder.
    project: str = ""
    # The way to it from the top of its repository: "", or a path that ends in a slash.
    folder: str = ""
    # The arguments after `--`.
    test_args: tuple[str, ...] = ()
    # A digest of the project's files and of the mutants chosen. The shards of one run share it.
    fingerprint: str = ""
    shard: Shard | None = None
    # The settings of a shard's gate, for the merge.
    fail_under: float | None = None
    baseline: Baseline | None = None
    # Only some mutants were chosen (--since, --only), so an absent mutant may still exist.
    narrowed: bool = False
    # The run was interrupted.
    partial: bool = False
    seconds: float = 0.0
    classes: tuple[DefectClass, ...] = ()
    # Every test of the suite, then every check, in the order in which they run.
    tests: tuple[Test, ...] = ()
    findings: tuple[Finding, ...] = ()
    exposures: tuple[Finding, ...] = ()
    mutants: tuple[Judged, ...]
    notes: tuple[Note, ...] = ()
    sources: dict[str, Source] = {}
