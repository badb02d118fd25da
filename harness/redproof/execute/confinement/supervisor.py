"""A program that runs a command under the policy, and ends as the command ends.

Where the kernel cannot do that, it becomes the command, and leaves the watching to `audit`.
"""

import _socket
import _thread
import json
import os
import struct
import sys
from _signal import SIG_DFL, SIGKILL, SIGPIPE, SIGXFSZ, signal  # type: ignore[import-not-found]
from contextlib import closing, suppress

from . import seccomp
from .messages import AUDIT_VARIABLE, Surroundings
from .policy import Policy
from .syscalls import Caller

_ADOPT_ORPHANS = 36
_OLDEST_KERNEL = (5, 5)
_NOT_FOUND = 127


def main() -> None:
    surroundings, *command = sys.argv[1:]
    around = Surroundings(*json.loads(surroundings))
    if not is_possible():
        os.environ[AUDIT_VARIABLE] = surroundings
        _become(command)
    seccomp.libc.prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)  # only an ancestor may read a process's memory
    ours, theirs = _socket.socketpair()
    if not (child := os.fork()):
        theirs.sendmsg(
            [b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack("i", seccomp.install()))]
        )
        if around.lock is not None:
            os.close(around.lock)
        _become(command)
    theirs.close()
    os.close(0)  # it may be a channel, which must close when the command ends
    (listener,) = struct.unpack("i", ours.recvmsg(1, _socket.CMSG_SPACE(4))[1][0][2])
    _thread.start_new_thread(_serve, (listener, Policy(around)))
    while (ended := os.wait())[0] != child:
        pass
    _end_as(os.waitstatus_to_exitcode(ended[1]))


def is_possible() -> bool:
    """Tried on a child, since it cannot be undone. A container or an outer supervisor may forbid it."""
    release = os.uname().release.replace("-", ".").split(".")[:2]
    if tuple(map(int, release)) < _OLDEST_KERNEL:
        return False
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(writing)
            seccomp.install()
            os.read(reading, 1)
            os._exit(0)
        finally:
            os._exit(1)
    is_readable = False
    with suppress(OSError), open(f"/proc/{child}/mem", "rb"):
        is_readable = True
    os.close(reading)
    os.close(writing)
    return os.waitpid(child, 0)[1] == 0 and is_readable


def _serve(listener: int, policy: Policy) -> None:
    calls = seccomp.calls(listener)
    seccomp.answer(listener, next(calls), allowed=True)  # the command's own start
    for call in calls:
        try:
            policy.begin()
            with closing(Caller(call)) as caller:
                allowed = caller.is_allowed(policy)
        except PermissionError:
            allowed = policy.may_use_hidden(call.name)
        except Exception:  # it is gone, or the call is malformed
            allowed = False
        with suppress(OSError):
            seccomp.answer(listener, call, allowed=allowed)


def _become(command: list[str]) -> None:
    for ignored_by_python in (SIGPIPE, SIGXFSZ):
        signal(ignored_by_python, SIG_DFL)
    try:
        os.execv(command[0], command)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        os._exit(_NOT_FOUND)


def _end_as(status: int) -> None:
    if status < 0:
        if -status != SIGKILL:
            signal(-status, SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)
