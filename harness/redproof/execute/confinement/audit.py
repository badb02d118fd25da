"""Watches one Python process through its audit events, where there is no supervisor.

It cannot see what C code and other programs do, so a run that uses those takes its turn.
"""

import json
import os
import sys
from collections.abc import Callable
from os.path import isdir, lexists, realpath
from typing import Any

from .messages import AUDIT_VARIABLE, Surroundings
from .policy import Policy

_WRITING = os.O_WRONLY | os.O_RDWR
_SILENT_STARTERS = {f"multiprocessing.popen_{way}" for way in ("spawn_posix", "spawn_win32", "forkserver")}
_NATIVE_CLIENTS = {"psycopg", "psycopg2", "MySQLdb", "mariadb", "pyodbc", "oracledb", "pymssql"}
_NATIVE_CLIENTS |= {"grpc", "zmq", "pycurl", "pylibmc", "confluent_kafka", "uvloop"}


def watch() -> None:
    around = Surroundings(*json.loads(os.environ[AUDIT_VARIABLE]))
    # A child may lack the lock's descriptor, and its parent has taken the turn for it.
    os.environ[AUDIT_VARIABLE] = json.dumps(around._replace(lock=None))
    _Watcher(Policy(around))


class _Watcher:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        questions: dict[str, Callable[..., bool]] = {
            "open": self._may_open,
            "os.rename": lambda old, new, *_: self._may_write(old) and self._may_write(new),
            "os.link": lambda old, new, *_: self._may_write(old) and self._may_write(new),
            "os.symlink": lambda target, link, *_: self._may_write(link),
            "os.truncate": lambda path, *_: self._may_write(path),
            "os.mkdir": lambda path, *rest: lexists(path) or self._may_change_entry(path, *rest),
            **dict.fromkeys(("os.remove", "os.rmdir", "os.chmod", "os.chown"), self._may_change_entry),
            "shutil.rmtree": lambda path, *_: self._may_write(path),
            "sqlite3.connect": self._may_open_database,
            "socket.bind": self._may_listen,
            "socket.connect": self._may_connect,
            "import": self._importing,
            "subprocess.Popen": lambda program, arguments, *_: self._spawning(arguments),
            "os.system": self._spawning,
            **dict.fromkeys(
                ("os.exec", "os.posix_spawn"), lambda _, arguments, *more: self._spawning(arguments)
            ),
        }

        def on_event(event: str, arguments: tuple[Any, ...]) -> None:
            if event in questions:
                self._begin()
                if not questions[event](*arguments):
                    raise PermissionError(13, "Permission denied")

        sys.addaudithook(on_event)

    def _begin(self) -> None:
        self._policy.begin()
        self._policy.note("unsupervised")

    def _may_open(self, path: Any, mode: object, flags: int) -> bool:
        """`tempfile` opens a folder, with an opener that then makes a file in it."""
        return not flags & _WRITING or isdir(path) or self._may_write(path, flags)

    def _may_write(self, path: Any, flags: int = 0) -> bool:
        appending = bool(flags & os.O_APPEND)
        return isinstance(path, int) or self._policy.may_write(
            realpath(os.fsdecode(path)), appending=appending
        )

    def _may_change_entry(self, path: Any, *rest: Any) -> bool:
        return rest[-1] not in (None, -1) or self._may_write(
            path
        )  # `shutil.rmtree` has asked for its entries

    def _may_open_database(self, database: Any) -> bool:
        name = os.fsdecode(database)
        is_no_write = not name or any(each in name for each in (":memory:", "mode=memory", "mode=ro"))
        return is_no_write or self._may_write(name.removeprefix("file:").partition("?")[0])

    def _may_listen(self, socket: Any, address: Any) -> bool:
        if isinstance(address, tuple):
            return self._policy.may_listen(address[1])
        return os.fsdecode(address).startswith("\0") or self._may_write(address)

    def _may_connect(self, socket: Any, address: Any) -> bool:
        if isinstance(address, tuple):
            return self._policy.may_connect(*address[:2])
        name = os.fsdecode(address)
        return self._policy.may_connect_to_socket("@" + name[1:] if name.startswith("\0") else realpath(name))

    def _importing(self, name: str, *_: object) -> bool:
        if name in _SILENT_STARTERS:
            return self._spawning(name)
        return name not in _NATIVE_CLIENTS or self._policy.may_use_unseen(name)

    def _spawning(self, arguments: Any) -> bool:
        words = arguments if isinstance(arguments, list | tuple) else [arguments]
        is_notable = self._policy.spawning(list(map(os.fsdecode, words)))
        return not is_notable or self._policy.may_use_unseen("whatever their child processes use")
