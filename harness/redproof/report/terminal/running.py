"""Progress on stderr: a live bar on a terminal, and a few plain lines in a log."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from redproof.report.text import one_line

if TYPE_CHECKING:
    import rich.progress

SECONDS_BETWEEN_LOG_LINES = 15


class _Count:
    """It is put into words only when it is shown, so the estimate moves on during a long run too."""

    def __init__(self, done: int, total: int, seconds_left: Callable[[], float]) -> None:
        self._done = done
        self._total = total
        self._seconds_left = seconds_left

    def __str__(self) -> str:
        return f"{self._done:,} of {self._total:,}, about {_duration(self._seconds_left())} left"


class Log:
    def __init__(self) -> None:
        self._count: _Count | None = None

    def stage(self, text: str) -> None:
        self._count = None
        self.say(text)

    def say(self, text: str) -> None:
        print(one_line(text), file=sys.stderr, flush=True)

    def advance(self, done: int, total: int, seconds_left: Callable[[], float]) -> None:
        is_first, self._count = not self._count, _Count(done, total, seconds_left)
        if is_first:
            self.repeat()

    def repeat(self) -> None:
        if count := self._count:
            print(f"  {count}", file=sys.stderr, flush=True)


class Bar:
    def __init__(self, display: rich.progress.Progress) -> None:
        self._display = display
        self._task = display.add_task("", total=None, count="")

    def stage(self, text: str) -> None:
        self._display.remove_task(self._task)
        self._task = self._display.add_task(one_line(text), total=None, count="")

    def say(self, text: str) -> None:
        self._display.console.print(one_line(text), markup=False, highlight=False, emoji=False)

    def advance(self, done: int, total: int, seconds_left: Callable[[], float]) -> None:
        self._display.update(self._task, completed=done, total=total, count=_Count(done, total, seconds_left))


@contextmanager
def progress() -> Iterator[Log | Bar]:
    with _bar() if sys.stderr.isatty() else _log() as shown:
        yield shown


@contextmanager
def _log() -> Iterator[Log]:
    log, ended = Log(), threading.Event()

    def keep_up() -> None:
        while not ended.wait(SECONDS_BETWEEN_LOG_LINES):
            log.repeat()

    threading.Thread(target=keep_up, daemon=True).start()
    try:
        yield log
    finally:
        ended.set()


@contextmanager
def _bar() -> Iterator[Bar]:
    import rich.console
    import rich.progress

    with rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TextColumn("{task.fields[count]}"),
        rich.progress.TimeElapsedColumn(),
        console=rich.console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
    ) as display:
        yield Bar(display)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
