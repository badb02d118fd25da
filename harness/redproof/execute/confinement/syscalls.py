"""Reads what a stopped system call is about to do, and puts that to the policy."""

import _socket
import os
import struct
from contextlib import suppress
from os.path import lexists, realpath
from typing import Literal

from .policy import Policy
from .seccomp import FLAGS_ARGUMENT, Call

# `entry` changes a name that exists, `target` what that name leads to, and `new` makes a name.
Change = Literal["entry", "target", "new", "either"]
# The paths that each call changes: the places of a folder's descriptor and of the path, and how.
_PATHS: dict[str, list[tuple[int | None, int, Change]]] = {
    "truncate": [(None, 0, "target")],
    "chmod": [(None, 0, "target")],
    "fchmodat": [(0, 1, "target")],
    "fchmodat2": [(0, 1, "target")],
    "chown": [(None, 0, "target")],
    "lchown": [(None, 0, "entry")],
    "mkdir": [(None, 0, "new")],
    "mkdirat": [(0, 1, "new")],
    "mknod": [(None, 0, "new")],
    "mknodat": [(0, 1, "new")],
    "rmdir": [(None, 0, "entry")],
    "unlink": [(None, 0, "entry")],
    "unlinkat": [(0, 1, "entry")],
    "rename": [(None, 0, "entry"), (None, 1, "either")],
    "renameat": [(0, 1, "entry"), (2, 3, "either")],
    "renameat2": [(0, 1, "entry"), (2, 3, "either")],
    # A second name for a file is a way to write to it.
    "link": [(None, 0, "entry"), (None, 1, "new")],
    "linkat": [(0, 1, "entry"), (2, 3, "new")],
    "symlink": [(None, 1, "new")],
    "symlinkat": [(1, 2, "new")],
}
# These follow a link unless the flags in this place say otherwise.
_MAY_FOLLOW = {"utimensat": 3, "fchownat": 4}
_NO_FOLLOW = 0x100
_CURRENT_FOLDER = -100
_LONGEST_PATH = 4096
_ARGUMENTS_READ = 12


class Caller:
    """The process that made a call. Raises OSError if it is gone, or hides its memory."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._arguments = call.arguments
        self._process = f"/proc/{call.pid}"
        self._memory = os.open(f"{self._process}/mem", os.O_RDONLY)

    def close(self) -> None:
        os.close(self._memory)

    def is_allowed(self, policy: Policy) -> bool:
        name = self._call.name
        if name in ("open", "openat", "creat"):
            return self._may_open(policy, name)
        if name in ("connect", "bind"):
            return self._may_use_socket(policy, is_server=name == "bind")
        if name == "execve":
            if lexists(self._path(None, 0)):  # a search of PATH tries many
                policy.spawning(self._command())
            return True
        if name == "setsid":  # a daemon, which outlives its process group
            policy.spawning([name])
            return True
        if name in _MAY_FOLLOW:
            follows = not self._arguments[_MAY_FOLLOW[name]] & _NO_FOLLOW
            return self._may_change(policy, 0, 1, "target" if follows else "entry")
        return all(self._may_change(policy, *each) for each in _PATHS[name])

    def _may_open(self, policy: Policy, name: str) -> bool:
        flags = self._arguments[FLAGS_ARGUMENT[name]] if name in FLAGS_ARGUMENT else os.O_CREAT
        path = realpath(self._path(0, 1) if name == "openat" else self._path(None, 0))
        is_nameless = flags & os.O_TMPFILE == os.O_TMPFILE
        if is_nameless or not (flags & os.O_CREAT or lexists(path)):
            return True
        return policy.may_write(path, appending=bool(flags & os.O_APPEND))

    def _may_change(self, policy: Policy, folder: int | None, place: int, change: Change) -> bool:
        parent, name = os.path.split(given := self._path(folder, place))
        path = realpath(given) if change == "target" or name in (".", "..") else f"{realpath(parent)}/{name}"
        path = path.replace("//", "/")

        def must_fail() -> bool:
            return change != "either" and lexists(path) == (change == "new")

        if must_fail():
            policy.finds(path)
        return must_fail() or policy.may_write(path)

    def _may_use_socket(self, policy: Policy, *, is_server: bool) -> bool:
        descriptor, address = self._arguments[0], self._read(self._arguments[1], self._arguments[2] & 0xFF)
        family, port = struct.unpack_from("H", address)[0], int.from_bytes(address[2:4], "big")
        if family == _socket.AF_UNIX:
            return self._may_use_local_socket(policy, address[2:], is_server=is_server)
        if family not in (_socket.AF_INET, _socket.AF_INET6):
            return True
        if is_server:
            return policy.may_listen(port)
        # Choosing among a name's addresses connects a datagram socket to each, and sends nothing.
        if os.getxattr(f"{self._process}/fd/{descriptor}", "system.sockprotoname").startswith(b"UDP"):
            return True
        host = _socket.inet_ntop(family, address[4:8] if family == _socket.AF_INET else address[8:24])
        return policy.may_connect(host, port)

    def _may_use_local_socket(self, policy: Policy, name: bytes, *, is_server: bool) -> bool:
        if not name[:1].strip(b"\0"):
            return is_server or policy.may_connect_to_socket("@" + os.fsdecode(name.strip(b"\0")))
        path = realpath(os.path.join(f"{self._process}/cwd", os.fsdecode(name.partition(b"\0")[0])))
        return policy.may_write(path) if is_server else policy.may_connect_to_socket(path)

    def _path(self, folder: int | None, place: int) -> str:
        descriptor = struct.unpack("i4x", struct.pack("Q", self._arguments[folder or 0]))[0]
        start = "cwd" if folder is None or descriptor == _CURRENT_FOLDER else f"fd/{descriptor}"
        path = self._text(self._arguments[place]) if self._arguments[place] else ""
        # Seen from here, these would mean the supervisor's own files.
        for alias, own in (("/proc/self/", "/"), ("/dev/fd/", "/fd/")):
            if path.startswith(alias):
                return self._process + own + path.removeprefix(alias)
        if path in ("/dev/stdout", "/dev/stderr"):
            return os.devnull
        return os.path.join(f"{self._process}/{start}", path).rstrip("/") or "/"

    def _command(self) -> list[str]:
        words = []
        with suppress(OSError, struct.error):
            for (address,) in struct.iter_unpack("Q", self._read(self._arguments[1], 8 * _ARGUMENTS_READ)):
                if not address:
                    break
                words.append(self._text(address)[:100])
        return words

    def _text(self, address: int) -> str:
        return os.fsdecode(self._read(address, _LONGEST_PATH).partition(b"\0")[0])

    def _read(self, address: int, size: int) -> bytes:
        return os.pread(self._memory, size, address)
