"""Reads the events of one pytest run, and turns them into what the engine needs to know."""

import os
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from redproof.execute.runners.command.plugin.messages import (
    AGAIN,
    UNCHANGED,
    Began,
    Failed,
    Finished,
    Retried,
    Skipped,
    Started,
)
from redproof.execute.scrub import scrubbed
from redproof.execute.suite import Run
from redproof.model import Failure

COLLECTION = "collection"
END = "the end of the run"
_LARGEST_KEPT = 2**20
_KINDS = {kind.__name__: kind for kind in (Began, Started, Skipped, Failed, Retried, Finished)}
_DECODER = msgspec.json.Decoder(int | list[Any])


class Transcript:
    """As far as it has been read. `names` are the survey's, which events may give by place."""

    def __init__(self, file: Path, names: Sequence[str] = ()) -> None:
        self._file = file
        self._names = names
        self.size, self.pid = file.stat().st_size, 0
        if self.size > _LARGEST_KEPT:  # truncating is slow, so it is not done for each run
            os.truncate(file, 0)
            self.size = 0
        self.started: list[str] = []
        self.skipped: set[str] = set()
        self.failed: list[Failed] = []
        self.retried: dict[str, list[Failed]] = {}
        self.is_finished = self._stopped_early = False

    @property
    def current(self) -> str:
        return END if self.is_finished else self.started[-1] if self.started else COLLECTION

    def catch_up(self) -> None:
        with open(self._file, "rb", buffering=0) as stream:
            stream.seek(self.size)
            fresh = stream.read()
        fresh = fresh[: fresh.rfind(b"\n") + 1]
        self.size += len(fresh)
        for entry in _DECODER.decode_lines(fresh):
            if isinstance(entry, int):
                self.started.append(self._names[entry])
            else:
                self._take(msgspec.convert(entry[1:], _KINDS[entry[0]]))

    def as_run(self, status: int | None, hang: str, root: Path) -> Run:
        """`status` is the exit status, or None if the process was lost."""
        self.catch_up()
        red = [_failure(each, root) for each in self.failed]
        if status is not None and -status == getattr(signal, "SIGXFSZ", None):
            hang = "wrote a file of more than 2 GB"
        if red and self.is_finished:  # whatever became of it afterwards
            hang = ""
        is_explained = bool(red) and (self.is_finished or not self.started or red[-1].test == self.current)
        # With 1 and every test passed, a plugin has failed the run, as for its coverage.
        if status and not (hang or is_explained or (self.is_finished and status == 1)):
            how = f"by signal {-status}" if status < 0 else f"with status {status}"
            message = f"the process ended {how}"
            red.append(
                Failure(test=self.current, exception="crash", message=message, collecting=not self.started)
            )
        not_passed = self.skipped.union((failure.test for failure in red), [self.current] if hang else ())
        retried = {label: tuple(_failure(one, root) for one in each) for label, each in self.retried.items()}
        return Run(
            red=tuple(red),
            passed=tuple(test for test in self.started if test not in not_passed),
            complete=(self.is_finished or status == 0)
            and not hang
            and not any(each.collecting for each in red),
            stopped_early=self._stopped_early,
            hang=hang and f"{self.current} {hang}",
            hung_test=self.current if hang else "",
            problem="the process that ran the tests was lost" if status is None else "",
            again=retried.pop(AGAIN, None),
            unchanged=retried.pop(UNCHANGED, None),
            asides=retried,
        )

    def _take(self, event: object) -> None:
        match event:
            case Began(pid):
                self.pid = pid
            case Started(test):
                self.started.append(test)
            case Skipped(test):
                self.skipped.add(test)
            case Failed():
                self.failed.append(event)
            case Retried(label, failures):
                self.retried[label] = failures
            case Finished(stopped_early):
                self.is_finished, self._stopped_early = True, stopped_early


def _failure(failed: Failed, root: Path) -> Failure:
    return Failure(**failed._replace(message=scrubbed(failed.message, root))._asdict())
