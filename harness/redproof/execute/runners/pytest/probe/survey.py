"""Runs the unchanged suite once, and records what each test runs, reads and leaves behind."""

import linecache
import os
import sys
import time
from collections.abc import Callable
from time import process_time
from typing import Any

from _pytest.assertion import rewrite

from . import patterns
from .children import Children
from .course import Course
from .effects import Effects
from .forking import Forking, has_native_threads, has_threads
from .journal import Journal
from .places import Places
from .state import Snapshot, namespace_of
from .tracer import new_tracer

# Looking up source text on someone's behalf, and looking at it only to import or to show it.
_GO_BETWEENS = ("redproof_probe", "linecache", "tokenize", "inspect", "pathlib", "codecs")
_BYSTANDERS = ("importlib._", "_frozen_importlib", "_pytest", "doctest", "traceback", "warnings", "_py_warn")
# Watching state may take this many seconds. It goes on only while a look costs this share of a usual test.
_WATCH_ALLOWANCE = 0.4
_WATCH_SHARE = 0.3


class Survey(Course):
    def __init__(
        self,
        journal: Journal,
        effects: Effects,
        places: Places,
        forking: Forking,
        sources: list[str],
        snapshot: Callable[[], Snapshot],
    ) -> None:
        super().__init__(journal, effects)
        self._places = places
        self._forking = forking
        self._sources = set(sources)
        self._take_snapshot = snapshot
        self._snapshot: Snapshot | None = None
        self._allowance = _WATCH_ALLOWANCE
        self._longest_look = self._last_look = self._test_seconds = 0.0
        self._opened: set[str] = set()
        self._read: set[str] = set()
        self._collecting = True
        self._outings = 0
        self._clock = time.perf_counter
        self._started = self._clock()
        self._tracer = new_tracer(places, self._sources)
        rewrite.rewrite_asserts = self._tracer.sparing(rewrite.rewrite_asserts)
        effects.listen("sys.settrace", self._tracer.on_settrace)
        self._children = Children(places, effects)
        journal.note(preloaded=list(filter(None, map(places.relative, _loaded_files()))))
        self._tracer.start()

    def source_opened(self, path: str) -> None:
        if self._collecting and path not in self._opened:
            self._opened.add(path)
            self.journal.note(opened=path, forkable=self._is_forkable())
        frame = sys._getframe()
        while frame.f_back and str(frame.f_globals.get("__name__")).startswith(_GO_BETWEENS):
            frame = frame.f_back
        if not str(frame.f_globals.get("__name__")).startswith(_BYSTANDERS):
            self._read.add(path)

    def collected(self, names: list[str], as_surveyed: bool) -> None:
        self._collecting = False
        self.journal.note(names=names, step=self._close_step(leaves_state=True))
        self._test_seconds = 0.0

    def wants(self, index: int) -> bool:
        if self.effects.has_native_client:
            self.effects.share()
        is_affordable = self._allowance > 0 or self._last_look * index <= self._test_seconds * _WATCH_SHARE
        if not self._snapshot and is_affordable and not self.effects.shared:
            self._snapshot = self._watching(self._take_snapshot)
        linecache.clearcache()  # or a second reader of a file would go unseen
        self._started = self._clock()
        self._tracer.start()
        return True

    def finished(self, index: int, item: Any, changed_fixtures: bool) -> None:
        self.journal.note(step=self._close_step(changed_fixtures))

    def may_exit_abruptly(self) -> bool:
        return not self.effects.shared

    def ended(self) -> None:
        self._tracer.pause()
        self.journal.note(
            loaded=_loaded_files(),
            files_read=self.effects.project_files_read(),
            all_read=list(self.effects.files_read),
            wrote_to_project=self.effects.wrote_to_project,
            memory=_peak_memory(),
            patterns=patterns.compiled_so_far(),
            watch_seconds=self._longest_look,
        )

    def _close_step(self, leaves_state: bool) -> dict[str, Any]:
        traced = self._tracer.pause()
        seconds = self._clock() - self._started
        self._test_seconds += seconds
        leaves_state |= self.effects.left_files() or self.effects.shared or has_threads()
        if leaves_state or not self._snapshot or self._watching(self._snapshot.has_changed):
            self._snapshot = None
        read, self._read = self._read, set()
        outings, self._outings = self._outings, self.effects.outings
        # A child that has left us cannot be seen, but a connection to it can, or one that is still open.
        may_have_used_a_child = self.effects.spawned and (
            outings != self._outings or not self._forking.is_safe()
        )
        lines = self._tracer.take_lines()
        return {
            "seconds": seconds,
            "lines": lines,
            "self_contained": self._children.add_to(lines) and self._forking.is_safe(),
            "read": sorted(read),
            "doubles": self._tracer.doubles.take(),
            "opaque": may_have_used_a_child or not traced or has_native_threads(),
            "shared": self.effects.shared,
            "carrier": self._snapshot is None,
            "forkable_after": self._is_forkable(),
        }

    def _watching(self, look: Callable[[], Any]) -> Any:
        started = process_time()
        seen = look()
        self._last_look = process_time() - started
        self._allowance -= self._last_look
        self._longest_look = max(self._longest_look, self._last_look)
        return seen

    def _is_forkable(self) -> bool:
        # What the suite has done outside, a fork cannot undo for its next sibling.
        return not self.effects.shared and self._forking.is_safe()


def _loaded_files() -> list[str]:
    files = (namespace_of(module).get("__file__") for module in list(sys.modules.values()))
    return [os.path.abspath(file) for file in files if isinstance(file, str)]


def _peak_memory() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
