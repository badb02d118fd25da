"""What the survey's command line names with `-p`. It cuts the run into steps."""

import json
import linecache
import os
import sys
import time
from types import ModuleType
from typing import Any

import pytest

from ....confinement.messages import SHARED
from ...command.plugin.recorder import Wrapper
from .children import Children
from .messages import ORDER_VARIABLE, SOURCES, STEPS, SUMMARY, Order, Step, Summary
from .paths import Paths
from .reads import Reads
from .tracer import new_tracer


def pytest_addoption(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.register(Surveyor(Order(*json.loads(os.environ[ORDER_VARIABLE]))))


class Surveyor:
    def __init__(self, order: Order) -> None:
        self._folder = order.folder
        self._paths = paths = Paths(order.root)
        with open(os.path.join(order.folder, SOURCES), "rb") as file:
            self._tracer = new_tracer(paths, set(json.load(file)))
        self._steps = os.open(os.path.join(order.folder, STEPS), os.O_WRONLY | os.O_APPEND)
        self._preloaded = list(filter(None, map(paths.relative, _loaded_files())))
        self._reads = Reads(paths)
        self._children = Children(order, paths)
        self._opened: list[str] = []
        self._name, self._kind = "", "collection"
        # The step that set up each wide fixture that is alive, and how many there have been.
        self._fixtures: dict[Any, str] = {}
        self._set_ups = 0
        self._used: set[str] = set()
        # The fixtures that the test names. Any later test may use one that was asked for on the way.
        self._requested: list[str] = []
        self._unannounced: set[str] = set()
        # Held here because tests patch modules and freeze clocks.
        self._clock, self._write, self._encode = time.perf_counter, os.write, json.JSONEncoder().encode
        self._begin()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        if self._kind == "collection":
            self._opened = list(self._reads.opened)
        self._switch(item.nodeid, "test")
        self._requested = getattr(item, "fixturenames", [])
        self._used.update(
            step
            for each, step in self._fixtures.items()
            if each.argname in self._requested or step in self._unannounced
        )
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        if fixturedef.scope == "function" or self._kind == "collection":
            yield
            return
        outer, self._set_ups = (self._name, self._kind), self._set_ups + 1
        self._fixtures[fixturedef] = step = f"{fixturedef.argname} {self._set_ups}"
        self._used.add(step)
        if fixturedef.argname not in self._requested:
            self._unannounced.add(step)
        self._switch(step, fixturedef.scope)
        yield
        self._switch(*outer)

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        self._fixtures.pop(fixturedef, None)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        self._end()
        summary = Summary(
            preloaded=self._preloaded,
            opened=self._opened,
            loaded=_loaded_files(),
            read=list(self._reads.files),
            variables_read=list(self._reads.variables),
            memory=_peak_memory(),
        )
        with open(os.path.join(self._folder, SUMMARY), "w", encoding="ascii") as file:
            file.write(self._encode(summary))

    def _switch(self, name: str, kind: str) -> None:
        """A step is written in pieces, around those of the wide fixtures that it sets up."""
        self._end()
        self._name, self._kind = name, kind
        self._begin()

    def _begin(self) -> None:
        linecache.clearcache()  # or a second reader of a file would go unseen
        self._began = self._clock()
        self._tracer.start()

    def _end(self) -> None:
        is_traced = self._tracer.pause()
        seconds, lines = self._clock() - self._began, self._tracer.take_lines()
        self._children.add_to(lines)
        effects = self._children.fresh_effects()
        used, self._used = (sorted(self._used), set()) if self._kind == "test" else ([], self._used)
        read, inspected = self._reads.take()
        step = Step(
            name=self._name,
            kind=self._kind,
            seconds=seconds,
            lines=lines,
            read=read,
            inspected=inspected,
            doubles=self._tracer.doubles.take(),
            opaque=self._children.may_have_acted(effects) or not is_traced,
            shares=any(each.kind in SHARED for each in effects),
            fixtures=used,
        )
        self._write(self._steps, f"{self._encode(step)}\n".encode())


def _loaded_files() -> list[str]:
    """Read without attribute access, which would load a lazy module."""
    modules = (each for each in list(sys.modules.values()) if issubclass(type(each), ModuleType))
    files = (object.__getattribute__(module, "__dict__").get("__file__") for module in modules)
    return [os.path.abspath(file) for file in files if isinstance(file, str)]


def _peak_memory() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
