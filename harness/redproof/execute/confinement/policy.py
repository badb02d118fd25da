"""Decides on each write and connection that the tests attempt, and logs it."""

import json
import os
import re
import sys
from contextlib import suppress
from os.path import dirname, lexists
from stat import S_ISCHR

from .messages import SERIAL_WIDTH, Effect, Kind, Rules, Surroundings

_FREE_FOLDERS = ("/dev/shm/", "/proc/")
# Name look-ups and the system log.
_FREE_SOCKETS = ("/run/nscd/", "/run/systemd/", "/dev/log")
_NAME_SERVICE_PORT = 53
_LOOPBACK = ("127.", "::1", "::ffff:127.", "0.0.0.0", "localhost")
_LOWEST_CHOSEN_PORT = 32768
# Standard modules run these as they load, and tools ask git questions. None of them looks at the code.
_INERT_COMMAND = (
    r"(\S*/)?(uname|ldconfig|file)\b"
    r"|\S*git( (-[cC]|--git-dir) \S+| --\S+)* (--version|version|describe|rev-parse|rev-list|log|ls-files)\b"
)


class Policy:
    """Paths are absolute, with no links in them. `begin` comes before each question."""

    def __init__(self, surroundings: Surroundings) -> None:
        self._around = surroundings
        self._log = os.open(surroundings.log_file, os.O_WRONLY | os.O_APPEND)
        self._rules = os.open(surroundings.rules_file, os.O_RDONLY)
        self._serial = b""

    def begin(self) -> None:
        if (serial := self._read_rules(SERIAL_WIDTH)) != self._serial:
            rules = Rules(*json.loads(self._read_rules(os.fstat(self._rules).st_size)[SERIAL_WIDTH:]))
            self._serial = serial
            self._known, self._is_trusted = {Effect(*each) for each in rules.known}, rules.is_trusted
            self._needs_turn = rules.takes_turns
            self._logged: set[Effect] = set()

    def may_write(self, path: str, *, appending: bool = False) -> bool:
        is_bytecode = f"{os.sep}__pycache__" in path
        if _is_within(path, self._around.sandbox):
            if not is_bytecode:
                self.note("private")
            return True
        if path.startswith(_FREE_FOLDERS) or _is_device(path):
            return True
        is_the_users = _is_within(path, self._around.repository) and not any(
            _is_within(path, folder) for folder in self._around.tool_folders
        )
        if is_bytecode:  # an importer takes a refusal for a read-only folder
            return self._around.caches_bytecode and not is_the_users
        if is_the_users:
            return self.refuse(path)
        is_known = (
            self._is_in_something_made(path) or self._knows("write", path) or self._knows("append", path)
        )
        if lexists(path):
            return self._use("append" if appending else "write", path, is_known=is_known)
        # Temporary names vary, so a folder in which the suite made something may get anything new.
        if not (is_known or self._knows("create", dirname(path))):
            return self.refuse(path)
        self._use("create", dirname(path), is_known=True)
        if not lexists(path):  # another worker may have made it during the wait
            self.note("made", path)
        return True

    def finds(self, path: str) -> None:
        """A call is about to fail for what it finds at `path`, which may be another worker's doing."""
        if self._is_in_something_made(path) and not _is_within(path, self._around.sandbox):
            self._use("create", dirname(path), is_known=True)

    def may_listen(self, port: int) -> bool:
        target = f"port {port}"
        if not self._is_private(port):
            return self._use("listen", target)
        if ("picked", target) in self._known:
            return self._use("listen", target, is_known=True)
        if port:
            self.note("picked", target)
        return True

    def may_connect(self, host: str, port: int) -> bool:
        is_local = host.startswith(_LOOPBACK) or host in ("", "::")
        if port == _NAME_SERVICE_PORT or (is_local and self._is_private(port)):
            return True
        target = f"port {port}" if is_local else f"{host} port {port}"
        return self._connecting(target, str(port))

    def may_connect_to_socket(self, path: str) -> bool:
        is_named_file = not path.startswith("@")
        if _is_within(path, self._around.sandbox) or path.startswith(_FREE_SOCKETS):
            return True
        if is_named_file and (not lexists(path) or self._is_in_something_made(path)):
            return True
        return self._connecting(path, path.rpartition(".s.PGSQL.")[2])

    def may_use_unseen(self, what: str) -> bool:
        """For code that the watcher cannot follow, and which may use anything."""
        return self._use("connect", what, is_known=True)

    def may_use_hidden(self, call: str) -> bool:
        """For a call whose target cannot be read. Only the unchanged suite is trusted with it."""
        return self._is_trusted or self.refuse(f"a target of `{call}` that could not be read")

    def spawning(self, command: list[str]) -> bool:
        """Whether the program is of any account."""
        if is_notable := not re.match(_INERT_COMMAND, " ".join(command)):
            self._write(Effect("spawn"))
        return is_notable

    def refuse(self, target: str) -> bool:
        self.note("refused", target)
        return False

    def note(self, kind: Kind, target: str = "") -> None:
        if (effect := Effect(kind, target)) not in self._logged:
            self._logged.add(effect)
            self._write(effect)

    def _connecting(self, target: str, port: str) -> bool:
        is_known = any(self._knows(kind, target) for kind in ("connect", "listen", "database"))
        if is_known and port in self._database_ports():
            self.note("database", target)
            return True
        return self._use("connect", target, is_known=is_known)

    def _use(self, kind: Kind, target: str, *, is_known: bool = False) -> bool:
        if not (is_known or self._knows(kind, target)):
            return self.refuse(target)
        if self._needs_turn:
            self._take_turn()
        self.note(kind, target)
        return True

    def _knows(self, kind: Kind, target: str) -> bool:
        return self._is_trusted or (kind, target) in self._known

    def _is_in_something_made(self, path: str) -> bool:
        while path != dirname(path):
            if ("made", path) in self._logged or ("made", path) in self._known:
                return True
            path = dirname(path)
        return False

    def _is_private(self, port: int) -> bool:
        """One that the system chose since redproof started belongs to a server of the tests' own."""
        return port == 0 or (port >= _LOWEST_CHOSEN_PORT and port not in self._around.listening)

    def _database_ports(self) -> list[str]:
        with suppress(FileNotFoundError), open(self._around.databases_file, "rb") as servers:
            return [json.loads(line)["port"] for line in servers]
        return []

    def _take_turn(self) -> None:
        """The lock is released by redproof, once all that the run started is gone."""
        self._needs_turn = False
        if self._around.lock is not None and sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._around.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self.note("waiting")
                fcntl.flock(self._around.lock, fcntl.LOCK_EX)
                self.note("resumed")

    def _read_rules(self, size: int) -> bytes:
        os.lseek(self._rules, 0, os.SEEK_SET)
        return os.read(self._rules, size)

    def _write(self, effect: Effect) -> None:
        with suppress(OSError):  # the disk is full, which redproof notices itself
            os.write(self._log, json.dumps(effect).encode() + b"\n")


def _is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + os.sep)


def _is_device(path: str) -> bool:
    with suppress(OSError):
        return S_ISCHR(os.stat(path).st_mode)
    return False
