"""One worker's trunk: where it has paused, and the earlier points that it can go back to."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from redproof.execute.runners.pytest.journal import Journal
from redproof.execute.runners.pytest.routes import START, Point
from redproof.execute.runners.pytest.session import Session, kill
from redproof.execute.sandbox.sandbox import Listing, Sandbox
from redproof.model import Edit

# Says why a process should be ended, or "".
Watch = Callable[[Journal], str]
# A process stays behind at these points, which spares starting pytest again, and collecting again.
_WORTH_KEEPING = (START, 0)
# What the suite made at import or in a wide fixture, such as a token, may expire while the trunk waits.
_FRESH_SECONDS = 30
_QUICK_RENEWAL_SECONDS = 3


class _Stop(NamedTuple):
    point: Point
    pid: int
    files: Listing


class Trunk:
    def __init__(self, sandbox: Sandbox, start: Callable[[], Session]) -> None:
        self._sandbox = sandbox
        self._start = start
        self._session: Session | None = start()
        self._kept: list[_Stop] = []
        self._pid = self._session.pid
        self.point: Point = START
        # The record of an advance that has not been waited for.
        self._under_way: Journal | None = None
        # The last test before which it could have forked, on an advance that went wrong.
        self.last_good: Point = START
        self.is_briefed = False
        # When it last left its start, and how long it has been advancing since.
        self._set_out_at = self._advancing_seconds = 0.0

    @property
    def session(self) -> Session:
        with self.seeing(()) as session:
            return session

    @contextmanager
    def seeing(self, edits: Sequence[Edit]) -> Iterator[Session]:
        """The edits are on disk meanwhile. A trunk that is closed starts afresh."""
        if not self._session:
            self._sandbox.reset()
        with self._sandbox.mutated(edits):
            if not self._session:
                self._session = self._start()
                self._pid = self._session.pid
            yield self._session

    @property
    def pids(self) -> set[int]:
        return {self._pid, *(stop.pid for stop in self._kept)}

    @property
    def is_old(self) -> bool:
        return self.point != START and time.monotonic() - self._set_out_at > _FRESH_SECONDS

    def renew_if_old(self) -> None:
        while self.is_old and self._advancing_seconds < _QUICK_RENEWAL_SECONDS:
            self.retreat()

    def start_collecting(self) -> None:
        """Nothing is known of the suite yet, so it gives up at anything that might disturb the survey."""
        self._set_out(0, {"wary": True})

    def finish_collecting(self, names: list[str], watch: Watch) -> None:
        if self._under_way and (reply := self._arrive(0, watch)) and reply["names"] != names:
            self.retreat()

    def advance(self, point: Point, briefing: dict[str, Any], watch: Watch) -> bool:
        self._set_out(point, briefing)
        return bool(self._arrive(point, watch))

    def retreat(self) -> None:
        stop = self._kept.pop() if self._kept else None
        if stop and self.session.ask({"retreat": True}) and self._sandbox.return_to(stop.files):
            self.point, self._pid, self.is_briefed = stop.point, stop.pid, False
        else:
            self.close()

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._session = self._under_way = None
        self._kept.clear()
        self.point, self.is_briefed = START, False

    def _set_out(self, point: Point, order: dict[str, Any]) -> None:
        session, keep = self.session, self.point in _WORTH_KEEPING
        if self.point == START:
            self._set_out_at, self._advancing_seconds = time.monotonic(), 0.0
        if keep:
            self._kept.append(_Stop(self.point, self._pid, self._sandbox.last_checkpoint))
        self._under_way = Journal(session.journal_file)
        session.tell({"advance": point, "keep": keep} | order)

    def _arrive(self, point: Point, watch: Watch) -> dict[str, Any] | None:
        session, journal, self._under_way = self.session, self._under_way, None
        assert journal
        reply = session.hear(lambda: kill(session.pid) if watch(journal) else None)
        if not reply or not reply["paused"]:
            journal.catch_up()
            passed = [event.forkable_before for event in journal.events if event.forkable_before is not None]
            self.last_good = passed[-1] if passed else self.point
            self.close()
            self._sandbox.end_processes()
            return None
        if reply["wrote"]:
            self._sandbox.checkpoint()
        self.point, self._pid = point, reply["pid"]
        self._advancing_seconds += reply["seconds"]
        return reply
