"""Runs the tests of one order, in a fork."""

import linecache
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

import pytest

from ...command.plugin.events import EventWriter
from ...command.plugin.messages import AGAIN, NO_TESTS, UNCHANGED, Failed, Finished, Retried, Started
from ...command.plugin.recorder import Recorder
from .messages import Execute
from .server import Server
from .swap import apply

# Held here because tests freeze clocks.
_times = os.times


class Caller(Protocol):
    def can_call(self, item: pytest.Item) -> bool: ...

    def call(self, item: Any, following: Any) -> None: ...


class _NoCaller:
    def can_call(self, item: pytest.Item) -> bool:
        return False

    def call(self, item: Any, following: Any) -> None:
        raise NotImplementedError


def new_caller(config: pytest.Config, recorder: Recorder) -> Caller:
    try:
        from .direct import DirectCaller
    except ImportError:  # this pytest lacks a private name that it needs
        return _NoCaller()
    return DirectCaller(config, recorder)


class Execution:
    def __init__(
        self,
        session: pytest.Session,
        order: Execute,
        server: Server,
        events: EventWriter,
        recorder: Recorder,
        caller: Caller,
    ) -> None:
        self._session = session
        self._order = order
        self._server = server
        self._events = events
        self._recorder = recorder
        self._caller = caller
        self._has_red = self._is_red = False
        recorder.on_failure = self._fail

    def run(self, is_as_surveyed: bool) -> None:
        linecache.clearcache()
        order, names, began = self._order, self._server.names or [], _times().elapsed
        lineup = self._lineup(is_as_surveyed)
        previous = None
        for number, (place, item) in enumerate(lineup, 1):
            name = item.nodeid if place is None else names[place]
            if place is None:
                self._events.write(Started(name))
            else:
                self._events.write_start(place)
            if order.asides:
                self._run_asides(place, item, name, previous)
            # After only some tests, wide fixtures stay up: the whole suite is to show how they come down.
            last = None if order.tests is None else item.parent
            self._run(item, name, lineup[number][1] if number < len(lineup) else last)
            if self._is_red and order.patience is not None and _times().elapsed - began >= order.patience:
                self._events.write(Finished(stopped_early=number < len(lineup)))
                if order.patience == 0 and (order.tests is None or not previous):
                    self._recheck(item, name)
                break
            if order.budget is not None and number < len(lineup) and _times().elapsed - began > order.budget:
                self._events.write(Finished(stopped_early=True))
                break
            previous = item
        else:
            if not self._session.items and order.tests is None:
                self._recorder.fail_to_collect("collection", "", LookupError(NO_TESTS))
            self._events.write(Finished())
        may_hang_at_exit = sum(not thread.daemon for thread in threading.enumerate()) > 1
        if not order.tears_down and (self._has_red or order.tests is not None or not may_hang_at_exit):
            os._exit(int(self._has_red))

    def _lineup(self, is_as_surveyed: bool) -> list[tuple[int | None, pytest.Item]]:
        """Each test with its place in the survey. A mutant may have changed which tests there are."""
        order, items, names = self._order, self._session.items, self._server.names or []
        if is_as_surveyed and order.tests is not None:
            return [(place, items[place]) for place in order.tests]
        if is_as_surveyed:
            return list(enumerate(items[: None if order.last is None else order.last + 1]))
        if order.tests is None:
            return [(None, item) for item in items]
        by_name = {item.nodeid: item for item in items}
        return [(place, by_name[names[place]]) for place in order.tests if names[place] in by_name]

    def _run(self, item: Any, name: str, following: Any) -> None:
        """What `following` has no use for is torn down afterwards. It may be a test or a collector."""
        self._is_red = False
        self._recorder.begin(name, str(item.path))
        if self._caller.can_call(item):
            self._caller.call(item, following)
            return
        doctest_names = dict(item.dtest.globs) if hasattr(item, "dtest") else None
        item.repr_failure = item._repr_failure_py = lambda *args, **kwargs: "failed"  # a traceback is slow
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        if doctest_names:  # a doctest empties its namespace, and may be run again
            item.dtest.globs = doctest_names

    def _run_asides(
        self, place: int | None, item: pytest.Item, name: str, previous: pytest.Item | None
    ) -> None:
        asides = [(label, changes) for at, label, changes in self._order.asides if at == place]
        if not asides:
            return
        # What the test sets up under a mutant must not serve the next go.
        common = [node for node in item.listchain() if node in (previous or self._session).listchain()][-1]
        redoing = apply(self._server.undoing)
        swapper = self._server.new_swapper()
        for label, changes in asides:
            if (swaps := swapper.swaps(changes)) is not None:
                undoing = apply(swaps)
                with self._retrying(label):
                    self._run(item, name, common)
                apply(undoing)
        apply(redoing)

    def _recheck(self, item: pytest.Item, name: str) -> None:
        """Saves two more forks: one to see that the red repeats, and one for the control."""
        with self._retrying(AGAIN):
            self._run(item, name, item.parent)
        if self._server.undoing:
            apply(self._server.undoing)
            with self._retrying(UNCHANGED):
                self._run(item, name, item.parent)

    @contextmanager
    def _retrying(self, label: str) -> Iterator[None]:
        failures: list[Failed] = []
        self._recorder.on_failure = failures.append
        yield
        self._recorder.on_failure = self._fail
        self._events.write(Retried(label, failures))

    def _fail(self, failure: Failed) -> None:
        self._events.write(failure)
        self._has_red = True
        self._is_red |= failure.test not in self._order.disregarded
