"""The last few surveys, each good for exactly the files that it was made on."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from redproof.execute.cache.fingerprints import Outside, circumstances, digest
from redproof.model.errors import UsageError
from redproof.model.stored import write_atomically
from redproof.project import Project, content_digest

_KEPT = 4


class SurveyStore[Stored]:
    def __init__(self, folder: Path | None, project: Project, options: object, kind: type[Stored]) -> None:
        """With no folder it holds nothing."""
        self._folder = folder
        self._project = project
        self._options = options
        self._kind = kind

    def load(self, before: Mapping[str, bytes | None] | None = None) -> Stored | None:
        """For today's files, or for them with the contents of `before`."""
        if self._folder:
            with (
                suppress(OSError, msgspec.DecodeError),
                self._file(self._folder, before or {}).open("rb") as stream,
            ):
                if msgspec.json.decode(stream.readline(), type=Outside).is_current():
                    return msgspec.json.decode(stream.read(), type=self._kind)
        return None

    def save(self, survey: Stored, outside: Outside) -> None:
        if self._folder:
            with suppress(UsageError, OSError, UnicodeError):
                parts = msgspec.json.encode(outside), b"\n", msgspec.json.encode(survey)
                write_atomically(self._file(self._folder, {}), parts)
                for old in sorted(self._folder.glob("survey-*"), key=lambda file: -file.stat().st_mtime)[
                    _KEPT:
                ]:
                    old.unlink()

    def _file(self, folder: Path, before: Mapping[str, bytes | None]) -> Path:
        digests = self._project.digests | {
            path: old is not None and content_digest(old) for path, old in before.items()
        }
        files = sorted((path, content) for path, content in digests.items() if content)
        return folder / f"survey-{digest(circumstances(self._project), self._options, files)}"
