"""Which of the project's functions a fork has called, found out without tracing, which would slow it."""

import ctypes
import sys
from collections.abc import Iterator
from types import CodeType


class Footprint:
    """For an interpreter that cannot tell."""

    def __init__(self) -> None:
        self._watched: list[tuple[str, CodeType]] = []

    def watch(self, path: str, module: CodeType) -> None:
        for code in _within(module):
            self._watched.append((path, code))
            self._follow(code)

    def start_afresh(self) -> None:
        pass

    def called(self) -> dict[str, list[int]] | None:
        """The first line of each function, by file. It may name too many, and never too few."""
        places = self._called_places()
        if places is None:
            return None
        lines: dict[str, list[int]] = {}
        for place in places:
            path, code = self._watched[place]
            lines.setdefault(path, []).append(code.co_firstlineno)
        return lines

    def every_function(self, path: str) -> list[int]:
        return [code.co_firstlineno for own, code in self._watched if own == path]

    def _follow(self, code: CodeType) -> None:
        pass

    def _called_places(self) -> list[int] | None:
        return None


class _Monitored(Footprint):
    """From Python 3.12, each function can report its first call and then run at full speed."""

    _TOOL = 4

    def __init__(self) -> None:
        super().__init__()
        self._monitoring = vars(sys)["monitoring"]
        self._places: dict[int, int] = {}
        self._called: list[int] = []
        self._monitoring.use_tool_id(self._TOOL, "redproof")
        self._monitoring.register_callback(self._TOOL, self._monitoring.events.PY_START, self._on_start)

    def start_afresh(self) -> None:
        self._called.clear()
        self._monitoring.restart_events()

    def _follow(self, code: CodeType) -> None:
        self._places[id(code)] = len(self._watched) - 1
        self._monitoring.set_local_events(self._TOOL, code, self._monitoring.events.PY_START)

    def _on_start(self, code: CodeType, offset: int) -> object:
        self._called.append(self._places[id(code)])
        return self._monitoring.DISABLE

    def _called_places(self) -> list[int]:
        return self._called


class _Counted(Footprint):
    """CPython 3.11 counts each function's first eight calls, in `co_warmup`, from -8 up to 0."""

    _OFFSET = object.__basicsize__ + 4 * ctypes.sizeof(ctypes.c_void_p) + ctypes.sizeof(ctypes.c_int)

    def __init__(self) -> None:
        super().__init__()
        self._counters: list[ctypes.c_short] = []
        self._before: list[int] = []

    def start_afresh(self) -> None:
        self._before = [counter.value for counter in self._counters]

    def _follow(self, code: CodeType) -> None:
        self._counters.append(ctypes.c_short.from_address(id(code) + self._OFFSET))
        self._before.append(self._counters[-1].value)

    def _called_places(self) -> list[int]:
        counts = zip(self._counters, self._before, strict=True)
        return [place for place, (now, before) in enumerate(counts) if now.value != before or not before]


def new_footprint() -> Footprint:
    if hasattr(sys, "monitoring"):
        return _Monitored()
    return _Counted() if sys.implementation.cache_tag == "cpython-311" else Footprint()


def _within(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _within(constant)
