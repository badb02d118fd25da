"""The settings that tell discovery about a project's own queue calls and classes."""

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


class Declarations(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="kebab"):
    queues: tuple[DeclaredQueue, ...] = ()
    # Tasks, or functions that enqueue, whose work may be enqueued again after it has finished.
    enqueued_again: tuple[str, ...] = ()
