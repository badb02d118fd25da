"""Records the project's lines as they run, and the mocks that its code calls."""

import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from .places import Places

Trace = Callable[[FrameType, str, Any], Any]
_HOT_CALLS = 200


class Tracer:
    def __init__(self, places: Places, sources: set[str]) -> None:
        self._places = places
        self._sources = sources
        self._paths: dict[str, str | None] = {}
        self._by_filename: dict[str, Trace | None] = {}
        self._lines: dict[str, set[int]] = {}
        self._doubles: dict[tuple[str, str | None, int | None], None] = {}
        self._mock_origins: dict[int, tuple[str, int]] = {}
        self._ever_seen: dict[str, set[int]] = defaultdict(set)
        self._calls: dict[int, int] = {}
        self._hot: dict[int, CodeType] = {}
        by_filename, hot = self._by_filename, self._hot

        def on_call(frame: FrameType, event: str, arg: Any) -> Any:
            code = frame.f_code
            if id(code) in hot:
                return None
            try:
                follow = by_filename[code.co_filename]
            except KeyError:
                follow = self._choose(code)
            return follow and follow(frame, event, arg)

        self._on_call = on_call
        self._get, self._set = sys.gettrace, sys.settrace

    def start(self) -> None:
        threading.settrace(self._on_call)
        self._set(self._on_call)

    def pause(self) -> bool:
        """False if something else has taken over tracing, so that lines went unseen."""
        intact = self._get() is self._on_call
        self._set(None)
        return intact

    def sparing(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """For a slow function that runs none of the project's code."""

        def untraced(*args: Any, **kwargs: Any) -> Any:
            tracing = self._get()
            self._set(None)
            try:
                return function(*args, **kwargs)
            finally:
                self._set(tracing)

        return untraced

    def take_lines(self) -> dict[str, list[int]]:
        taken = {}
        for path, lines in list(self._lines.items()):
            if lines:
                taken[path] = list(lines)
                self._ever_seen[path].update(taken[path])
                lines.difference_update(taken[path])
        self._calls.clear()
        self._hot.clear()
        return taken

    def take_doubles(self) -> list[dict[str, Any]]:
        taken, self._doubles = self._doubles, {}
        return [{"name": name, "path": path, "line": line} for name, path, line in taken]

    def _path(self, code: CodeType) -> str | None:
        if code.co_filename not in self._paths:
            self._paths[code.co_filename] = self._places.of_code(code.co_filename)
        return self._paths[code.co_filename]

    def _choose(self, code: CodeType) -> Trace | None:
        path = self._path(code)
        follow: Trace | None = None
        if path:
            follow = self._line_recorder(path, may_be_fake=path not in self._sources)
        elif code.co_filename.replace("\\", "/").endswith(("unittest/mock.py", "mock/mock.py")):
            follow = self._on_mock_call
        self._by_filename[code.co_filename] = follow
        return follow

    def _line_recorder(self, path: str, may_be_fake: bool) -> Trace:
        seen, ever_seen, calls = self._lines.setdefault(path, set()), self._ever_seen[path], self._calls
        add = seen.add

        def on_line(frame: FrameType, event: str, arg: Any) -> Any:
            add(frame.f_lineno)
            return on_line

        def on_call(frame: FrameType, event: str, arg: Any) -> Any:
            code = frame.f_code
            count = calls[id(code)] = calls.get(id(code), 0) + 1
            if not count % _HOT_CALLS:
                # Following its lines is slow. Taking them all as run only costs some mutants this test.
                lines = {line for _, _, line in code.co_lines() if line} - {code.co_firstlineno}
                if lines <= seen | ever_seen:
                    seen.update(lines)
                    self._hot[id(code)] = code
            if may_be_fake and self._is_source(frame.f_back) and not code.co_name.startswith(("<", "test")):
                self._doubles[getattr(code, "co_qualname", code.co_name), path, code.co_firstlineno] = None
            return on_line

        return on_call

    def _is_source(self, frame: FrameType | None) -> bool:
        return frame is not None and self._path(frame.f_code) in self._sources

    def _on_mock_call(self, frame: FrameType, event: str, arg: Any) -> None:
        name = frame.f_code.co_name
        if name == "__call__" and self._is_source(frame.f_back):
            self._mock_called(frame.f_locals.get("self"))
        elif name == "__init__" and "_new_parent" in frame.f_code.co_varnames:
            maker: FrameType | None = frame
            while maker and not self._path(maker.f_code):
                maker = maker.f_back
            key = id(frame.f_locals["self"])
            self._mock_origins.pop(key, None)
            if maker and not self._is_source(maker):
                self._mock_origins[key] = self._path(maker.f_code) or "", maker.f_lineno

    def _mock_called(self, mock: Any) -> None:
        if "_mock_new_parent" not in getattr(mock, "__dict__", ()):
            return
        root = mock
        while root._mock_new_parent is not None:
            root = root._mock_new_parent
        path, line = self._mock_origins.get(id(root), (None, None))
        self._doubles[mock._extract_mock_name(), path, line] = None
