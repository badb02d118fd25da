"""One worker's private copy of the project, with a temporary folder of its own."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from redproof.execute.confinement.effects import Effects, Watch
from redproof.execute.confinement.messages import AUDIT_VARIABLE, Surroundings
from redproof.execute.sandbox import files, janitor, site
from redproof.execute.sandbox.files import Snapshot
from redproof.execute.sandbox.workspace import PARTS, Workspace
from redproof.execute.scrub import scrubbed
from redproof.model import Edit
from redproof.project.sources import decode, edited

# Files from which tests take environment variables.
_VARIABLE_FILES = re.compile(
    r"(^|/)(\.env[^/]*|[^/]*\.env|pytest\.(ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml)$"
)
_LEAST_ROOM = 2**20


class ClosingError(Exception):
    """The run is over, so a worker may start nothing more."""


class Sandbox:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.project = project = workspace.project
        self.pristine = workspace.pristine
        self.number = next(workspace.numbers)
        self.folder = workspace.folder / str(self.number)
        self.top = self.folder / "copy" / project.top.name
        self.root = self.top / project.root.relative_to(project.top)
        self.folder.mkdir()
        # Processes that outlive a run on purpose.
        self.residents: Callable[[], Set[int]] = frozenset
        self._lock = None if sys.platform == "win32" else os.open(workspace.lock_file, os.O_CREAT, 0o600)
        self._rules_file, self.log_file = self.folder.with_suffix(".rules"), self.folder.with_suffix(".log")
        self._watch = Watch(self._rules_file, self.log_file)
        self._paths_in = re.compile(
            rf"""(?:{"|".join(map(re.escape, project.spellings))})(?![\w.-])([^\s:;,'"]*)"""
        )
        # What the files are known to be like; None after a run that wrote.
        self._current: Snapshot | None = None
        self.fresh = workspace.files
        self.restore(self.fresh)
        self._localise_variable_files()

    def localised(self, text: str) -> str:
        """Points any absolute path into the project at this copy. Environments stay where they are."""

        def moved(path: re.Match[str]) -> str:
            is_copied = not self.project.is_left_out(Path(f"{self.project.top}{path[1]}"))
            return f"{self.top}{path[1]}" if is_copied else path[0]

        return self._paths_in.sub(moved, text)

    def environment(self) -> dict[str, str]:
        inherited = {name: self.localised(value) for name, value in os.environ.items()}
        inherited.pop(AUDIT_VARIABLE, None)
        path = os.pathsep.join(filter(None, [str(self.workspace.site), inherited.get("PYTHONPATH")]))
        own = {janitor.MARK: str(self.folder), "PWD": str(self.root), "PYTHONPATH": path}
        return {**inherited, **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.folder / "tmp")), **own}

    def start(
        self,
        command: Sequence[str],
        environment: dict[str, str],
        output: IO[bytes],
        stdin: Any = subprocess.DEVNULL,
    ) -> subprocess.Popen[bytes]:
        """Starts a command in the copy, under watch. Raises FileNotFoundError if there is no such program."""
        self._require_open()
        program = shutil.which(
            self.root / command[0] if os.sep in command[0] else command[0], path=environment.get("PATH")
        )
        if not program:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), command[0])
        is_linux, surroundings = sys.platform == "linux", json.dumps(self._surroundings())
        return subprocess.Popen(
            [
                *((*site.supervisor(self.workspace.site), surroundings) if is_linux else ()),
                program,
                *command[1:],
            ],
            cwd=self.root,
            env=environment if is_linux else environment | {AUDIT_VARIABLE: surroundings},
            stdin=stdin,
            stdout=output,
            stderr=output,
            start_new_session=True,
            pass_fds=[] if self._lock is None else [self._lock],
        )

    @contextmanager
    def running(
        self, edits: Sequence[Edit], *, trusted: bool | None = None, with_turn: bool = False
    ) -> Iterator[Effects]:
        """Around each run: the edits are on disk, and confined unless `trusted`, as the unchanged code is.

        A run takes its turn when it first uses something shared, or `with_turn` before it starts.
        """
        self._require_open()
        is_trusted = not edits if trusted is None else trusted
        effects = self._watch.begin(self.workspace.allowance, is_trusted=is_trusted)
        if with_turn and self.workspace.allowance.takes_turns:
            self._flock("LOCK_EX")
        try:
            with self._mutated(edits):
                yield effects
        finally:
            effects.catch_up()
            self._clear_up(effects, is_trusted=is_trusted)
            if with_turn or effects.size:
                self._flock("LOCK_UN")

    def snapshot(self, name: str, earlier: Snapshot) -> Snapshot:
        """The files as they are now. It replaces any other snapshot of that name."""
        if self._current is not earlier:
            self._current = files.take_snapshot(self.folder, PARTS, earlier, self.folder / "backups" / name)
        return self._current

    def restore(self, snapshot: Snapshot) -> None:
        if self._current is not snapshot:
            files.restore(self.folder, PARTS, snapshot)
            self._current = snapshot

    def note_writes(self) -> None:
        """For writes that the watcher does not see."""
        self._current = None

    def rewrite(self, contents: Mapping[Path, bytes | None], name: str) -> None:
        """Gives files another content for good; None removes one."""
        for file, content in contents.items():
            if file.parent.resolve().is_relative_to(self.top):  # never through a link
                self.note_writes()
                janitor.remove(file)
                if content is not None:
                    file.parent.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(content)
        self.fresh = self.snapshot(name, self.fresh)

    def end_processes(self) -> None:
        janitor.end_processes(self.folder, self.residents())

    def refusal(self, effects: Effects, *, is_green: bool) -> str:
        """What a mutant's run was kept from using, in words that are fit to publish; or ""."""
        target = self.workspace.allowance.refusal(effects, is_green=is_green)
        if Path(target).is_relative_to(self.project.top):
            return (
                f"the project's own {os.path.relpath(target, self.project.root)}, which no mutant may change"
            )
        return target and f"{scrubbed(target, self.root)}, which the unchanged tests do not use"

    def require_room(self) -> None:
        """A test that fails on a full disk says nothing about the code."""
        if shutil.disk_usage(self.folder).free < _LEAST_ROOM:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.workspace.folder.parent))

    def close(self) -> None:
        self._watch.close()
        if self._lock is not None:
            os.close(self._lock)

    def _clear_up(self, effects: Effects, *, is_trusted: bool) -> None:
        if effects.of("private", "spawn", "unsupervised"):
            self.note_writes()
        if effects.of("spawn"):
            self.end_processes()
        if is_trusted:
            self.workspace.allowance.learn(effects.seen)
        else:
            for path in effects.litter:
                janitor.remove(path)

    @contextmanager
    def _mutated(self, edits: Sequence[Edit]) -> Iterator[None]:
        stored = {path: (self.pristine / path).read_bytes() for path in {edit.path for edit in edits}}
        try:
            for path, content in stored.items():
                self._write(
                    path, edited(decode(path, content), [each for each in edits if each.path == path])
                )
            yield
        finally:
            for path, content in stored.items():
                with suppress(OSError):  # the mutant removed its folder, which `restore` puts right
                    self._write(path, content)
                    time = os.stat(self.pristine / path).st_mtime_ns
                    os.utime(self.root / path, ns=(time, time))

    def _write(self, path: str, content: bytes) -> None:
        folder, name = os.path.split(file := f"{self.root}/{path}")
        with open(file, "r+b") as stream:  # truncating to nothing first would make the disk flush
            stream.write(content)
            stream.truncate()
        # Bytecode is trusted by size and whole seconds, which a mutant can share with its original.
        with suppress(FileNotFoundError):
            for cached in os.listdir(f"{folder}/__pycache__"):
                if cached.startswith(name.removesuffix("py")):
                    os.unlink(f"{folder}/__pycache__/{cached}")

    def _localise_variable_files(self) -> None:
        contents = {}
        for file in (self.folder / path for path in self.fresh if _VARIABLE_FILES.search(path)):
            if file.is_file() and (text := os.fsdecode(file.read_bytes())) != (moved := self.localised(text)):
                contents[file] = os.fsencode(moved)
        self.rewrite(contents, "variables")

    def _surroundings(self) -> Surroundings:
        return Surroundings(
            sandbox=str(self.folder),
            repository=str(self.project.top),
            tool_folders=[*map(str, self.project.tool_folders), str(self.workspace.folder)],
            rules_file=str(self._rules_file),
            log_file=str(self.log_file),
            databases_file=str(self.folder / janitor.DATABASES),
            lock=self._lock,
            listening=self.workspace.listening,
            caches_bytecode=not os.environ.get("PYTHONDONTWRITEBYTECODE"),
        )

    def _flock(self, operation: str) -> None:
        if self._lock is not None:
            import fcntl

            fcntl.flock(self._lock, getattr(fcntl, operation))

    def _require_open(self) -> None:
        if self.workspace.closing.is_set():
            raise ClosingError
