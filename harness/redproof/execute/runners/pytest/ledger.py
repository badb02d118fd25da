"""The cache's file of evidence: JSON lines, a header and then an entry as each mutant is done."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from redproof.execute.cache.fingerprints import are_current
from redproof.model import Failure, Record
from redproof.model.errors import UsageError
from redproof.model.evidence import Evidence
from redproof.model.stored import write_atomically


class Function(Record, frozen=True, array_like=True):
    key: str
    digest: str
    first: int
    last: int


class Header(Record, frozen=True):
    # A digest of what all entries depend on, and the stamps of what is outside of the project.
    basis: str
    inputs: dict[str, str]
    functions: list[Function]


class Entry(Record, frozen=True, array_like=True):
    id: str
    # A digest of the mutant and its tests, and whether those were all of the tests.
    context: str
    ran_all: bool
    # A set of the header's functions, as bits in hexadecimal. None where any file may matter.
    called: str | None
    evidence: Evidence


class Ledger:
    def __init__(self, file: Path, header: Header) -> None:
        """Keeps the entries of `file` that called no function that has changed."""
        self.entries = {entry.id: entry for entry in _carried_over(file, header)}
        self._stream: BinaryIO | None = None
        with suppress(UsageError, OSError):
            write_atomically(file, map(_line, (header, *self.entries.values())))
            self._stream = file.open("ab", buffering=0)
            with file.open("rb") as written:  # another run may have replaced it already
                if written.readline() != _line(header):
                    self.close()

    def add(self, entry: Entry) -> None:
        with suppress(OSError, ValueError):  # the disk is full, or the run is over
            if self._stream:
                self._stream.write(_line(entry))

    def close(self) -> None:
        if self._stream:
            self._stream.close()


def _carried_over(file: Path, now: Header) -> Iterator[Entry]:
    with suppress(OSError, msgspec.DecodeError), file.open("rb") as lines:  # a kill can leave half a line
        then = msgspec.json.decode(next(lines, b""), type=Header)
        if then.basis == now.basis and are_current(then.inputs):
            translation = _Translation(then.functions, now.functions)
            yield from filter(None, (translation.of(msgspec.json.decode(line, type=Entry)) for line in lines))


class _Translation:
    """From one list of functions to the next, in which some have changed and others have moved."""

    def __init__(self, then: list[Function], now: list[Function]) -> None:
        places = {each.digest: place for place, each in enumerate(now)}
        self._places = [places.get(each.digest) for each in then]
        pairs = (
            (old, now[place]) for old, place in zip(then, self._places, strict=True) if place is not None
        )
        self._shifts = [(old, new.first - old.first) for old, new in pairs if new.first != old.first]
        self._renumbered = cache(self._renumber)

    def of(self, entry: Entry) -> Entry | None:
        called = entry.called and self._renumbered(entry.called)
        if entry.called and not called:
            return None
        red, twin_red = (
            tuple(map(self._moved, each)) for each in (entry.evidence.red, entry.evidence.twin_red)
        )
        return replace(entry, called=called, evidence=replace(entry.evidence, red=red, twin_red=twin_red))

    def _renumber(self, called: str) -> str | None:
        bits = reversed(f"{int(called, 16):b}")
        places = [self._places[place] for place, bit in enumerate(bits) if bit == "1"]
        return None if None in places else f"{sum(1 << place for place in places if place is not None):x}"

    def _moved(self, failure: Failure) -> Failure:
        for old, shift in self._shifts:
            if (
                failure.line
                and old.first <= failure.line <= old.last
                and old.key.startswith(f"{failure.path}::")
            ):
                return replace(failure, line=failure.line + shift)
        return failure


def _line(record: Record) -> bytes:
    return msgspec.json.encode(record) + b"\n"
