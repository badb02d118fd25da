"""The unchanged suite, paused at points where mutants branch off.

Up to the point where mutated code first runs, a mutant's run is the unchanged run. So the trunk does that
part once, and each fork of it goes on from there with the mutant in place.
"""

import contextvars
import gc
import json
import os
import signal
import sys
import time
from contextlib import suppress
from typing import Any

from . import children, patterns
from .clock import Sleep
from .course import Course, Trial
from .effects import Effects
from .forking import Forking, await_threads
from .journal import Journal
from .outline import outline
from .places import Places
from .state import Snapshot
from .swap import Swapper, Swaps, UnswappableError

if sys.platform != "win32":
    import resource

_FILE_SIZE_LIMIT = 2**31
_RETREATED = 99


class Trunk(Course):
    def __init__(self, places: Places, journal: Journal, effects: Effects) -> None:
        super().__init__(journal, effects)
        self.course: Course = self
        self.places = places
        # The tests' names in the survey's order, and the live fixtures that are wider than a function.
        self.names: list[str] | None = None
        self.wide_fixtures: dict[object, tuple[object, ...]] = {}
        # Whatever else tests can share through pytest.
        self.kept_by_pytest: list[object] = []
        self._orders = os.fdopen(_take_over(0), "rb")
        self._replies = os.fdopen(_take_over(1), "wb", buffering=0)
        self.forking = Forking()
        self.sleep = time.sleep = Sleep(journal)
        self._swapper = Swapper(places, effects)
        self._target: int | str | None = None
        self._set_out_at = 0.0
        self._collected: list[str] = []
        self._snapshot: Snapshot | None = None
        self._is_snapshot_checked = False
        effects.on_source_opened = lambda path: self.course.source_opened(path)
        effects.before_sharing = lambda: self.ended() if self.course is self else None
        if places.import_roots:
            children.pass_on(places.import_roots, is_installed=True)

    def source_opened(self, path: str) -> None:
        if not self.effects.executed:
            self._swapper.set_aside_all_so_far()
        if path == self._target:
            self.serve()

    def collected(self, names: list[str], as_surveyed: bool) -> None:
        if not as_surveyed:
            self.ended()
        self._collected = names

    def wants(self, index: int) -> bool:
        if index == self._target:
            self.serve()
        elif self._can_fork():
            self.journal.note(forkable_before=index)
        return self.course is self or self.course.wants(index)

    def may_call_directly(self) -> bool:
        return True

    def finished(self, index: int, item: Any, changed_fixtures: bool) -> None:
        if changed_fixtures:
            self._snapshot = None

    def failed(self, failure: dict[str, Any]) -> None:
        self.ended()

    def ended(self) -> None:
        """It did not repeat the survey, or is about to do what no fork can undo, so it is no use."""
        os._exit(1)

    def serve(self) -> None:
        """Follows orders. Returns when told to move on, and in each fork."""
        gc.collect(1)
        await_threads()
        if self._target is not None:
            unforeseen = None if self.names else self._collected
            state = {"paused": self._can_fork(), "wrote": self.effects.wrote, "pid": os.getpid()}
            self._reply(**state, names=unforeseen, seconds=os.times().elapsed - self._set_out_at)
        self._target = None
        self.effects.shuns_native_clients = False
        self.effects.wrote = False
        self.effects.footprint.start_afresh()
        self.effects.files_read.clear()
        for line in self._orders:
            order = json.loads(line)
            if not self.names and order.get("names"):
                self.names = order["names"]
                patterns.precompile(order["patterns"])
            if "outline" in order:
                self._reply(outlines={path: outline(path) for path in order["outline"]})
            elif "compare" in order:
                self._reply(alike=self._swaps(order["compare"]) is not None)
            elif "retreat" in order:
                os._exit(_RETREATED)
            elif "advance" in order:
                if self._advance(order):
                    return
            elif self._branch(order):
                return
        os._exit(0)

    def _can_fork(self) -> bool:
        return not self.effects.shared and self.forking.is_safe()

    def _advance(self, order: dict[str, Any]) -> bool:
        """False in a process that has stayed behind, once the one that went on has retreated."""
        if order["keep"] and (child := self._fork()):
            if self._wait_for(child) != _RETREATED:
                self.ended()
            self._reply(returned=True)
            return False
        self.journal.note(pid=os.getpid())
        self.effects.shuns_native_clients = order.get("wary", False)
        self._target, self._set_out_at = order["advance"], os.times().elapsed
        self._is_snapshot_checked = False
        self._swapper.forget_holders()
        return True

    def _branch(self, order: dict[str, Any]) -> bool:
        """True in the process that is to run the order."""
        swaps = self._swaps(order.get("changes", ()))
        if swaps is None:
            self._reply(unswappable=True)
            return False
        if order.get("watch_from_here") and not self._is_snapshot_checked:
            if not self._snapshot or self._snapshot.has_changed():
                self._snapshot = self._new_snapshot()
            self._is_snapshot_checked = True
        if order["plain"] or not (child := self._fork()):
            self._become(order, swaps)
            return True
        status = self._wait_for(child)
        with suppress(OSError):
            os.killpg(child, signal.SIGKILL)
        self._reply(status=status)
        return False

    def _fork(self) -> int:
        self.forking.prepare()
        if not (child := self.effects.fork()):
            self.forking.enter_child()
        return child

    def _wait_for(self, child: int) -> int:
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        self.forking.drop_captured_output()
        return status

    def _swaps(self, changes: list[dict[str, Any]]) -> Swaps | None:
        try:
            return [swap for change in changes for swap in self._swapper.swaps(change)]
        except UnswappableError:
            return None

    def _become(self, order: dict[str, Any], swaps: Swaps) -> None:
        self._orders.close()
        self._replies.close()
        if order["plain"]:
            time.sleep = self.sleep.really
        else:
            os.setsid()
        self.journal.note(pid=os.getpid())
        if order.get("sleep_limit") and not order["plain"]:
            self.sleep.allow_skipping(self._can_fork, order["sleep_limit"])
        if "survey" in order:
            from .survey import Survey

            self.course = Survey(
                self.journal, self.effects, self.places, self.forking, order["survey"], self._new_snapshot
            )
            return
        if "unchanged" in order:
            self.course = Course(self.journal, self.effects)
            return
        for function, code in swaps:
            function.__code__ = code
        if not order["plain"]:
            young, middle, _ = gc.get_threshold()
            gc.set_threshold(young, middle, 1000)  # a full collection would copy every page of the trunk
        _limit_output()
        ready = [self._snapshot] if self._snapshot and order["watch_from_here"] else []
        for snapshot in ready:
            snapshot.disregard(code for _, code in swaps)
        self.course = Trial(
            self.journal, self.effects, order, lambda: ready.pop() if ready else self._new_snapshot()
        )

    def _new_snapshot(self) -> Snapshot:
        fixtures = [part for parts in self.wide_fixtures.values() for part in parts]
        roots = [*fixtures, *self.kept_by_pytest, *contextvars.copy_context().values()]
        return Snapshot(
            self.places.copy, roots, lambda: (self.forking.seeded_state(), self.forking.open_file_states())
        )

    def _reply(self, **reply: Any) -> None:
        self._replies.write(json.dumps(reply).encode() + b"\n")


def _take_over(descriptor: int) -> int:
    """Keep a standard stream for ourselves, and give the tests an empty one."""
    ours = os.dup(descriptor)
    empty = os.dup(2) if descriptor else os.open(os.devnull, os.O_RDONLY)
    os.dup2(empty, descriptor)
    os.close(empty)
    return ours


def _limit_output() -> None:
    """Captured output goes to a file, so a mutant that prints without end would fill the disk."""
    if sys.platform != "win32":
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_FSIZE, (_FILE_SIZE_LIMIT, _FILE_SIZE_LIMIT))
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
