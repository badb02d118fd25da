"""What redproof tells the watcher of a sandbox, and what the watcher logs."""

from typing import Literal, NamedTuple

# The variable that holds the `Surroundings` as JSON, set only where the audit hook has to do the watching.
AUDIT_VARIABLE = "REDPROOF_AUDIT"
SERIAL_WIDTH = 12

Kind = Literal[
    # Uses of what all workers have in common. `create` names the folder, and `made` the new path.
    "write",
    "append",
    "create",
    "made",
    "listen",
    "connect",
    # A port of the range that the system chooses from. It is shared if it turns out to be fixed.
    "picked",
    # A connection to a server on which this sandbox has databases of its own.
    "database",
    # A write inside the sandbox, and the start of a program.
    "private",
    "spawn",
    # The watcher's own doings.
    "refused",
    "waiting",
    "resumed",
    "unsupervised",
]
SHARED: tuple[Kind, ...] = ("connect", "listen", "write", "append", "create")


class Effect(NamedTuple):
    kind: Kind
    target: str = ""


class Surroundings(NamedTuple):
    """What stays the same for a sandbox."""

    sandbox: str
    repository: str
    # Folders of the repository that belong to tools, such as environments.
    tool_folders: list[str]
    rules_file: str
    log_file: str
    databases_file: str
    # The descriptor of the lock by which workers take turns.
    lock: int | None
    # The TCP ports on which something listened before redproof started.
    listening: list[int]
    caches_bytecode: bool


class Rules(NamedTuple):
    """What holds for one run. Its file begins with a serial number, which tells one run from the next."""

    # What the unchanged suite was seen to use, and whether it is that suite that runs.
    known: list[Effect]
    is_trusted: bool
    takes_turns: bool
