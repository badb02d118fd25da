"""Linux's seccomp notifications: a process stops at certain system calls until a supervisor answers.

They need no privileges, are inherited by children, and hold for C code as for Python. See seccomp_unotify(2).
"""

import ctypes
import errno
import fcntl
import os
import struct
from collections.abc import Iterator
from typing import NamedTuple

# Each call's number on x86-64 and on ARM64, which lacks the older calls.
_NUMBERS = {
    "open": (2, None),
    "openat": (257, 56),
    "creat": (85, None),
    "truncate": (76, 45),
    "mkdir": (83, None),
    "mkdirat": (258, 34),
    "mknod": (133, None),
    "mknodat": (259, 33),
    "rmdir": (84, None),
    "unlink": (87, None),
    "unlinkat": (263, 35),
    "rename": (82, None),
    "renameat": (264, 38),
    "renameat2": (316, 276),
    "link": (86, None),
    "linkat": (265, 37),
    "symlink": (88, None),
    "symlinkat": (266, 36),
    "chmod": (90, None),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "chown": (92, None),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "utimensat": (280, 88),
    "connect": (42, 203),
    "bind": (49, 200),
    "execve": (59, 221),
    "setsid": (112, 157),
    # These would get round the rest. Programs fall back on the plain calls, as on an older kernel.
    "openat2": (437, 437),
    "io_uring_setup": (425, 425),
}
_WITHHELD = ("openat2", "io_uring_setup")
# An `open` is reported only for writing. This is the place of its flags.
FLAGS_ARGUMENT = {"open": 1, "openat": 2}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# The column of `_NUMBERS`, the kernel's name for the architecture, and the number of seccomp(2).
_MACHINES = {"x86_64": (0, 0xC000003E, 317), "aarch64": (1, 0xC00000B7, 277)}

_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_ALLOW, _NOTIFY, _FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
_NO_NEW_PRIVILEGES, _SET_FILTER = 38, 1
_NEW_LISTENER, _KEEP_SPECULATION, _ONLY_FATAL_SIGNALS = 8, 4, 32
_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1
_NOTIFICATION = struct.Struct("QIIiIQ6Q")

libc = ctypes.CDLL(None, use_errno=True)


class Call(NamedTuple):
    id: int
    pid: int
    name: str
    arguments: list[int]


def install() -> int:
    """Puts this process under supervision for good. Returns the descriptor that the supervisor needs."""
    if os.uname().machine not in _MACHINES:
        raise OSError(errno.ENOSYS, "unknown architecture")
    column, architecture, seccomp = _MACHINES[os.uname().machine]
    code = b"".join(struct.pack("HBBI", *each) for each in _filter(column, architecture))
    buffer = ctypes.create_string_buffer(code)
    program = struct.pack("HP", len(code) // 8, ctypes.addressof(buffer))
    libc.prctl(_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    for more in (_ONLY_FATAL_SIGNALS, 0):  # from Linux 5.19
        listener: int = libc.syscall(seccomp, _SET_FILTER, _NEW_LISTENER | _KEEP_SPECULATION | more, program)
        if listener >= 0:
            return listener
    raise OSError(ctypes.get_errno(), "seccomp")


def calls(listener: int) -> Iterator[Call]:
    column = _MACHINES[os.uname().machine][0]
    names = {numbers[column]: name for name, numbers in _NUMBERS.items()}
    while True:
        notification = bytearray(_NOTIFICATION.size)
        try:
            fcntl.ioctl(listener, _RECEIVE, notification)
        except (FileNotFoundError, InterruptedError):  # the caller has been killed
            continue
        number, pid, _, call, _, _, *arguments = _NOTIFICATION.unpack(notification)
        yield Call(number, pid, names[call], arguments)


def answer(listener: int, call: Call, *, allowed: bool) -> None:
    error, flags = (0, _CONTINUE) if allowed else (-errno.EACCES, 0)
    fcntl.ioctl(listener, _SEND, struct.pack("QqiI", call.id, 0, error, flags))


def _filter(column: int, architecture: int) -> Iterator[tuple[int, int, int, int]]:
    """Classic BPF: an operation, how far to jump if true and if false, and an operand."""
    allow, notify = (_RETURN, 0, 0, _ALLOW), (_RETURN, 0, 0, _NOTIFY)
    yield from ((_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, architecture), allow, (_LOAD, 0, 0, 0))
    for name, numbers in _NUMBERS.items():
        if name in FLAGS_ARGUMENT:
            then = [
                (_LOAD, 0, 0, 16 + 8 * FLAGS_ARGUMENT[name]),
                (_IF_ANY_BIT, 0, 1, _WRITING),
                notify,
                allow,
            ]
        else:
            then = [(_RETURN, 0, 0, _FAIL | errno.ENOSYS) if name in _WITHHELD else notify]
        if (number := numbers[column]) is not None:
            yield from ((_IF_EQUAL, 0, len(then), number), *then)
    yield allow
