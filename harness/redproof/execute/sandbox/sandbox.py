"""One worker's private copy of the project, with a temporary folder of its own."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

from redproof.execute.sandbox import janitor
from redproof.model import Edit
from redproof.project import Project
from redproof.project.sources import decode, edited

# A path's size, time and mode; None for a folder.
Listing = dict[str, tuple[int, int, int] | None]


class ClosingError(Exception):
    """The run is over, so a worker may start nothing more."""


class Sandbox:
    def __init__(self, project: Project, pristine: Path, folder: Path, lock: Path, closing: Event) -> None:
        self._closing = closing
        self.project = project
        self.pristine = pristine
        self.folder = folder
        self.root = folder / "copy" / project.root.relative_to(project.top.parent)
        self.temporary = folder / "tmp"
        # Held while a run uses something that all workers have in common, such as a port or a database.
        self.lock = None if sys.platform == "win32" else os.open(lock, os.O_CREAT | os.O_RDONLY, 0o600)
        shutil.copytree(pristine, self.root, symlinks=True)
        self.temporary.mkdir()
        self._mirror_surroundings()
        self._fresh = self.last_checkpoint = self._listing()

    def environment(self) -> dict[str, str]:
        if self._closing.is_set():
            raise ClosingError
        own = {janitor.MARK: str(self.folder), "PWD": str(self.root)}
        return {**os.environ, **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.temporary)), **own}

    def localised(self, text: str) -> str:
        """Points any absolute path into the project at this copy."""
        original = str(self.project.root)
        return str(self.root) if text == original else text.replace(original + os.sep, f"{self.root}{os.sep}")

    @contextmanager
    def mutated(self, edits: Sequence[Edit]) -> Iterator[None]:
        if self._closing.is_set():
            raise ClosingError
        paths = {edit.path for edit in edits}
        stored = {path: (self.pristine / path).read_bytes() for path in paths}
        try:
            for path in paths:
                own = [edit for edit in edits if edit.path == path]
                self._write(path, edited(decode(path, stored[path]), own))
            yield
        finally:
            for path in paths:
                with suppress(OSError):  # the mutant removed its folder, which `tidy` puts right
                    self._write(path, stored[path])
                    time = os.stat(self.pristine / path).st_mtime_ns
                    os.utime(self.root / path, ns=(time, time))

    def turn_back(self, before: Mapping[str, bytes | None]) -> None:
        """Gives files their earlier content for good; None removes one."""
        for path, content in before.items():
            file = self.root / path
            if file.parent.resolve().is_relative_to(self.root):  # never through a link
                janitor.remove(file)
                if content is not None:
                    file.parent.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(content)

    def end_turn(self) -> None:
        """A run takes the lock itself. It is released here, once whatever the run started is gone."""
        if self.lock is not None:
            import fcntl

            fcntl.flock(self.lock, fcntl.LOCK_UN)

    def end_processes(self, spared: Set[int] = frozenset()) -> None:
        janitor.end_processes(self.folder, spared)

    def checkpoint(self) -> None:
        self.last_checkpoint = self._listing()

    def tidy(self) -> bool:
        """Go back to the checkpoint. False if that takes a file that the pristine copy does not have."""
        now = self._listing()
        differing = [
            path
            for path in now.keys() | self.last_checkpoint
            if now.get(path, 0) != self.last_checkpoint.get(path, 0)
        ]
        whole = True
        for path in sorted(differing):
            with suppress(NotADirectoryError):
                janitor.remove(Path(path))
            if path not in self.last_checkpoint:
                continue
            if self.last_checkpoint[path] != self._fresh.get(path, 0):
                whole = False
            elif self._fresh[path] is None:
                os.makedirs(path)
            else:
                shutil.copy2(self.pristine / Path(path).relative_to(self.root), path, follow_symlinks=False)
        return whole

    def return_to(self, checkpoint: Listing) -> bool:
        """Makes an earlier checkpoint the last one, and tidies if that is a change."""
        is_current, self.last_checkpoint = checkpoint is self.last_checkpoint, checkpoint
        return is_current or self.tidy()

    def reset(self) -> None:
        self.last_checkpoint = self._fresh
        self.tidy()

    def _write(self, path: str, content: bytes) -> None:
        file = self.root / path
        with open(file, "r+b") as stream:  # truncating to nothing first would make the disk flush
            stream.write(content)
            stream.truncate()
        # Bytecode is trusted by size and whole seconds, which a mutant can share with its original.
        with suppress(FileNotFoundError), os.scandir(file.parent / "__pycache__") as cached:
            for entry in cached:
                if entry.name.startswith(f"{file.stem}."):
                    os.unlink(entry)

    def _listing(self) -> Listing:
        listing: Listing = {}
        folders = [str(self.root), str(self.temporary)]
        while folders:
            folder = folders.pop()
            with suppress(OSError), os.scandir(folder) as entries:
                listing[folder] = None
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        folders += [] if entry.name == "__pycache__" else [entry.path]
                    elif not (entry.is_symlink() and entry.name.endswith("current")):  # pytest's signposts
                        status = entry.stat(follow_symlinks=False)
                        listing[entry.path] = status.st_size, status.st_mtime_ns, status.st_mode
        return listing

    def _mirror_surroundings(self) -> None:
        """In a monorepo, settings and neighbours are found by going up from the project."""
        original, copy = self.project.root, self.root
        while original != self.project.top:
            for neighbour in original.parent.iterdir():
                if neighbour == original or neighbour.name in (".git", "__pycache__", ".pytest_cache"):
                    continue
                with suppress(OSError):
                    if neighbour.is_file() and neighbour.stat().st_size < 2**20:
                        shutil.copy2(neighbour, copy.parent)
                    else:
                        copy.with_name(neighbour.name).symlink_to(neighbour)
            original, copy = original.parent, copy.parent
