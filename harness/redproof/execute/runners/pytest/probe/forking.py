"""When a fork is a true copy of this process, and what must be put right around it."""

import os
import random
import stat
import sys
import threading
from contextlib import suppress
from os import fstat, listdir
from select import select
from typing import Any


class Forking:
    def __init__(self) -> None:
        self._own_files = self._open_files()
        self._seeded = False
        self._random_state: Any = None
        seed = random.seed

        def noting_seed(a: Any = None, *args: Any, **kwargs: Any) -> None:
            self._seeded = a is not None
            seed(a, *args, **kwargs)

        random.seed = noting_seed

    def adopt_open_files(self) -> None:
        """The files open now are pytest's, for captured output."""
        self._own_files = self._open_files()

    def is_safe(self) -> bool:
        """Threads do not survive a fork; open files, shared memory and children are not copied by it."""
        return (
            hasattr(os, "fork")
            and not has_threads()
            and not _has_children()
            and not _has_shared_memory()
            and self._open_files().keys() <= self._own_files.keys()
        )

    def prepare(self) -> None:
        self._random_state = self.seeded_state()

    def seeded_state(self) -> object:
        """None while the tests leave the random numbers to chance."""
        return random.getstate() if self._seeded else None

    def open_file_states(self) -> object:
        """A write to a file that is already open raises no audit event."""
        theirs = (fstat(each) for file, each in self._open_files().items() if file not in self._own_files)
        return [(each.st_size, each.st_mtime_ns) for each in theirs if stat.S_ISREG(each.st_mode)]

    def enter_child(self) -> None:
        if self._random_state:  # a fork reseeds, which is right only where the tests left it to chance
            random.setstate(self._random_state)

    def drop_captured_output(self) -> None:
        """A child that was killed leaves its output in files that it shares with us."""
        for descriptor in self._own_files.values():
            with suppress(OSError):
                if fstat(descriptor).st_nlink == 0:
                    os.ftruncate(descriptor, 0)
                    os.lseek(descriptor, 0, os.SEEK_SET)

    def _open_files(self) -> dict[tuple[int, int], int]:
        found = {}
        with suppress(OSError):
            for descriptor in map(int, listdir("/dev/fd")):
                with suppress(OSError):  # the listing's own descriptor is closed by now
                    status = fstat(descriptor)
                    if not stat.S_ISCHR(status.st_mode):
                        found[status.st_dev, status.st_ino] = descriptor
        return found


def await_threads() -> None:
    """The survey is slower than the trunk, and so may have given a thread the time to end."""
    for _ in range(50):
        if threading.active_count() > 1:
            select([], [], [], 0.01)


def has_threads() -> bool:
    return threading.active_count() > 1 or has_native_threads()


def has_native_threads() -> bool:
    """Threads that `threading` did not start. One that it has just joined gets a moment to go."""
    for _ in range(20):
        if sys.platform != "linux" or len(listdir("/proc/self/task")) <= threading.active_count():
            return False
        select([], [], [], 0.0005)
    return True


def _has_children() -> bool:
    if not hasattr(os, "waitid"):
        return False
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def _has_shared_memory() -> bool:
    if "mmap" not in sys.modules and "multiprocessing.synchronize" not in sys.modules:
        return False
    if sys.platform != "linux":
        return True
    with open("/proc/self/maps", "rb") as maps:
        return b" rw-s " in maps.read()
