"""The state of the process that lives in C, outside of any module's namespace."""

import abc
import contextvars
import gc
import os
import re
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

# Read only where the module is loaded, since nothing else can have changed them.
_OF_MODULES: dict[str, Callable[[Any], object]] = {
    "decimal": lambda decimal: re.sub(r"flags=\[.*?\]", "", repr(decimal.getcontext())),
    "asyncio.events": lambda events: _current_loop(events._event_loop_policy),
    "locale": lambda locale: locale.setlocale(locale.LC_ALL),
    "socket": lambda socket: socket.getdefaulttimeout(),
    "csv": lambda csv: (csv.list_dialects(), csv.field_size_limit()),
}
_SIGNALS = [each for each in signal.Signals if each.name[3:6] in ("INT", "TER", "HUP", "USR", "PIP", "ALR")]


def process_state() -> list[object]:
    state: list[object] = [
        dict(getattr(os.environ, "_data", os.environ)),
        [list(sys.path), list(sys.argv), list(sys.meta_path), sys.excepthook, sys.getrecursionlimit()],
        [abc.get_cache_token(), gc.isenabled(), list(map(signal.getsignal, _SIGNALS))],
        {id(variable): id(value) for variable, value in contextvars.copy_context().items()},
    ]
    os.umask(umask := os.umask(0o077))  # it can only be read by setting it
    state.append(umask)
    with suppress(OSError):
        state.append(os.getcwd())
    for name, read in _OF_MODULES.items():
        with suppress(Exception):  # it is not loaded, or a test has left a mock in its place
            if (value := read(sys.modules[name])) is not None:
                state.append((name, value))
    return state


def _current_loop(policy: Any) -> object:
    """Not which loop it is, as plugins make a new one for each test."""
    if type(policy).__module__.startswith("asyncio.") and not policy._local._set_called:
        return None  # as good as no policy yet
    loop = policy._local._loop
    return type(policy), policy._local._set_called, loop and loop.is_closed()
