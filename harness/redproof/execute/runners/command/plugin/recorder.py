"""Records which tests start, and how they fail."""

import os
from collections.abc import Callable, Generator
from typing import Any

import pytest

from .events import EventWriter
from .failures import describe
from .messages import NO_TESTS, Failed, Finished, Skipped, Started

Wrapper = Generator[None, Any, None]


class Recorder:
    def __init__(self, events: EventWriter) -> None:
        self._events = events
        self._root = os.getcwd() + os.sep
        self._test = self._file = ""
        self._subtests = 0
        self._has_failed = False
        self.on_failure: Callable[[Failed], None] = events.write

    def begin(self, test: str, file: str) -> None:
        self._test, self._file, self._subtests, self._has_failed = test, file, 0, False

    def fail(self, error: BaseException, subtest: int | None = None) -> None:
        self._has_failed = True
        exception, message, line = describe(error, self._file)
        self.on_failure(
            Failed(self._test, exception, message, self._relative(self._file), line, False, subtest)
        )

    def skip(self) -> None:
        self._events.write(Skipped(self._test))

    def fail_to_collect(self, name: str, file: str, error: BaseException) -> None:
        self._has_failed = True
        exception, message, line = describe(error, file)
        self.on_failure(Failed(name, exception, message, self._relative(file), line, collecting=True))

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_load_initial_conftests(self) -> Wrapper:
        if error := (yield).excinfo:
            name = self._relative(str(getattr(error[1], "path", ""))) or "start-up"
            self.fail_to_collect(name, "", error[1].__cause__ or error[1])

    def pytest_exception_interact(self, node: Any, call: pytest.CallInfo[Any]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            self.fail_to_collect(node.nodeid.strip(".") or "collection", str(node.path), call.excinfo.value)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Wrapper:
        """A plugin may hold a report back, and log it later or never, as when it runs the test again."""
        report = (yield).get_result()
        if call.excinfo and report.failed:
            report.redproof_failure = describe(call.excinfo.value, self._file)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        is_subtest = hasattr(report, "context")
        self._subtests += is_subtest
        described = getattr(report, "redproof_failure", None)
        if report.skipped and not is_subtest:
            self.skip()
        elif report.failed and not hasattr(report, "wasxfail") and (described or not self._has_failed):
            self._has_failed = True
            exception, message, line = described or describe(AssertionError(str(report.longrepr)), "")
            path, subtest = self._relative(self._file), self._subtests if is_subtest else None
            self.on_failure(Failed(self._test, exception, message, path, line, False, subtest))

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if getattr(excinfo.value, "returncode", None) == 0 or isinstance(
            excinfo.value, pytest.Session.Interrupted
        ):
            return
        if self._test:
            self.fail(excinfo.value)
        else:
            self.fail_to_collect("collection", "", excinfo.value)

    def _relative(self, file: str) -> str | None:
        return file.removeprefix(self._root).replace(os.sep, "/") if file.startswith(self._root) else None


class PlainLoop:
    """Follows pytest's own loop over the tests."""

    def __init__(self, events: EventWriter, recorder: Recorder, only: list[str] | None) -> None:
        self._events = events
        self._recorder = recorder
        self._only = only

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if self._only is not None:
            items[:] = [item for item in items if item.nodeid in self._only]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        self._events.write(Started(item.nodeid))
        self._recorder.begin(item.nodeid, str(item.path))
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and self._only is not None:
            session.exitstatus = pytest.ExitCode.OK
        elif exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            self._recorder.fail_to_collect("collection", "", LookupError(NO_TESTS))
        elif exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            self._events.write(Finished(stopped_early=bool(session.shouldfail)))
