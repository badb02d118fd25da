"""The results of the last run, which stand for as long as nothing at all has changed."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from redproof.execute.cache import fingerprints as cache
from redproof.model import Record, Results, Verdict
from redproof.model.errors import UsageError
from redproof.model.stored import write_atomically
from redproof.pipeline.request import Request
from redproof.project import Project


class _Validity(Record, frozen=True):
    key: str
    outside: cache.Outside


class Memo:
    def __init__(self, folder: Path, project: Project, request: Request) -> None:
        self._file = folder / f"run-{cache.digest(request.test_args, request.classes, request.generic)}"
        # What git would say of a name is not among the things that are watched.
        self._applies = not (request.since or request.replay or project.settings.replay)
        self._key = cache.digest(
            cache.circumstances(project),
            replace(request, jobs=1, gate_files=()),
            request.python and os.path.abspath(request.python),
            cache.stamps(map(str, project.environments)),
            project.digests,
        )

    def recall(self) -> Results | None:
        with suppress(OSError, msgspec.DecodeError), self._file.open("rb") as stream:
            validity = msgspec.json.decode(stream.readline(), type=_Validity)
            if self._applies and validity.key == self._key and validity.outside.is_current():
                return msgspec.json.decode(stream.read(), type=Results)
        return None

    def remember(self, results: Results, outside: cache.Outside) -> None:
        is_settled = not any(each.verdict in (Verdict.FLAKY, Verdict.ERROR) for each in results.mutants)
        if self._applies and is_settled and not results.partial:
            validity = _Validity(
                self._key, replace(outside, stamps=outside.stamps | cache.stamps(os.get_exec_path()))
            )
            with suppress(UsageError):
                write_atomically(
                    self._file, (msgspec.json.encode(validity), b"\n", msgspec.json.encode(results))
                )
