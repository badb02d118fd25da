"""When a fork is a true copy of this process, and what must be put right in it."""

import os
import random
import stat
import sys
import threading
from contextlib import suppress
from select import select
from typing import Any, NamedTuple

from ..tracing.children import has_children

_MOST_HELD_BYTES = 2**24


class _HeldFile(NamedTuple):
    descriptor: int
    offset: int
    is_named: bool
    # None for a file that is only read, or that is not the sandbox's to put back.
    content: bytes | None


class Forking:
    def __init__(self, sandbox: str, channel: int) -> None:
        """The files that are open by now are redproof's own."""
        self._sandbox = sandbox + os.sep
        self._channel = channel
        self._own = {(each.st_dev, each.st_ino) for each in _descriptors().values()}
        self._held: list[_HeldFile] = []
        self._seeded = False
        self._random_state: Any = None
        seed = random.seed

        def noting_seed(a: Any = None, *args: Any, **kwargs: Any) -> None:
            self._seeded = a is not None
            seed(a, *args, **kwargs)

        random.seed = noting_seed

    def pause(self) -> bool:
        """False where a fork would differ: it has no threads or children, and shares sockets and memory."""
        self._random_state = random.getstate() if self._seeded else None
        theirs = {
            descriptor: status
            for descriptor, status in _descriptors().items()
            if descriptor != self._channel and (status.st_dev, status.st_ino) not in self._own
        }
        if (
            _has_threads()
            or has_children()
            or not all(stat.S_ISREG(each.st_mode) for each in theirs.values())
        ):
            return False
        self._held = [self._hold(descriptor, status) for descriptor, status in theirs.items()]
        is_small = sum(len(each.content or b"") for each in self._held) <= _MOST_HELD_BYTES
        return is_small and _shared_memory() <= {each.st_ino for each in theirs.values()}

    def put_files_back(self) -> bool:
        """A fork writes to the files that it shares with us. False if one has lost its name."""
        for descriptor, offset, is_named, content in self._held:
            status = os.fstat(descriptor)
            if is_named and not status.st_nlink:
                return False
            if content is not None and (content or status.st_size):
                os.ftruncate(descriptor, 0)
                os.pwrite(descriptor, content, 0)
            os.lseek(descriptor, offset, os.SEEK_SET)
        return True

    def enter_fork(self) -> None:
        if self._random_state:  # a fork reseeds, which is right only where the tests left it to chance
            random.setstate(self._random_state)

    def _hold(self, descriptor: int, status: os.stat_result) -> _HeldFile:
        import fcntl

        content, link = None, f"/dev/fd/{descriptor}"
        is_written = fcntl.fcntl(descriptor, fcntl.F_GETFL) & (os.O_WRONLY | os.O_RDWR)
        if is_written and (not status.st_nlink or os.path.realpath(link).startswith(self._sandbox)):
            with open(link, "rb") as file:
                content = os.pread(file.fileno(), _MOST_HELD_BYTES + 1, 0)
        return _HeldFile(descriptor, os.lseek(descriptor, 0, os.SEEK_CUR), bool(status.st_nlink), content)


def _descriptors() -> dict[int, os.stat_result]:
    found = {}
    for descriptor in map(int, os.listdir("/dev/fd")):
        with suppress(OSError):  # the listing's own descriptor is closed by now
            if not stat.S_ISCHR((status := os.fstat(descriptor)).st_mode):
                found[descriptor] = status
    return found


def _has_threads() -> bool:
    """One that is about to end gets a moment to go."""
    for _ in range(50):
        if (len(os.listdir("/proc/self/task")) if sys.platform == "linux" else threading.active_count()) == 1:
            return False
        select([], [], [], 0.002)
    return True


def _shared_memory() -> set[int]:
    """The inodes of what is mapped for writing and shared."""
    if sys.platform != "linux":
        return {0} if "mmap" in sys.modules or "multiprocessing.synchronize" in sys.modules else set()
    with open("/proc/self/maps", "rb") as maps:
        return {int(line.split()[4]) for line in maps if b" rw-s " in line}
