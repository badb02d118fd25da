"""Notes the mocks and fakes that the project's code calls, so that a report can name them."""

from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any


def is_of_mock(code: CodeType) -> bool:
    return code.co_filename.replace("\\", "/").endswith(("unittest/mock.py", "mock/mock.py"))


class Doubles:
    def __init__(self, path_of: Callable[[CodeType], str | None], sources: set[str]) -> None:
        self._path_of = path_of
        self._sources = sources
        self._called: dict[tuple[str, str | None, int | None], None] = {}
        self._origins: dict[int, tuple[str, int]] = {}

    def take(self) -> list[tuple[str, str | None, int | None]]:
        taken, self._called = self._called, {}
        return list(taken)

    def entered_test_code(self, frame: FrameType) -> None:
        code = frame.f_code
        if self._is_source(frame.f_back) and not code.co_name.startswith(("<", "test")):
            name = getattr(code, "co_qualname", code.co_name)
            self._called[name, self._path_of(code), code.co_firstlineno] = None

    def entered_mock_code(self, frame: FrameType) -> None:
        name = frame.f_code.co_name
        if name == "__call__" and self._is_source(frame.f_back):
            self._mock_called(frame.f_locals.get("self"))
        elif name == "__init__" and "_new_parent" in frame.f_code.co_varnames:
            maker: FrameType | None = frame
            while maker and not self._path_of(maker.f_code):
                maker = maker.f_back
            key = id(frame.f_locals["self"])
            self._origins.pop(key, None)
            if maker and not self._is_source(maker):
                self._origins[key] = self._path_of(maker.f_code) or "", maker.f_lineno

    def _is_source(self, frame: FrameType | None) -> bool:
        return frame is not None and self._path_of(frame.f_code) in self._sources

    def _mock_called(self, mock: Any) -> None:
        if "_mock_new_parent" not in getattr(mock, "__dict__", ()):
            return
        root = mock
        while root._mock_new_parent is not None:
            root = root._mock_new_parent
        path, line = self._origins.get(id(root), (None, None))
        self._called[mock._extract_mock_name(), path, line] = None
