"""Which tests a process runs, and when it stops."""

from collections.abc import Callable
from typing import Any

from .effects import Effects
from .forking import has_threads
from .journal import Journal
from .state import Snapshot


class Course:
    """Runs every test and stops at nothing."""

    def __init__(self, journal: Journal, effects: Effects) -> None:
        self.journal = journal
        self.effects = effects
        self.has_red = False

    def source_opened(self, path: str) -> None:
        pass

    def collected(self, names: list[str], as_surveyed: bool) -> None:
        pass

    def wants(self, index: int) -> bool:
        return True

    def finished(self, index: int, item: Any, changed_fixtures: bool) -> None:
        pass

    def failed(self, failure: dict[str, Any]) -> None:
        self.has_red = True
        self.journal.note(red=failure)

    def repeats(self) -> bool:
        """Whether to run the test that has just failed once more."""
        return False

    def is_over(self) -> bool:
        return False

    def may_call_directly(self) -> bool:
        return False

    def may_defer_items(self) -> bool:
        return False

    def may_exit_abruptly(self) -> bool:
        return False

    def ended(self) -> None:
        pass


class Trial(Course):
    """Runs the tests that a mutant can affect, in the suite's own order.

    A test is skipped only while the mutant has left no trace that the test could find.
    """

    def __init__(
        self, journal: Journal, effects: Effects, order: dict[str, Any], snapshot: Callable[[], Snapshot]
    ) -> None:
        super().__init__(journal, effects)
        self._order = order
        self._reaching = set(order["reaching"])
        self._carriers = set(order["carriers"])
        self._self_contained = set(order["self_contained"])
        self._all_from: int = order["all_from"]
        self._last: int | None = order["last"]
        self._take_snapshot = snapshot
        self._snapshot: Snapshot | None = None
        self._stopped = self._stopped_at_red = False
        effects.may_write_to_project = order["may_write_to_project"]
        effects.written.clear()

    def collected(self, names: list[str], as_surveyed: bool) -> None:
        if not as_surveyed:
            self._all_from, self._last = 0, None
            self._self_contained.clear()
        self._stopped |= self._last == -1

    def wants(self, index: int) -> bool:
        if index < self._all_from:
            if index not in self._reaching and index not in self._carriers:
                return False
            if index in self._reaching and self._order["watch"]:
                self._snapshot = self._snapshot or self._take_snapshot()
        if self.effects.has_native_client:
            self.effects.share()
        self.effects.trusts_pythons = index in self._self_contained
        return True

    def finished(self, index: int, item: Any, changed_fixtures: bool) -> None:
        self._stopped |= self._last is not None and index >= self._last
        if self._stopped or index + 1 >= self._all_from or not self._order["watch"]:
            return
        if changed_fixtures and index in self._reaching:
            self._all_from = index
        elif index not in self._reaching:
            self._snapshot = None
            self.effects.written.clear()
        elif index + 1 not in self._reaching and self._left_a_trace():
            self._all_from = index

    def failed(self, failure: dict[str, Any]) -> None:
        super().failed(failure)
        if self._order["stop_at_red"] and failure["test"] not in self._order["disregarded"]:
            self._stopped = self._stopped_at_red = True

    def repeats(self) -> bool:
        return self._stopped_at_red and not self.effects.shared

    def is_over(self) -> bool:
        return self._stopped

    def may_call_directly(self) -> bool:
        return not self._order["plain"]

    def may_defer_items(self) -> bool:
        return bool(self._order["defer_items"])

    def may_exit_abruptly(self) -> bool:
        return not self.effects.shared and not self._order["plain"]

    def _left_a_trace(self) -> bool:
        assert self._snapshot
        return (
            self.effects.shared or self.effects.left_files() or has_threads() or self._snapshot.has_changed()
        )
