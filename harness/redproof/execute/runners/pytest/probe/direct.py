"""Calls a test directly where pytest's protocol would add nothing but time.

The protocol takes ten times as long as a small test. It is left out only for a plain function or `unittest`
method with no mark that decides its outcome, no plugin or conftest hook around it, and no fixture that needs
one of pytest's. Output, logs, warnings and stray exceptions are handled as pytest handles them.
"""

import inspect
import os
import sys
import threading
import unittest
import warnings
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
    *("pytest_pyfunc_call", "pytest_warning_recorded"),
)
# The hooks of these leave alone a test that is not asynchronous and not decorated by Hypothesis.
_BYSTANDERS = {"_pytest", "_redproof", "pytest_asyncio", "anyio", "pytest_cov", "xdist"}
_BYSTANDERS |= {"_hypothesis_pytestplugin"}
_DECIDING_MARKS = {"skip", "skipif", "xfail", "filterwarnings"}
# Those of pytest's own fixtures that work without its hooks.
_SELF_CONTAINED = {
    "monkeypatch",
    "recwarn",
    "pytestconfig",
    "tmp_path_factory",
    "get_direct_param_fixture_func",
}
_SELF_CONTAINED |= {f"xunit_setup_{scope}_fixture" for scope in ("module", "class", "function", "method")}
_NOT_RED = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)


def _has_foreign_hooks(config: pytest.Config, hooks: Iterable[str]) -> bool:
    functions = (each.function for hook in hooks for each in getattr(config.hook, hook).get_hookimpls())
    return any(function.__module__.partition(".")[0] not in _BYSTANDERS for function in functions)


class DirectCaller:
    def __init__(self, config: Any, recorder: Recorder) -> None:
        self._recorder = recorder
        self._config = config
        self._capture = config.pluginmanager.getplugin("capturemanager")
        self._logging = config.pluginmanager.getplugin("logging-plugin")
        self._calls: dict[pytest.Item, Callable[[], object] | None] = {}
        self._is_allowed = not (
            config.getoption("setuponly", False) or _has_foreign_hooks(config, _HOOKS_AROUND_A_TEST)
        )

    def can_call(self, item: pytest.Item) -> bool:
        if item not in self._calls:
            self._calls[item] = _call_of(item, self._recorder) if self._is_allowed else None
        return self._calls[item] is not None

    def call(self, item: Any, following: Any) -> None:
        log, fixtures = self._logging, item.session._setupstate
        strays: list[Warning] = []
        hooks = sys.unraisablehook, threading.excepthook
        sys.unraisablehook = lambda stray: strays.append(_unraisable(stray))
        threading.excepthook = lambda stray: strays.append(_unhandled(stray))
        os.environ["PYTEST_CURRENT_TEST"] = f"{item.nodeid} (call)"
        if self._capture:
            self._capture.resume_global_capture()
        with (
            catch_warnings_for_item(self._config, self._config.hook, "runtest", None),
            catching_logs(log.report_handler, level=log.log_level) if log else nullcontext(),
        ):
            self._attempt(self._calls[item], strays)
            if item in fixtures.stack or following is None or following.parent is not item.parent:
                self._attempt(partial(fixtures.teardown_exact, following), strays)
        if item.funcargs:
            item._initrequest()
        if self._capture:
            self._capture.suspend_global_capture()
        if log:  # records hold on to their arguments
            log.report_handler.records.clear()
        os.environ.pop("PYTEST_CURRENT_TEST", None)
        sys.unraisablehook, threading.excepthook = hooks

    def _attempt(self, step: Any, strays: list[Warning]) -> None:
        try:
            if (result := step()) is not None:
                if inspect.isawaitable(result):
                    pytest.fail("async def functions are not natively supported")
                kind = getattr(pytest, "PytestReturnNotNoneWarning", pytest.PytestWarning)
                strays.append(kind(f"Test functions should return None, but got {type(result)!r}"))
            while strays:  # each fails the test if warnings are errors
                warnings.warn(strays.pop(), stacklevel=1)
        except (KeyboardInterrupt, pytest.exit.Exception):
            raise
        except _NOT_RED:
            self._recorder.skip()
        except BaseException as error:
            self._recorder.fail(error)


def _unraisable(stray: Any) -> Warning:
    """It begins as pytest's does, since a filter may name that."""
    opening = f"{stray.err_msg or 'Exception ignored in'}: {stray.object!r}"
    return pytest.PytestUnraisableExceptionWarning(f"{opening}\n\n{stray.exc_value!r}")


def _unhandled(stray: Any) -> Warning:
    opening = f"Exception in thread {stray.thread.name if stray.thread else '<unknown>'}"
    return pytest.PytestUnhandledThreadExceptionWarning(f"{opening}\n\n{stray.exc_value!r}")


def _call_of(item: Any, recorder: Recorder) -> Callable[[], object] | None:
    kind = f"{type(item).__module__}.{type(item).__name__}"
    if kind not in ("_pytest.python.Function", "_pytest.unittest.TestCaseFunction"):
        return None
    if any(mark.name in _DECIDING_MARKS for mark in item.iter_markers()) or not _is_plain(item.function):
        return None
    definitions = item._fixtureinfo.name2fixturedefs
    fixtures = [definitions[name][-1].func for name in item.fixturenames if definitions.get(name)]
    names = {each.__name__ for each in fixtures}
    if type(item) is not pytest.Function:
        is_bare = names <= {"unittest_setup_class_fixture"} and _has_no_class_set_up(item.cls)
        return partial(_run_case, item, recorder) if is_bare else None
    if any(
        each.__module__.startswith("_pytest.") and each.__name__ not in _SELF_CONTAINED for each in fixtures
    ):
        return None
    is_bare = names <= {"get_direct_param_fixture_func"} and "request" not in item._fixtureinfo.argnames
    return partial(_run_bare if is_bare else _run_with_fixtures, item)


def _run_bare(item: Any) -> object:
    _set_up_parent(item)
    function = getattr(item.cls(), item.originalname) if item.cls else item.obj
    return function(**{name: item.callspec.params[name] for name in item._fixtureinfo.argnames})


def _run_with_fixtures(item: Any) -> object:
    item.session._setupstate.setup(item)
    return item.obj(**{name: item.funcargs[name] for name in item._fixtureinfo.argnames})


def _set_up_parent(item: Any) -> None:
    if item.parent not in item.session._setupstate.stack:
        item.session._setupstate.setup(item.parent)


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


def _run_case(item: Any, recorder: Recorder) -> None:
    _set_up_parent(item)
    item.cls(item.name)(_Result(recorder))
