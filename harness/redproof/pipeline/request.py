"""What a command asks for, and the project that it asks about."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from redproof.model import GENERIC, Record, Shard
from redproof.model.errors import UsageError
from redproof.project import Project
from redproof.project.mutmut_settings import with_mutmut_defaults
from redproof.project.settings import load_settings


class Request(Record, frozen=True, kw_only=True):
    # Empty for every class but `generic`.
    classes: tuple[str, ...] = ()
    generic: bool = False
    # Fixes to undo, in place of any other mutant.
    replay: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    since: str | None = None
    # Files that the options name, a change to which can alter the gate.
    gate_files: tuple[Path, ...] = ()
    shard: Shard | None = None
    python: str | None = None
    test_args: tuple[str, ...] = ()
    jobs: int = 1
    full_matrix: bool = False
    verify: bool = False
    use_cache: bool = True

    @property
    def wants_generic(self) -> bool:
        return self.generic or GENERIC in self.classes


class Progress(Protocol):
    def stage(self, text: str) -> None: ...

    def say(self, text: str) -> None:
        """A line that stays on the screen."""

    def advance(self, done: int, total: int, seconds_left: Callable[[], float]) -> None: ...


def open_project(root: Path, overlay: Path | None = None) -> Project:
    if not root.is_dir():
        raise UsageError(f"{root} is not a folder; name the root of the project")
    return Project(root, with_mutmut_defaults(root, load_settings(root, overlay)))
