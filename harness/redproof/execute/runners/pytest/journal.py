"""Reads what the probe writes about a run."""

import os
from pathlib import Path

import msgspec

from redproof.model import Double, Failure, Record


class Step(Record, frozen=True, kw_only=True):
    """What the survey saw during one test, or during start-up and collection."""

    seconds: float
    lines: dict[str, list[int]]
    # Sources that were read as text.
    read: list[str]
    doubles: tuple[Double, ...]
    # It may have run code out of our sight, as in another process.
    opaque: bool
    shared: bool
    # The Pythons that it starts have ended, and used nothing that is shared.
    self_contained: bool
    # It leaves something behind that a later test could find.
    carrier: bool
    forkable_after: bool


class Event(Record, frozen=True, kw_only=True):
    pid: int = 0
    red: Failure | None = None
    repeating: bool = False
    complete: bool = False
    wrote: bool = False
    spawned: bool = False
    queued: bool = False
    shared: bool = False
    # A test that pytest skipped.
    skipped: str = ""
    skipped_sleep: bool = False
    # One test's skipped sleeps passed this many seconds.
    overslept: float = 0.0
    # The first line of each function called, by file.
    called: dict[str, list[int]] | None = None
    files_read: tuple[str, ...] = ()
    # From a trunk on its way.
    forkable_before: int | None = None
    # From the survey alone.
    all_read: tuple[str, ...] = ()
    preloaded: tuple[str, ...] = ()
    opened: str = ""
    forkable: bool = False
    names: list[str] | None = None
    step: Step | None = None
    loaded: tuple[str, ...] = ()
    wrote_to_project: bool = False
    memory: int = 0
    deferrable: bool = False
    patterns: tuple[tuple[str, int], ...] = ()
    watch_seconds: float = 0.0


_DECODER = msgspec.json.Decoder(int | str | Event)


class Journal:
    """One run's record, as far as it has been read."""

    def __init__(self, file: Path) -> None:
        self._file = file
        os.truncate(file, 0)
        self.size = 0
        self.events: list[Event] = []
        # The tests started: by their place in the survey, or by name where the collection differs.
        self.started: list[int | str] = []
        self.red: list[Failure] = []
        self.red_again: list[Failure] = []
        self.pid = 0
        self.complete = self.wrote = self.spawned = self.shared = self.queued = self.is_repeating = False

    def catch_up(self) -> None:
        with open(self._file, "rb") as stream:
            stream.seek(self.size)
            fresh = stream.read()
        fresh = fresh[: fresh.rfind(b"\n") + 1]
        self.size += len(fresh)
        for entry in _DECODER.decode_lines(fresh):
            if isinstance(entry, Event):
                self._take(entry)
            else:
                self.started.append(entry)

    @property
    def needs_real_sleeps(self) -> bool:
        """Only a green run, or one that sleeps past its limit, is taken from moved clocks."""
        skipped = any(event.skipped_sleep for event in self.events)
        return skipped and bool(self.red or not (self.complete or self.overslept))

    @property
    def skipped(self) -> set[str]:
        return {event.skipped for event in self.events if event.skipped}

    @property
    def overslept(self) -> float:
        return max((event.overslept for event in self.events), default=0.0)

    def _take(self, event: Event) -> None:
        self.events.append(event)
        if event.red:
            (self.red_again if self.is_repeating else self.red).append(event.red)
        self.pid = self.pid or event.pid
        self.is_repeating |= event.repeating
        self.complete |= event.complete
        self.wrote |= event.wrote
        self.spawned |= event.spawned
        self.shared |= event.shared
        self.queued = event.queued
