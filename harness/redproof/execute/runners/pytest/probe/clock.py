"""Skips a long `time.sleep` by moving the clocks forward, where no test can tell the difference.

A mutant may turn a delay of 0 into 1, or poll for ever. From the first skip on, every call into C is watched.
One that could read a clock that was not moved ends the run, which is then made again with real sleeps.
"""

import ctypes
import datetime
import gc
import os
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib.machinery import EXTENSION_SUFFIXES
from types import BuiltinFunctionType, FrameType
from typing import Any

from .journal import Journal
from .state import namespace_of

_WORTH_SKIPPING_SECONDS = 0.2
_CLOCKS = ("time", "monotonic", "perf_counter")
# Held here because tests patch modules.
_REAL_TIME, _DATETIME, _FROM_TIMESTAMP = (
    time.time,
    datetime.datetime,
    vars(datetime.datetime)["fromtimestamp"],
)
# C modules and functions that have no way to learn the time. `datetime` is moved with the clocks.
_TIMELESS = {"builtins", "sys", "re", "sre", "math", "itertools", "collections", "functools", "operator"}
_TIMELESS |= {"datetime", "abc", "io", "thread", "weakref", "warnings", "contextvars", "struct", "heapq"}
_TIMELESS |= {"bisect", "random", "json", "locale", "stat"}
_TIMELESS_CALLS = {"putenv", "unsetenv", "fspath", "getcwd", "getpid", "dup2", "write", "tzset", "getsignal"}
# What these learn of the time only labels a record, or checks a cache.
_RECORD_KEEPERS = (
    "_pytest.",
    "pluggy.",
    "redproof_probe.",
    "logging",
    "importlib.",
    "posixpath",
    "_strptime",
)


class Sleep:
    """Stands in for `time.sleep` from the start, so that every reference to that is a reference to this."""

    def __init__(self, journal: Journal) -> None:
        self.__module__, self.__name__, self.__qualname__ = "time", "sleep", "sleep"
        self.really = time.sleep
        self._journal = journal
        self._is_alone: Callable[[], bool] = lambda: False
        self._limit = self._ahead = self._at_last_test = 0.0

    def __reduce__(self) -> str:
        return "sleep"

    def __call__(self, seconds: Any, /) -> None:
        is_long = type(seconds) in (int, float) and _WORTH_SKIPPING_SECONDS <= seconds < 1e9
        if not (is_long and (self._ahead or self._may_begin())):
            return self.really(seconds)
        if not self._ahead:
            self._move_the_clocks()
        self._ahead += seconds
        if self._ahead - self._at_last_test > self._limit:
            self._journal.note(overslept=self._limit)
            os._exit(1)
        return None

    def allow_skipping(self, is_alone: Callable[[], bool], limit: float) -> None:
        """`limit` is the time for which one test may sleep."""
        self._is_alone, self._limit = is_alone, limit

    def between_tests(self) -> None:
        self._at_last_test = self._ahead
        if self._ahead:
            is_watched = sys.getprofile() == self._on_call
            sys.setprofile(None)
            if not is_watched or _has_foreign_c_code():
                os._exit(1)
            sys.setprofile(self._on_call)

    def _may_begin(self) -> bool:
        """From then on, whatever would change the answer is a call that ends the run."""
        return self._is_alone() and not (
            signal.getitimer(signal.ITIMER_REAL)[0]
            or sys.getprofile()
            or _has_foreign_c_code()
            or _has_a_hidden_clock()
        )

    def _move_the_clocks(self) -> None:
        self._journal.note(skipped_sleep=True)
        for name in _CLOCKS:
            setattr(time, name, partial(self._read, getattr(time, name), float))
            setattr(
                time,
                f"{name}_ns",
                partial(self._read, getattr(time, f"{name}_ns"), lambda ahead: int(ahead * 1e9)),
            )
        timestamp = partial(self._read, _REAL_TIME, float)
        now = classmethod(lambda kind, tz=None: _FROM_TIMESTAMP(kind, timestamp(), tz))
        gc.get_referents(vars(_DATETIME))[0]["now"] = now  # a built-in type takes no assignment
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(_DATETIME))
        sys.setprofile(self._on_call)

    def _read(self, clock: Callable[[], Any], in_its_unit: Callable[[float], Any]) -> Any:
        return clock() + in_its_unit(self._ahead)

    def _on_call(self, frame: FrameType, event: str, function: Any) -> None:
        if event != "c_call" or str(frame.f_globals.get("__name__")).startswith(_RECORD_KEEPERS):
            return
        if not _is_timeless(function):
            os._exit(1)


def _is_timeless(function: Any) -> bool:
    owner, name = getattr(function, "__self__", None), function.__name__
    if name in ("now", "utcnow", "today", "start_new_thread", "start_joinable_thread"):
        return False
    kind = owner if isinstance(owner, type) else type(owner)
    module = (
        function.__module__ or next((base for base in kind.__mro__ if name in vars(base)), kind).__module__
    )
    return module.lstrip("_") in _TIMELESS or name in _TIMELESS_CALLS or name.startswith("_path_")


def _has_a_hidden_clock() -> bool:
    """What a `partial` calls, as in `partial(datetime.now, UTC)`, is not seen as a call."""
    wrapped = (each.func for each in gc.get_objects() if type(each) is partial)
    return any(type(each) is BuiltinFunctionType and not _is_timeless(each) for each in wrapped)


def _has_foreign_c_code() -> bool:
    """It can be reached by an operator or a constructor, which is not seen as a call."""
    return any(
        str(namespace_of(module).get("__file__")).endswith(tuple(EXTENSION_SUFFIXES))
        for name, module in list(sys.modules.items())
        if name not in sys.stdlib_module_names
    )
