"""The pytest plugin that follows an order: it collects, sets up fixtures, or runs the chosen tests."""

import difflib  # noqa: F401  (pytest imports it at the first failed comparison, and so in each fork)
import os
import sys
from pathlib import Path
from typing import Any

import pytest

from ...command.plugin.events import EventWriter
from ...command.plugin.messages import Failed
from ...command.plugin.recorder import Recorder, Wrapper
from .execution import Execution, new_caller
from .messages import Advance, Collect, Execute, SetUp
from .server import Server

_SKIPPING_MARKS = ("skip", "skipif", "xfail")


class Loop:
    def __init__(self, server: Server, events: EventWriter, recorder: Recorder) -> None:
        self._server = server
        self._events = events
        self._recorder = recorder
        self.order: Advance | Execute
        # Set where only some tests are collected: their files, the ids on the way to them, and their own.
        self._files: set[str] | None = None
        self._functions: set[str] = set()
        self._tests: set[str] = set()
        recorder.on_failure = self._fail_to_collect

    def follow(self, order: Advance | Execute) -> None:
        self.order = order
        if isinstance(order, Execute) and order.tests is not None and self._server.names:
            self._tests = {self._server.names[place] for place in order.tests}
            paths = (name.partition("[")[0].split("::") for name in self._tests)
            self._functions = {"::".join(path[:depth]) for path in paths for depth in range(1, len(path) + 1)}
            self._files = {name.partition("::")[0] for name in self._functions}

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self) -> None:
        """Wherever xdist is installed, this plugin starts a thread to serve workers, and there are none."""
        reruns: Any = sys.modules.get("pytest_rerunfailures")
        if hasattr(reruns, "StatusDB"):
            reruns.ServerStatusDB = reruns.StatusDB

    def pytest_ignore_collect(self, collection_path: Path, config: pytest.Config) -> bool | None:
        if self._files is None or collection_path.name == "__init__.py" or not collection_path.is_file():
            return None
        return os.path.relpath(collection_path, config.rootpath) not in self._files or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str) -> list[pytest.Item] | None:
        if self._files is None:
            return None
        return None if f"{collector.nodeid}::{name}" in self._functions else []

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_generate_tests(self, metafunc: Any) -> Wrapper:
        yield
        if self._files is not None:
            function, cases = metafunc.definition.nodeid, getattr(metafunc, "_calls", [])
            cases[:] = [case for case in cases if f"{function}[{case.id}]" in self._tests] or cases

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        collector.repr_failure = lambda *args, **kwargs: "failed"  # type: ignore[method-assign]
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        yield
        self._server.fixtures.append(fixturedef.argname)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        server, order = self._server, self.order
        caller = new_caller(session.config, self._recorder)

        def arrange() -> bool:
            for item in session.items:  # once here, and not in each fork
                caller.can_call(item)
            first = session.items[:1]
            # Fixtures that were set up before the survey ended must be those of its first test.
            return _put_in_order(session.items, server.names or []) and (
                isinstance(order, Collect) or first == session.items[:1]
            )

        if session.testsfailed and not session.config.option.continue_on_collection_errors:
            raise session.Interrupted("errors during collection")
        is_warm = isinstance(order, Collect)
        if is_warm and server.names and not arrange():
            return True
        while isinstance(order, Collect | SetUp):
            if isinstance(order, SetUp) and not _set_up(session, order):
                return True
            order = server.pause(arrange)
        if not isinstance(order, Execute):  # the import that it was to pause at never came
            return True
        is_as_surveyed = is_warm or _put_in_order(session.items, server.names or [])
        Execution(session, order, server, self._events, self._recorder, caller).run(is_as_surveyed)
        return True

    def _fail_to_collect(self, failure: Failed) -> None:
        self._events.write(failure)
        order = self.order
        if isinstance(order, Execute) and not order.tears_down and (order.patience == 0 or self._files):
            os._exit(1)


def _set_up(session: Any, order: SetUp) -> bool:
    """Any error, as from a pytest that has changed its private names, only loses the checkpoint."""
    try:
        for place, name in _likely_fixtures(session.items[0]) if order.fixtures is None else order.fixtures:
            item = session.items[place]
            session._setupstate.setup(session if order.scope == "session" else item.getparent(pytest.Module))
            item._request.getfixturevalue(name)
            item._initrequest()
    except BaseException:
        return False
    return True


def _likely_fixtures(item: Any) -> list[tuple[int, str]]:
    """None where the test may be skipped, since plain pytest would then never set them up."""
    hooks = (each.function.__module__ for each in item.ihook.pytest_runtest_setup.get_hookimpls())
    if any(mark.name in _SKIPPING_MARKS for mark in item.iter_markers()) or any(
        "conftest" in each for each in hooks
    ):
        return []
    definitions = item._fixtureinfo.name2fixturedefs
    names = [
        name
        for name in item.fixturenames
        if definitions.get(name) and definitions[name][-1].scope == "session"
    ]
    # pytest-django asks for its database only on the way.
    uses_database = item.get_closest_marker("django_db") or getattr(item.cls, "databases", None)
    names += ["django_db_setup"] if uses_database and "django_test_environment" in names else []
    return [(0, name) for name in names]


def _put_in_order(items: list[pytest.Item], names: list[str]) -> bool:
    """Undoes any shuffling. Names that vary from run to run, as with a random parameter, go by place."""
    by_name = {item.nodeid: item for item in items}
    if len(items) == len(by_name) == len(names) and by_name.keys() == set(names):
        items[:] = [by_name[name] for name in names]
        return True
    return [item.nodeid.partition("[")[0] for item in items] == [name.partition("[")[0] for name in names]
