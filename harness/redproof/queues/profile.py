"""The record that a library's TOML file is loaded into.

A *place* names a value in a call: a parameter, then keys inside it, as in `opts.jobId`.
"""

import re
from typing import Literal

import msgspec
from msgspec.structs import replace

Outcome = Literal["runs", "dropped", "raises"]


class _Table(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="kebab"):
    pass


class EnqueueCall(_Table, frozen=True, kw_only=True):
    # `__call__` stands for calling a decorated task itself.
    methods: tuple[str, ...]
    # The leading parameters, in order, and how many of them a call must give.
    parameters: tuple[str, ...] = ()
    required: int = 0
    # For a bulk call, the parameter that lists the jobs. The places below are then inside each job.
    each: str | None = None
    # The key under which a job lists further jobs.
    children: str | None = None
    # None where the receiver is the task.
    task: str | None = None
    # The place that holds the id and the other options; "" is the call's own keywords.
    options: str = ""
    # The id's key among the options; None where this call takes no id.
    id: str | None = None
    # An earlier call of the chain that takes the options, and the parameters of that call.
    via: str | None = None
    via_parameters: tuple[str, ...] = ()
    # The call registers a repeating job, whose id must not change.
    repeating: bool = False
    # Many other things have a method of this name, so the name alone is no evidence.
    common: bool = False
    # Its keywords are all options, where other calls pass the unknown ones on to the task.
    only_options: bool = False


class IdRule(_Table, frozen=True, kw_only=True):
    colons: Literal["accepted", "refused", "three-parts"] = "accepted"
    # "collide": accepted, but the library numbers its own jobs in the same space.
    integers: Literal["accepted", "refused", "collide"] = "accepted"
    # What happens to "0" and to ids that start with "0:".
    zero: Literal["accepted", "refused", "lost"] = "accepted"
    empty: Literal["accepted", "refused", "automatic"] = "accepted"
    # A regular expression for one allowed character.
    alphabet: str | None = None
    # The package that refuses colons and other characters, and its first version that does.
    since: tuple[str, tuple[int, ...]] | None = None

    def refuses_colons(self, job_id: str) -> bool:
        colons = job_id.count(":")
        return colons > 0 and (self.colons == "refused" or (self.colons == "three-parts" and colons != 2))

    def refusal(self, job_id: str) -> str | None:
        """Why the library raises on this id, or None if it does not."""
        if not job_id:
            return "it is empty" if self.empty == "refused" else None
        if self.zero == "refused" and job_id.partition(":")[0] == "0":
            return "it is `0` or starts with `0:`"
        if self.integers == "refused" and _is_javascript_integer(job_id):
            return "it is an integer"
        if self.refuses_colons(job_id):
            return "it contains a colon"
        if self.alphabet and (strangers := re.sub(self.alphabet, "", job_id)):
            return f"it contains {strangers[0]!r}"
        return None


class Duplicates(_Table, frozen=True, kw_only=True):
    """What becomes of a second job with the id of a first that waits, or is finished and still kept."""

    waiting: Outcome = "runs"
    finished: Outcome = "runs"
    # The option without which both jobs run.
    only_with: str | None = None
    # The call returns None for a job that it dropped.
    returns_none: bool = False
    # Methods that delete a kept job, which frees its id.
    removals: tuple[str, ...] = ()


class Retention(_Table, frozen=True, kw_only=True):
    """The options that decide whether a finished job, and so its id, is kept. By default it is."""

    options: tuple[str, ...] = ()
    # The values that free the id at once, and one that keeps it.
    frees: tuple[bool | int | float | str | dict[str, int], ...] = ()
    keeps: bool | int = False
    # A table that keeps the id and one that frees it, for places that may take nothing but a table.
    as_tables: tuple[dict[str, int], dict[str, int]] | None = None
    # Whether one job's own options can hold them.
    per_job: bool = True
    # Calls that set them for a queue, for a worker, or for the task that they name.
    queues: tuple[str, ...] = ()
    workers: tuple[str, ...] = ()
    tasks: tuple[str, ...] = ()
    # The attribute that lists the tasks, in a class whose other attributes are a worker's options.
    worker_attribute: str | None = None


class Profile(_Table, frozen=True, kw_only=True):
    name: str
    title: str
    language: Literal["python", "typescript"] = "python"
    # The names under which the library is imported.
    packages: tuple[str, ...]
    # An enqueue does nothing, or reports nothing, until it is awaited.
    awaited: bool = False
    # Words that give the library away in a project that never imports it.
    telltales: tuple[str, ...] = ()
    # Packages whose calls look the same and that follow other rules.
    lookalikes: tuple[str, ...] = ()
    calls: tuple[EnqueueCall, ...]
    id: IdRule = IdRule()
    duplicates: Duplicates = Duplicates()
    retention: Retention = Retention()
    # Options that look like the id's and that the library does not read as the id.
    misspellings: tuple[str, ...] = ()
    # The option that makes a job a repeating one, and the one that counts its attempts.
    repeat: str | None = None
    attempts: str | None = None
    # The count that allows no second attempt, and whether one job's own options can hold a count.
    single_attempt: int = 0
    attempts_per_job: bool = False
    # A task's count of attempts matters only if the task has one of these words.
    attempts_need: tuple[str, ...] = ()
    # Options that can make up for them, for all tasks at once.
    retries_by_default: tuple[str, ...] = ()
    # When a task that raises runs again; "on-request" needs the library's own retry exception.
    retries_errors: Literal["always", "with-attempts", "on-request"] = "with-attempts"
    # The last names of the decorators that make a function a task.
    decorators: tuple[str, ...] = ()
    # Where they decorate a class, its method that does the work.
    task_method: str = ""
    # A job that is enqueued inside a database transaction waits for its commit.
    transactional: bool = False
    serialiser: Literal["json", "pickle"] = "json"

    def at(self, version: tuple[int, ...] | None) -> Profile:
        """As it is in that version of the package that `id.since` names."""
        if not (version and self.id.since and version < self.id.since[1]):
            return self
        rule = replace(self.id, colons="accepted", alphabet=None)
        return replace(
            self, title=f"{self.title} ({self.id.since[0]} {'.'.join(map(str, version))})", id=rule
        )


def _is_javascript_integer(text: str) -> bool:
    """Whether `${parseInt(text, 10)}` gives the text back. From 1e21 on, numbers print with an exponent."""
    if not re.fullmatch(r"0|-?[1-9][0-9]{0,20}", text):
        return text == "NaN"
    mantissa, _, exponent = repr(float(text)).partition("e+")
    if not exponent:
        return mantissa == f"{text}.0"
    return mantissa.replace(".", "").ljust(int(exponent) + 1 + text.startswith("-"), "0") == text
