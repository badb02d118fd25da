"""Evidence from earlier runs: JSON lines, a header and then an entry as each mutant is done.

It stands until anything changes that the tests may depend on. Then it only says which test to try first.
"""

from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from redproof.execute.cache.fingerprints import Dependencies, Outside, circumstances, digest
from redproof.model import Mutant, Record
from redproof.model.errors import UsageError
from redproof.model.evidence import Evidence
from redproof.model.stored import write_atomically
from redproof.project import Project


class _Header(Record, frozen=True):
    key: str
    outside: Outside


class _Entry(Record, frozen=True, array_like=True):
    id: str
    # A digest of the mutant's edits, or "" once the evidence is out of date.
    edits: str
    evidence: Evidence


class EvidenceStore:
    def __init__(self, folder: Path, project: Project, options: object, dependencies: Dependencies) -> None:
        file = folder / f"evidence-{digest(options)}"
        files = [(path, project.digests[path]) for path in dependencies.files]
        header = _Header(digest(circumstances(project), files), dependencies.outside)
        self._entries = _read(file, header.key)
        self._stream: BinaryIO | None = None
        with suppress(UsageError, OSError):
            write_atomically(file, map(_line, (header, *self._entries.values())))
            self._stream = file.open("ab", buffering=0)
            with file.open("rb") as written:  # another run may have replaced it already
                if written.readline() != _line(header):
                    self.close()

    def recall(self, mutant: Mutant) -> Evidence | None:
        entry = self._entries.get(mutant.id)
        return entry.evidence if entry and entry.edits == _edits_of(mutant) else None

    def last_seen(self, mutant: Mutant) -> Evidence:
        """Whether or not it still stands."""
        return self._entries[mutant.id].evidence if mutant.id in self._entries else Evidence()

    def remember(self, mutant: Mutant, evidence: Evidence) -> None:
        """What is in doubt is never recalled, and voids any earlier entry."""
        is_sure = not (evidence.doubtful or evidence.problem)
        with suppress(OSError, ValueError):  # the disk is full, or the run is over
            if self._stream:
                self._stream.write(_line(_Entry(mutant.id, _edits_of(mutant) if is_sure else "", evidence)))

    def close(self) -> None:
        if self._stream:
            self._stream.close()


def _read(file: Path, key: str) -> dict[str, _Entry]:
    entries = {}
    with suppress(OSError, msgspec.DecodeError), file.open("rb") as lines:  # a kill can leave half a line
        header = msgspec.json.decode(next(lines, b""), type=_Header)
        stands = header.key == key and header.outside.is_current()
        for entry in (msgspec.json.decode(line, type=_Entry) for line in lines):
            entries[entry.id] = (
                entry if stands else _Entry(entry.id, "", Evidence(red=entry.evidence.red[:1]))
            )
    return entries


def _edits_of(mutant: Mutant) -> str:
    return digest(mutant.edits, mutant.twin)


def _line(record: Record) -> bytes:
    return msgspec.json.encode(record) + b"\n"
