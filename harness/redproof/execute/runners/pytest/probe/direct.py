"""Calls a test directly where pytest's protocol would add nothing but time.

The protocol takes ten times as long as a small test. It is left out only for a plain function or
`unittest` method that has no fixture, no mark that decides its outcome, and no plugin or conftest hook
around it. Captured output, logs and warnings are handled as pytest handles them.
"""

import inspect
import os
import sys
import unittest
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial
from typing import Any

import pytest
from _pytest.logging import catching_logs
from _pytest.warnings import catch_warnings_for_item

from ...command.plugin.recorder import Recorder

_HOOKS = ("protocol", "logstart", "setup", "call", "teardown", "makereport", "logreport", "logfinish")
_HOOKS_AROUND_A_TEST = (
    *(f"pytest_runtest_{name}" for name in _HOOKS),
    *("pytest_pyfunc_call", "pytest_fixture_setup", "pytest_warning_recorded"),
)
# The hooks of these leave alone a test that is not asynchronous and not decorated by Hypothesis.
_BYSTANDERS = {"_pytest", "_redproof", "pytest_asyncio", "anyio", "pytest_cov", "xdist"}
_BYSTANDERS |= {"_hypothesis_pytestplugin"}
_DECIDING_MARKS = {"skip", "skipif", "xfail", "filterwarnings"}
_NOT_RED = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)


def _has_foreign_hooks(config: pytest.Config, hooks: Iterable[str]) -> bool:
    functions = (each.function for hook in hooks for each in getattr(config.hook, hook).get_hookimpls())
    return any(function.__module__.partition(".")[0] not in _BYSTANDERS for function in functions)


def _warnings_are_errors(config: pytest.Config) -> bool:
    filters = [*config.getini("filterwarnings"), *(config.getoption("pythonwarnings", None) or ())]
    return any(each.strip().startswith("e") for each in (*filters, *sys.warnoptions))


class DirectCaller:
    def __init__(self, config: Any, recorder: Recorder) -> None:
        self._recorder = recorder
        self._config = config
        self._capture = config.pluginmanager.getplugin("capturemanager")
        self._logging = config.pluginmanager.getplugin("logging-plugin")
        self._calls: dict[pytest.Item, Callable[[], object] | None] = {}
        self._is_allowed = not (
            _warnings_are_errors(config)  # pytest then fails a test for exceptions in threads and finalizers
            or config.getoption("setuponly", False)
            or _has_foreign_hooks(config, _HOOKS_AROUND_A_TEST)
        )

    def can_call(self, item: pytest.Item) -> bool:
        if item not in self._calls:
            self._calls[item] = _call_of(item, self._recorder) if self._is_allowed else None
        return self._calls[item] is not None

    def call(self, item: Any, following: Any) -> None:
        call, log = self._calls[item], self._logging
        assert call
        os.environ["PYTEST_CURRENT_TEST"] = f"{item.nodeid} (call)"
        if self._capture:
            self._capture.resume_global_capture()
        try:
            if item.parent not in item.session._setupstate.stack:
                item.session._setupstate.setup(item.parent)
            with (
                catch_warnings_for_item(self._config, self._config.hook, "runtest", None),
                catching_logs(log.report_handler, level=log.log_level) if log else nullcontext(),
            ):
                try:
                    call()
                finally:
                    if following is None or following.parent is not item.parent:
                        item.session._setupstate.teardown_exact(following)
        except (KeyboardInterrupt, pytest.exit.Exception):
            raise
        except _NOT_RED:
            self._recorder.skip()
        except BaseException as error:
            self._recorder.fail(error)
        finally:
            os.environ.pop("PYTEST_CURRENT_TEST", None)
            if self._capture:
                self._capture.suspend_global_capture()
            if log:  # records hold on to their arguments
                log.report_handler.records.clear()


def _call_of(item: Any, recorder: Recorder) -> Callable[[], object] | None:
    kind = f"{type(item).__module__}.{type(item).__name__}"
    if kind not in ("_pytest.python.Function", "_pytest.unittest.TestCaseFunction"):
        return None
    if any(mark.name in _DECIDING_MARKS for mark in item.iter_markers()) or not _is_plain(item.function):
        return None
    definitions = item._fixtureinfo.name2fixturedefs
    fixtures = {
        definitions[name][-1].func.__name__ if definitions.get(name) else name for name in item.fixturenames
    }
    if type(item) is not pytest.Function:
        is_bare = fixtures <= {"unittest_setup_class_fixture", "request"} and _has_no_class_set_up(item.cls)
        return partial(_run_case, item.cls, item.name, recorder) if is_bare else None
    if fixtures - {"get_direct_param_fixture_func"}:
        return None
    arguments = {name: item.callspec.params[name] for name in item._fixtureinfo.argnames}
    if item.cls:
        return lambda: getattr(item.cls(), item.originalname)(**arguments)
    return partial(item.obj, **arguments)


def _is_plain(function: Any) -> bool:
    inner = inspect.unwrap(function)
    is_async = inspect.iscoroutinefunction(inner) or inspect.isasyncgenfunction(inner)
    return not is_async and not hasattr(function, "hypothesis")


def _has_no_class_set_up(case: Any) -> bool:
    return all(
        getattr(getattr(case, name), "__func__", getattr(case, name)).__module__ == "unittest.case"
        for name in ("setUpClass", "tearDownClass", "run", "__call__")
    ) and not any("addClassCleanup" in names or "enterClassContext" in names for names in _names_used(case))


def _names_used(case: type) -> Iterable[tuple[str, ...]]:
    own = (base for base in case.__mro__ if base is not unittest.TestCase)
    return (
        each.__code__.co_names for base in own for each in vars(base).values() if inspect.isfunction(each)
    )


class _Result(unittest.TestResult):
    def __init__(self, recorder: Recorder) -> None:
        super().__init__()
        self._recorder = recorder
        self._subtests = 0

    def addError(self, test: Any, err: Any, subtest: int | None = None) -> None:
        if err and not isinstance(err[1], _NOT_RED):
            self._recorder.fail(err[1], subtest)

    def addFailure(self, test: Any, err: Any) -> None:
        self.addError(test, err)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        self._subtests += 1
        self.addError(test, err, self._subtests)

    def addSkip(self, test: Any, reason: str) -> None:
        if isinstance(test, unittest.TestCase) and not hasattr(test, "test_case"):  # not a subtest
            self._recorder.skip()

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        pass

    def addUnexpectedSuccess(self, test: Any) -> None:
        self._recorder.fail(pytest.fail.Exception("Unexpected success"))


def _run_case(case: Any, name: str, recorder: Recorder) -> None:
    case(name)(_Result(recorder))
