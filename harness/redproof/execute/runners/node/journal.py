"""Reads what the driver writes about a run."""

import os
import time
from pathlib import Path

import msgspec

from redproof.model import Record


class Red(Record, frozen=True, kw_only=True):
    titles: tuple[str, ...]
    # Its place among the tests that ran; None for a failure of a whole file or group.
    place: int | None = None
    exception: str
    message: str
    line: int | None = None
    compiling: bool = False


class Event(Record, frozen=True, kw_only=True):
    kind: str
    # The test file that it belongs to, as an absolute path, or "".
    file: str = ""
    # outcome, stray
    project: str = ""
    ran: tuple[tuple[str, ...], ...] = ()
    red: tuple[Red, ...] = ()
    # mark
    mark: int = 0
    test: str = ""
    # loaded, read
    path: str = ""
    # done: test files can be run apart; the process takes another order; no file meets an earlier run's state
    separable: bool = False
    reusable: bool = False
    clean_slate: bool = False
    # refused
    message: str = ""
    # exit
    status: int = 0


_DECODER = msgspec.json.Decoder(Event)


class Journal:
    """One run's record, as far as it has been read."""

    def __init__(self, file: Path) -> None:
        self._file = file
        file.touch()
        os.truncate(file, 0)
        self.size = 0
        self._events: dict[str, list[Event]] = {}
        self._last_news = time.monotonic()
        self.longest_silence = 0.0

    def of(self, *kinds: str) -> list[Event]:
        return [event for kind in kinds for event in self._events.get(kind, ())]

    def catch_up(self) -> None:
        with open(self._file, "rb") as stream:
            stream.seek(self.size)
            lines = stream.read().rpartition(b"\n")
        if not lines[1]:
            return
        self.size += len(lines[0]) + 1
        now = time.monotonic()
        self.longest_silence, self._last_news = max(self.longest_silence, now - self._last_news), now
        for event in _DECODER.decode_lines(lines[0]):
            self._events.setdefault(event.kind, []).append(event)

    @property
    def complete(self) -> bool:
        """Each framework that the script started got to the end of its tests."""
        return 0 < len(self.of("done")) >= len(self.of("hello"))
