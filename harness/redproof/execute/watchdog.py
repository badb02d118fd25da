"""Tells a run that is slow from one that will never end."""

import platform
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

POLL_SECONDS = 0.05
_MEMORY_LIMIT = 2 * 2**30
# A wait costs little, as another worker takes over meanwhile. A loop with no bound does, so it gets less.
_COMPUTING_SHARE = 0.1
_DEADLOCK_SECONDS = 0.5
_IDLE_SECONDS = 0.2
# The system calls that block, by number: futex, and epoll_wait or epoll_pwait. Their fourth argument is the
# time limit, and these values of it mean that there is none.
_ENDLESS_WAITS = {
    "x86_64": {"202": 0, "232": 0xFFFFFFFF, "281": 0xFFFFFFFF},
    "aarch64": {"98": 0, "22": 0xFFFFFFFF},
}.get(platform.machine(), {})


def time_limit(timeout: float, usual: float) -> float:
    return timeout + 10 * usual


class Watchdog:
    """Watches one run, a step at a time. A step is a test, or what comes before or after the tests."""

    def __init__(
        self, timeout: float, usual_memory: int = 0, may_be_endless: Callable[[int], bool] = lambda pid: True
    ) -> None:
        self._may_be_endless = may_be_endless
        self._next_look = 0.0
        self._timeout = timeout
        self._memory_limit = _MEMORY_LIMIT + 4 * usual_memory
        self._step: object = None
        self._began = self._last_busy = self._computed_before = self._computed = 0.0
        self.is_idle = False

    def complaint(self, pid: int, step: object, usual: float, *, alone: bool) -> str:
        """Why the run should be ended, or "". `alone` means that it uses no other process or service."""
        try:
            process = psutil.Process(pid)
            family = [process] if alone else [process, *process.children(recursive=True)]
            computed = sum(sum(each.cpu_times()[:4]) for each in family)
            memory = max(each.memory_info().rss for each in family)
            is_runnable = process.status() == psutil.STATUS_RUNNING
        except psutil.Error:
            return ""
        now = time.monotonic()
        if step != self._step:
            self._step, self._began, self._last_busy, self._computed_before = step, now, now, computed
        if computed != self._computed or is_runnable:
            self._computed, self._last_busy = computed, now
        waited, spent = now - self._began, computed - self._computed_before
        self.is_idle = waited > _IDLE_SECONDS + 2 * usual and spent < waited / 4 and not is_runnable

        if memory > self._memory_limit:
            return f"took more than {self._memory_limit / 2**30:.0f} GB of memory"
        if spent > (limit := time_limit(self._timeout * _COMPUTING_SHARE, usual)) and now > self._next_look:
            if self._may_be_endless(pid):
                return f"was still in a loop after {limit:.0f} s of computing"
            self._next_look = now + 1
        if waited > (limit := time_limit(self._timeout, usual)):
            return f"had not finished after {limit:.0f} s"
        if alone and now - self._last_busy > _DEADLOCK_SECONDS + 2 * usual and _waits_forever(pid):
            return "is deadlocked: every thread waits, with no time limit"
        return ""


def _waits_forever(pid: int) -> bool:
    with suppress(OSError, IndexError, ValueError):
        tasks = Path(f"/proc/{pid}/task").iterdir()
        return all(_is_endless((task / "syscall").read_text().split()) for task in tasks)
    return False


def _is_endless(call: list[str]) -> bool:
    endless = _ENDLESS_WAITS.get(call[0])
    return endless is not None and int(call[4], 16) & (endless or -1) == endless
