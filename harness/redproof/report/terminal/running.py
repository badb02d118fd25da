"""Progress on stderr: a live bar on a terminal, and a few plain lines in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Protocol

from redproof.report.text import one_line

if TYPE_CHECKING:
    import rich.progress

SECONDS_BETWEEN_LOG_LINES = 15


class Progress(Protocol):
    def stage(self, text: str) -> None: ...

    def advance(self, done: int, total: int) -> None: ...


class _Log:
    def __init__(self) -> None:
        self._spoke = time.monotonic()

    def stage(self, text: str) -> None:
        print(one_line(text), file=sys.stderr, flush=True)
        self._spoke = time.monotonic()

    def advance(self, done: int, total: int) -> None:
        if time.monotonic() - self._spoke >= SECONDS_BETWEEN_LOG_LINES:
            self.stage(f"  {done:,} of {total:,}")


class _Bar:
    def __init__(self, display: "rich.progress.Progress") -> None:
        self._display = display
        self._task = display.add_task("", total=None, count="")

    def stage(self, text: str) -> None:
        self._display.remove_task(self._task)
        self._task = self._display.add_task(one_line(text), total=None, count="")

    def advance(self, done: int, total: int) -> None:
        self._display.update(self._task, completed=done, total=total, count=f"{done:,} of {total:,}")


@contextmanager
def progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _Log()
        return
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
        yield _Bar(display)
