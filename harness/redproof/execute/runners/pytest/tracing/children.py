"""The processes that tests start: whether there are any, and the project's lines that they run."""

import json
import os
import sys
import threading
from contextlib import suppress
from types import FrameType
from typing import Any

from ....confinement.messages import Effect
from ....sandbox.startup import HOOK_VARIABLE
from .messages import CHILD_LINES, ORDER_VARIABLE, Order
from .paths import Paths


class Children:
    def __init__(self, order: Order, paths: Paths) -> None:
        self._paths = paths
        self._effects = _Tail(order.effects_log)
        self._lines = _Tail(os.path.join(order.folder, CHILD_LINES))
        self._has_spawned = False
        os.environ[HOOK_VARIABLE] = __name__
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=lambda: _record_lines(order))

    def add_to(self, lines: dict[str, list[int]]) -> None:
        for line, _, name in (entry.partition(b" ") for entry in self._lines.fresh()):
            if path := self._paths.of_code(os.fsdecode(name)):
                lines.setdefault(path, []).append(int(line))

    def may_have_acted(self, effects: list[Effect]) -> bool:
        """One was started, or an earlier one is still there."""
        spawned = any(each.kind == "spawn" for each in effects)
        self._has_spawned |= spawned
        return spawned or (self._has_spawned and has_children())

    def fresh_effects(self) -> list[Effect]:
        """Those of the tests and their children since the last call."""
        return [Effect(*json.loads(line)) for line in self._effects.fresh()]


class _Tail:
    def __init__(self, path: str) -> None:
        self._file = os.open(path, os.O_RDONLY)
        self._rest = b""
        # Held here because tests patch modules.
        self._read = os.read

    def fresh(self) -> list[bytes]:
        while more := self._read(self._file, 2**20):
            self._rest += more
        *lines, self._rest = self._rest.split(b"\n")
        return lines


def has_children() -> bool:
    with suppress(ChildProcessError, AttributeError):
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return True
    return False


def start() -> None:
    """In a Python that a test has started."""
    _record_lines(Order(*json.loads(os.environ[ORDER_VARIABLE])))


def _record_lines(order: Order) -> None:
    seen: set[tuple[str, int]] = set()

    def on_line(frame: FrameType, event: str, arg: Any) -> Any:
        place = frame.f_code.co_filename, (frame.f_lineno or 0) * (-1 if event == "exception" else 1)
        if place not in seen:
            seen.add(place)
            with open(os.path.join(order.folder, CHILD_LINES), "ab") as file:
                file.write(b"%d %s\n" % (place[1], os.fsencode(os.path.abspath(place[0]))))
        return on_line

    def on_call(frame: FrameType, event: str, arg: Any) -> Any:
        name = frame.f_code.co_filename
        is_ours = name.startswith(order.root) or not (os.path.isabs(name) or name.startswith("<"))
        return on_line if is_ours else None

    threading.settrace(on_call)
    sys.settrace(on_call)
    frame: FrameType | None = sys._getframe()
    while frame:  # a fork goes on in the calls that were under way
        frame.f_trace, frame = on_call(frame, "call", None), frame.f_back
