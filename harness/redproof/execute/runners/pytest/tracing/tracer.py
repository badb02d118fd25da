"""Records the project's lines as they run, and as exceptions come out of them."""

import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from .doubles import Doubles, is_of_mock
from .paths import Paths

Follower = Callable[[FrameType, CodeType], Any]
# As good as `id`, which raises an audit event, and so calls a hook.
_address_of = object.__hash__
_HOT_CALLS = 200
_HOT_LINES = 20_000


class Tracer:
    def __init__(self, paths: Paths, sources: set[str]) -> None:
        self._name_of = paths.of_code
        self._sources = sources
        self._paths: dict[str, str | None] = {}
        self._lines: dict[str, set[int]] = defaultdict(set)
        self.doubles = Doubles(self._path, sources)

    def start(self) -> None:
        raise NotImplementedError

    def pause(self) -> bool:
        """False if something else has taken over tracing, so that lines went unseen."""
        return True

    def take_lines(self) -> dict[str, list[int]]:
        taken = {path: list(lines) for path, lines in list(self._lines.items()) if lines}
        for path, lines in taken.items():
            self._lines[path].difference_update(lines)
        return taken

    def _path(self, code: CodeType) -> str | None:
        if code.co_filename not in self._paths:
            self._paths[code.co_filename] = self._name_of(code.co_filename)
        return self._paths[code.co_filename]

    def _on_entry(self, code: CodeType) -> Callable[[FrameType], None] | None:
        if path := self._path(code):
            return None if path in self._sources else self.doubles.entered_test_code
        return self.doubles.entered_mock_code if is_of_mock(code) else None


class _Monitoring(Tracer):
    """From Python 3.12, the code of libraries can run at full speed, and so can a line that has been seen."""

    _TOOL = 3

    def __init__(self, paths: Paths, sources: set[str]) -> None:
        super().__init__(paths, sources)
        self._monitoring = monitoring = vars(sys)["monitoring"]
        self._count = 0
        monitoring.use_tool_id(self._TOOL, "redproof survey")
        monitoring.register_callback(self._TOOL, monitoring.events.PY_START, self._on_start)
        monitoring.register_callback(self._TOOL, monitoring.events.LINE, self._on_line)
        monitoring.register_callback(self._TOOL, monitoring.events.RAISE, self._on_raise)

    def start(self) -> None:
        if self._count > _HOT_LINES:  # this costs every library function a call of `_on_start`
            self._monitoring.restart_events()
        self._count = 0
        self._monitoring.set_events(
            self._TOOL, self._monitoring.events.PY_START | self._monitoring.events.RAISE
        )

    def _on_start(self, code: CodeType, offset: int) -> object:
        if path := self._path(code):
            self._lines[path].add(0)  # an empty module has no line, and is run all the same
            self._monitoring.set_local_events(self._TOOL, code, self._monitoring.events.LINE)
        if not (on_entry := self._on_entry(code)):
            return self._monitoring.DISABLE
        return on_entry(sys._getframe(1))

    def _on_line(self, code: CodeType, line: int) -> object:
        self._lines[self._paths[code.co_filename] or ""].add(line)
        self._count += 1
        return self._monitoring.DISABLE if self._count > _HOT_LINES else None

    def _on_raise(self, code: CodeType, offset: int, error: BaseException) -> None:
        if path := self._path(code):
            self._lines[path].add(-(sys._getframe(1).f_lineno or 0))


class _Tracing(Tracer):
    def __init__(self, paths: Paths, sources: set[str]) -> None:
        super().__init__(paths, sources)
        self._ever_seen: dict[str, set[int]] = defaultdict(set)
        self._calls: dict[int, int] = {}
        self._hot: dict[int, CodeType] = {}
        by_filename: dict[str, Follower | None] = {}
        hot = self._hot
        # Reading `f_code` raises an audit event, which is slow. Most frames can be dismissed by their module.
        libraries: set[object] = set()

        def on_call(frame: FrameType, event: str, arg: Any) -> Any:
            if frame.f_globals.get("__file__") in libraries:
                return None
            code = frame.f_code
            if _address_of(code) in hot:
                return None
            if code.co_filename not in by_filename:
                follow = by_filename[code.co_filename] = self._follower(code)
                if not follow and code.co_filename == frame.f_globals.get("__file__"):
                    libraries.add(code.co_filename)
            follow = by_filename[code.co_filename]
            return follow and follow(frame, code)

        self._on_call = on_call
        # Held here because tests patch modules.
        self._get, self._set = sys.gettrace, sys.settrace
        self._is_on = self._was_displaced = False
        sys.settrace = self._setting

    def start(self) -> None:
        self._calls.clear()
        self._hot.clear()
        threading.settrace(self._on_call)
        self._set(self._on_call)
        self._is_on, self._was_displaced = True, False

    def pause(self) -> bool:
        intact = self._get() is self._on_call and not self._was_displaced
        self._is_on = False
        self._set(None)
        for path, lines in list(self._lines.items()):
            self._ever_seen[path].update(lines)
        return intact

    def _setting(self, function: Any) -> None:
        """Stands in for `sys.settrace`, to notice a test that borrows it."""
        if self._is_on and function is not self._on_call:
            self._was_displaced |= threading.current_thread() is threading.main_thread()
        self._set(function)

    def _follower(self, example: CodeType) -> Follower | None:
        """For all the code of one file."""
        path, on_entry = self._path(example), self._on_entry(example)
        if not path:
            return (lambda frame, code: on_entry(frame)) if on_entry else None
        seen, ever_seen, calls = self._lines[path], self._ever_seen[path], self._calls
        add = seen.add

        def on_line(frame: FrameType, event: str, arg: Any) -> Any:
            add(frame.f_lineno)
            if event == "exception" and arg[2]:  # the end of an `await` has no traceback
                add(-frame.f_lineno)
            return on_line

        def on_call(frame: FrameType, code: CodeType) -> Any:
            key = _address_of(code)
            count = calls[key] = calls.get(key, 0) + 1
            if not count % _HOT_CALLS:
                # Following lines is slow. Taking all as run and raising only costs some mutants this test.
                lines = {line for _, _, line in code.co_lines() if line} - {code.co_firstlineno}
                if lines - seen <= ever_seen:
                    seen.update(lines, (-line for line in lines))
                    self._hot[key] = code
            if on_entry:
                on_entry(frame)
            return on_line

        return on_call


def new_tracer(paths: Paths, sources: set[str]) -> Tracer:
    return (_Monitoring if hasattr(sys, "monitoring") else _Tracing)(paths, sources)
