"""The settings that tell discovery about a project's own queue calls and classes."""

from typing import Any, Literal

import msgspec


class DeclaredQueue(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="kebab"):
    """A function or method of the project that enqueues, and the library whose rules it follows."""

    call: str
    contract: str
    # Where the call takes them, if not as the contract's own call does: a parameter, then keys inside it.
    id: str | None = None
    options: str | None = None
    task: str | None = None
    # The same work comes through this call more than once.
    enqueued_again: bool = False


class DeclaredClass(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A team's own defect class. A pattern is ast-grep's: code with metavariables, or a table with a rule."""

    name: str
    story: str
    remedy: str
    pattern: str | dict[str, Any]
    replacement: str
    twin: str | None = None
    lint: str | dict[str, Any] | None = None
    gate: bool = True
    title: str = ""
    # By default, that of the sources.
    language: Literal["python", "typescript"] | None = None


class Declarations(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="kebab"):
    queues: tuple[DeclaredQueue, ...] = ()
    classes: tuple[DeclaredClass, ...] = ()
    # Python files of the project, and names of entry points, that define further classes.
    plugins: tuple[str, ...] = ()
    # Tasks, or functions that enqueue, whose work may be enqueued again after it has finished.
    enqueued_again: tuple[str, ...] = ()
    # Calls beyond the usual forms, each named by the end of its dotted name as it is written.
    alerts: tuple[str, ...] = ()
    compensations: tuple[str, ...] = ()
    claims: tuple[str, ...] = ()
    transactions: tuple[str, ...] = ()
    on_commit: tuple[str, ...] = ()
    # Each call that writes to an outbox, with what to call in its place to enqueue the same job directly.
    outboxes: dict[str, str] = {}
