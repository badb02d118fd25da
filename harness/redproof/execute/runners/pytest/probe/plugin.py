"""The pytest plugin: one process, the survey's order, and a test loop that the course steers."""

import itertools
import os
import threading
from collections.abc import Generator, Iterable
from typing import Any

import pytest

from .deferral import Deferral
from .direct import Caller
from .failures import describe
from .trunk import Trunk

Wrapper = Generator[None, Any, None]
_STATELESS_FIXTURES = {
    ("pytest_asyncio.plugin", "event_loop_policy"),
    ("anyio.pytest_plugin", "anyio_backend"),
}
_PYTESTS_OWN = {"option", "known_args_namespace", "hook", "items", "args"}


class Plugin:
    def __init__(self, trunk: Trunk) -> None:
        self._trunk = trunk
        self._name = ""
        self._file = ""
        self._error: BaseException | None = None
        self._failure: dict[str, Any] | None = None
        self._changed_fixtures = False
        self._tmp_path = ""
        self.deferral = Deferral(lambda: trunk.course.may_defer_items(), self._fail_to_collect)

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Wrapper:
        self._trunk.forking.adopt_open_files()
        early_config.known_args_namespace.no_cov = True
        error = (yield).excinfo
        if error:
            cause = error[1].__cause__ or error[1]
            self._fail(
                self._trunk.places.relative(str(getattr(error[1], "path", ""))) or "start-up", "", cause
            )

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Wrapper:
        overrides = {"numprocesses": 0, "dist": "no", "tx": [], "no_cov": True, "maxfail": 0, "usepdb": False}
        overrides |= {"stepwise": False, "lf": False, "looponfail": False, "testmon": False}
        for option, value in overrides.items():
            if hasattr(config.option, option):
                setattr(config.option, option, value)
        if getattr(config.option, "randomly_seed", None) in ("default", "last"):
            config.option.randomly_seed = 0
        yield

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        collector.repr_failure = self._remember_error  # type: ignore[method-assign]
        report = (yield).get_result()
        if report.failed:
            self._fail_to_collect(collector, self._error)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        trunk = self._trunk
        self._caller = Caller(session.config)
        last = None
        lineup = itertools.chain(self._lineup(session), [(None, "")])
        for index, ((item, name), (following, _)) in enumerate(itertools.pairwise(lineup)):
            if trunk.course.is_over():
                break
            if item and trunk.course.wants(index):
                if last is not None and last < index - 1:
                    self._tear_down(session, item)
                is_surveyed = trunk.names and trunk.names[index : index + 1] == [name]
                trunk.journal.start(index if is_surveyed else name)
                self._run(item, name, following)
                trunk.sleep.between_tests()
                trunk.course.finished(index, item, self._changed_fixtures)
                last = index
                if trunk.course.repeats():
                    self._repeat(item)
        if not session.items and not trunk.course.has_red:
            self._fail("collection", "", LookupError("no tests were collected"))
        if not trunk.course.has_red:
            self._tear_down(session, None)
        trunk.journal.note(complete=True)
        self._exit_if_tidy()
        return True

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Wrapper:
        yield
        self._error = call.excinfo.value if call.excinfo else None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.skipped:
            self._trunk.journal.note(skipped=self._name)
        if report.failed and not hasattr(report, "wasxfail") and not self._failure:
            self._fail(self._name, self._file, self._error or AssertionError(str(report.longrepr)))
        self._error = None

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if getattr(excinfo.value, "returncode", None) != 0:
            self._fail(self._name or "collection", self._file, excinfo.value)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        outcome = yield
        module = getattr(fixturedef.func, "__module__", "")
        is_pytests_own = module.startswith("_pytest.") or (module, fixturedef.argname) in _STATELESS_FIXTURES
        if outcome.excinfo:
            return
        if is_pytests_own and fixturedef.argname == "tmp_path":
            self._tmp_path = str(outcome.get_result())
        elif fixturedef.scope != "function" and not is_pytests_own:
            self._trunk.wide_fixtures[fixturedef] = (outcome.get_result(), *fixturedef._finalizers)
            self._changed_fixtures = True

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        if self._trunk.wide_fixtures.pop(fixturedef, None):
            self._changed_fixtures = True

    def _lineup(self, session: pytest.Session) -> Iterable[tuple[pytest.Item, str]]:
        """Each test, with the name under which the survey knows it."""
        trunk = self._trunk
        if trunk.course.may_defer_items():
            return ((item, item.nodeid) for item in self.deferral.expanded(session.items))
        trunk.journal.note(deferrable=self.deferral.would_change_nothing(session))
        items, as_surveyed = _in_survey_order(session.items, trunk.names)
        session.items[:] = items
        names = trunk.names if as_surveyed and trunk.names else [item.nodeid for item in items]
        trunk.kept_by_pytest = _kept_for_tests(session)
        trunk.course.collected(names, as_surveyed)
        if trunk.course is trunk:  # once here, and not in each fork
            for item in items:
                self._caller.can_call(item)
        return zip(items, names, strict=True)

    def _run(self, item: Any, name: str, following: pytest.Item | None) -> None:
        self._name, self._file = name, str(item.path)
        self._failure, self._changed_fixtures, self._tmp_path = None, False, ""
        self._doctest_names = dict(item.dtest.globs) if hasattr(item, "dtest") else {}
        if self._trunk.course.may_call_directly() and self._caller.can_call(item):
            if error := self._caller.call(item):
                self._fail(name, self._file, error)
            if not following or following.parent is not item.parent:
                self._tear_down(item.session, following)
            return
        item.repr_failure = item._repr_failure_py = self._remember_error  # a rendered traceback is slow
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        if self._tmp_path:
            self._trunk.effects.disregard_tmp_path(self._tmp_path)

    def _repeat(self, item: Any) -> None:
        self._trunk.journal.note(repeating=True)
        self._tear_down(item.session, item)
        if self._doctest_names:  # a doctest empties its namespace
            item.dtest.globs = self._doctest_names
        self._run(item, self._name, item if self._caller.can_call(item) else item.parent)

    def _tear_down(self, session: Any, following: pytest.Item | None) -> None:
        """What the skipped tests before `following` would have torn down."""
        try:
            session._setupstate.teardown_exact(following)
        except (Exception, pytest.fail.Exception) as error:
            self._fail(self._name, self._file, error)

    def _remember_error(self, excinfo: Any, *args: object, **kwargs: object) -> str:
        self._error = excinfo.value
        return "failed"

    def _fail_to_collect(self, collector: pytest.Collector, error: BaseException | None) -> None:
        self._name = ""
        self._fail(collector.nodeid.strip(".") or "collection", str(collector.path), error)
        if self._trunk.course.is_over():
            self._exit_if_tidy()

    def _fail(self, name: str, file: str, error: BaseException | None) -> None:
        path = self._trunk.places.relative(file)
        self._failure = {"test": name, "path": path, **describe(error or AssertionError(), file)}
        self._trunk.course.failed({**self._failure, "collecting": not self._name})

    def _exit_if_tidy(self) -> None:
        course = self._trunk.course
        self._trunk.effects.note_what_was_used()
        may_hang_at_exit = sum(not thread.daemon for thread in threading.enumerate()) > 1
        if course.may_exit_abruptly() and (course.has_red or not may_hang_at_exit):
            course.ended()
            os._exit(int(course.has_red))


def _kept_for_tests(session: pytest.Session) -> list[object]:
    """Parameters, and the attributes that a conftest puts on the configuration or the session."""
    parameters = (getattr(item, "callspec", None) for item in session.items)
    values = [value for each in parameters if each for value in each.params.values()]
    attributes = [*vars(session.config).items(), *vars(session).items()]
    return [*values, *(value for name, value in attributes if name not in _PYTESTS_OWN and name[0] != "_")]


def _in_survey_order(items: list[pytest.Item], names: list[str] | None) -> tuple[list[pytest.Item], bool]:
    """Undoes any shuffling. Names that vary from run to run, as with a random parameter, go by place."""
    if names is None:
        return list(items), True
    by_name = {item.nodeid: item for item in items}
    if len(items) == len(by_name) == len(names) and by_name.keys() == set(names):
        return [by_name[name] for name in names], True
    stems = [item.nodeid.partition("[")[0] for item in items]
    return list(items), stems == [name.partition("[")[0] for name in names]
