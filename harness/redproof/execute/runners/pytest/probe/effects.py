"""Follows what the tests do beyond their own memory: files, sockets and processes."""

import os
import re
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from os.path import lexists, realpath
from stat import S_ISCHR
from types import CodeType
from typing import Any

from .footprint import new_footprint
from .journal import Journal
from .places import Places

_SIGNPOSTS = ("current", "/.lock")
_WRITING = os.O_WRONLY | os.O_RDWR
# Standard modules run these as they load. None of them runs the project's code or holds a resource.
_INERT_PROGRAMS = {"uname", "ldconfig", "file"}
# Nor does git, when it is only asked a question.
_GIT_QUESTION = re.compile(
    r"\S*git( (-[cC]|--git-dir) \S+| --\S+)*"
    r" (--version|version|describe|rev-parse|rev-list|log|show|status|ls-files)\b"
)
# Imported at the moment of a start that raises no audit event.
_SILENT_STARTERS = {f"multiprocessing.popen_{way}" for way in ("spawn_posix", "spawn_win32", "forkserver")}
# These connect from C, out of our sight.
_NATIVE_CLIENTS = {"psycopg", "psycopg2", "MySQLdb", "mariadb", "pyodbc", "oracledb", "pymssql"}
_NATIVE_CLIENTS |= {"grpc", "zmq", "pycurl", "pylibmc", "confluent_kafka", "uvloop"}


class Effects:
    def __init__(self, places: Places, journal: Journal, lock: int | None) -> None:
        self._places = places
        self._journal = journal
        self._lock = lock
        self._listeners: weakref.WeakSet[Any] = weakref.WeakSet()
        self._keeps_bytecode_in = sys.dont_write_bytecode
        sys.dont_write_bytecode = False

        self.on_source_opened: Callable[[str], None] = lambda path: None
        self.before_sharing: Callable[[], None] = lambda: None
        # A native client takes its turn at the first test. Set, it does so as soon as it is imported.
        self.shuns_native_clients = False
        self.may_write_to_project = True
        # Private paths written since the last `left_files`, and whether each was there before.
        self.written: dict[str, bool] = {}
        self.wrote = False
        self.wrote_to_project = False
        self.shared = False
        self.spawned = False
        # How often the tests have started a process or used something shared.
        self.outings = 0
        # How many of those outings started this same Python, and whether that can do without a turn.
        self.pythons_started = 0
        self.trusts_pythons = False
        self._has_turn = False
        self._announced: object = None
        self.has_native_client = False
        # Module code as it was really run, and files whose code objects were copied.
        self.executed: dict[str, list[CodeType]] = {}
        self.cloned: set[str] = set()
        self.footprint = new_footprint()
        self.files_read: set[str] = set()

        handlers: dict[str, Callable[..., None]] = {
            "open": self._opened,
            "exec": self._executing,
            "code.__new__": lambda code, filename, *_: self.cloned.add(filename),
            "import": self._importing,
            "sqlite3.connect": self._database_opened,
            "socket.bind": self._binding,
            "socket.connect": self._connecting,
            "socket.sendto": self._connecting,
            "subprocess.Popen": self._starting_subprocess,
            "os.posix_spawn": self._starting,
            "os.rename": lambda old, new, *_: self._changing(old, new),
            "os.link": lambda old, new, *_: self._changing(new),
            "os.symlink": lambda target, link, *_: self._changing(link),
            "os.truncate": lambda path, *_: self._changing(path),
            "shutil.rmtree": lambda path, *_: self._changing(path),
            "os.mkdir": self._making_folder,
        }
        handlers |= dict.fromkeys(("os.remove", "os.rmdir", "os.chmod"), self._changing_entry)
        handlers |= dict.fromkeys(
            ("os.system", "os.fork", "os.forkpty", "os.spawn", "os.exec"), self._spawning
        )
        self._handlers = handlers

        def audit(event: str, args: tuple[Any, ...]) -> None:
            if event in handlers:
                handlers[event](*args)

        sys.addaudithook(audit)

    def listen(self, event: str, handler: Callable[..., None]) -> None:
        self._handlers[event] = handler

    def fork(self) -> int:
        """A fork of our own, which is not one of the tests' effects."""
        handler = self._handlers.pop("os.fork")
        try:
            return os.fork()
        finally:
            self._handlers["os.fork"] = handler

    def share(self, *, needs_turn: bool = True) -> None:
        """Wait for the sole use of whatever the workers have in common, and keep it for this run."""
        self.outings += 1
        if self._has_turn:
            return
        self.before_sharing()
        self.shared, self._has_turn = True, needs_turn
        if needs_turn and self._lock is not None:
            import fcntl

            self._journal.note(queued=True)
            fcntl.flock(self._lock, fcntl.LOCK_EX)
        self._journal.note(shared=True)

    def left_files(self) -> bool:
        """Whether the writes since the last call outlast the tests that made them."""
        written, self.written = self.written, {}
        return any(existed or lexists(path) for path, existed in written.items())

    def note_what_was_used(self) -> None:
        called = self.footprint.called()
        if called is not None:  # a copy of a function's code is not watched
            for path in filter(None, map(self._places.of_code, self.cloned)):
                called[path] = self.footprint.every_function(path)
        self._journal.note(called=called, files_read=self.project_files_read())

    def project_files_read(self) -> list[str]:
        return list(filter(None, map(self._places.relative, self.files_read)))

    def disregard_tmp_path(self, folder: str) -> None:
        """No later test looks into this test's `tmp_path`, or at pytest's bookkeeping around it."""
        base = os.path.dirname(folder)

        def is_pytests(path: str) -> bool:
            is_near = os.path.dirname(path) == base or os.path.basename(path) == "pytest-current"
            return (
                path.startswith(folder) or folder.startswith(path) or (is_near and path.endswith(_SIGNPOSTS))
            )

        self.written = {
            path: existed
            for path, existed in self.written.items()
            if not is_pytests(path) or path.startswith(self._places.copy)
        }

    def _opened(self, path: Any, mode: str | None, flags: int) -> None:
        if isinstance(path, int):
            return
        name = os.path.abspath(os.fsdecode(path))
        source = self._places.source_of(name)
        if not flags & os.O_WRONLY and (source or not name.endswith(".pyc")):
            self.files_read.add(self._places.copy + source if source else name)
        if flags & _WRITING:
            self._changing(path)
        elif source:
            self.on_source_opened(source)

    def _executing(self, code: object) -> None:
        if isinstance(code, CodeType) and (path := self._places.of_code(code.co_filename)):
            self.executed.setdefault(path, []).append(code)
            self.footprint.watch(path, code)

    def _importing(self, name: str, *_: object) -> None:
        if name in _SILENT_STARTERS:
            self._spawning()
        elif name in _NATIVE_CLIENTS and (name in sys.modules or _is_installed(name)):
            self.has_native_client = True
            if self.shuns_native_clients:
                self.share()

    def _database_opened(self, database: Any) -> None:
        name = os.fsdecode(database)
        if name and ":memory:" not in name and "mode=memory" not in name:
            self._changing(name.removeprefix("file:").partition("?")[0])

    def _making_folder(self, path: Any, *rest: Any) -> None:
        if not os.path.isdir(path):
            self._changing_entry(path, *rest)

    def _changing_entry(self, path: Any, *rest: Any) -> None:
        if rest[-1] in (None, -1):  # with a folder's descriptor, `shutil.rmtree` has told us already
            self._changing(path)

    def _changing(self, *paths: Any) -> None:
        for given in paths:
            if isinstance(given, int):
                continue
            path = realpath(os.fsdecode(given))
            if "__pycache__" in path:
                self._caching_bytecode(path)
            elif path.startswith(self._places.private):
                self.written.setdefault(path, lexists(path))
                if not self.wrote:
                    self.wrote = True
                    self._journal.note(wrote=True)
            elif not _is_device(path):
                if path.startswith(self._places.original):
                    if not self.may_write_to_project:
                        raise PermissionError(f"redproof keeps mutants from changing the project: {path}")
                    self.wrote_to_project = True
                self.share()

    def _caching_bytecode(self, path: str) -> None:
        """Caching is forced on for the copy's sake. Importers take a refusal as a read-only folder."""
        in_sources = path.startswith(self._places.original) and not path.startswith(sys.prefix)
        if not path.startswith(self._places.private) and (self._keeps_bytecode_in or in_sources):
            raise PermissionError(13, "bytecode is cached in the copy only", path)

    def _binding(self, socket: Any, address: Any) -> None:
        if not isinstance(address, tuple):
            self._using_local_socket(address)
        elif address[1] == 0:
            self._listeners.add(socket)
        else:
            self.share()

    def _connecting(self, socket: Any, address: Any) -> None:
        if not isinstance(address, tuple):
            self._using_local_socket(address)
        elif address[1] not in {own.getsockname()[1] for own in self._listeners if own.fileno() >= 0}:
            self.share()

    def _using_local_socket(self, address: Any) -> None:
        if os.fsdecode(address).startswith("\0"):
            self.share()
        else:
            self._changing(address)

    def _starting_subprocess(self, program: Any, arguments: object, *_: object) -> None:
        self._starting(program, arguments)
        self._announced = arguments

    def _starting(self, program: Any, arguments: object, *_: object) -> None:
        announced, self._announced = self._announced, None
        if arguments is announced:  # `Popen` may go on to call `posix_spawn`
            return
        name = "" if program is None else os.fsdecode(program)
        if name == sys.executable:
            self.pythons_started += 1
            self._spawning(needs_turn=not self.trusts_pythons)
        elif not _is_inert(name, arguments):
            self._spawning()

    def _spawning(self, *_: object, needs_turn: bool = True) -> None:
        self.share(needs_turn=needs_turn)
        if not self.spawned:
            self.spawned = True
            self._journal.note(spawned=True)


def _is_inert(program: str, arguments: Any) -> bool:
    name = os.path.basename(program)
    if name == "git" and isinstance(arguments, list | tuple):
        return bool(_GIT_QUESTION.match(" ".join(map(os.fsdecode, arguments))))
    return name in _INERT_PROGRAMS


def _is_device(path: str) -> bool:
    with suppress(OSError):
        return S_ISCHR(os.stat(path).st_mode)
    return False


def _is_installed(name: str) -> bool:
    import importlib.util

    return importlib.util.find_spec(name) is not None
