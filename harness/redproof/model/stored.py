"""Documents on disk: read with clear errors, and written whole or not at all."""

import codecs
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import msgspec

from redproof.model import FORMAT, DefectClass, Record, Results, Shard, Verdict
from redproof.model.errors import UsageError

RESULTS_FILE = "results.json"
DRAFT_PREFIX = ".redproof-draft-"


class _Versioned(Record, frozen=True):
    format: int


class PastMutant(Record, frozen=True, kw_only=True):
    id: str
    defect: str = msgspec.field(name="class")
    path: str = ""
    function: str = ""
    site: str | None = None
    summary: str = ""
    verdict: Verdict


class PastRun(Record, frozen=True, kw_only=True):
    """As much of a results file as a comparison needs, which is little enough to hold through a run."""

    project: str = ""
    shard: Shard | None = None
    narrowed: bool = False
    partial: bool = False
    classes: tuple[DefectClass, ...] = ()
    mutants: tuple[PastMutant, ...]


def read_results(path: Path) -> Results:
    """`path` is a results file, or the folder that holds one."""
    return read_document(_results_file(path), Results, "results file")


def read_past_run(path: Path) -> PastRun:
    return read_document(_results_file(path), PastRun, "results file")


def _results_file(path: Path) -> Path:
    return path / RESULTS_FILE if os.path.isdir(path) else path


def results_schema() -> str:
    """The JSON Schema of a results file."""
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Results)}
    return msgspec.json.format(msgspec.json.encode(schema)).decode()


def read_document[Document: Record](
    file: Path, kind: type[Document], noun: str, newest: int = FORMAT
) -> Document:
    try:
        content = file.read_bytes().removeprefix(codecs.BOM_UTF8)
        version = msgspec.json.decode(content, type=_Versioned).format
        if version > newest:
            raise UsageError(
                f"{file} has format {version}, and this redproof reads {newest}; upgrade redproof"
            )
        return msgspec.json.decode(content, type=kind)
    except OSError as error:
        raise UsageError(f"cannot read the {noun} {file}: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{file} is not a redproof {noun}: {error}") from None


def one_item_a_line(document: Mapping[str, object]) -> Iterator[bytes]:
    """JSON that reads well in a diff, in pieces, so that a large document is never held whole."""
    for number, (key, value) in enumerate(document.items()):
        yield b'%b"%b": ' % (b", " if number else b"{", key.encode())
        if isinstance(value, tuple | list):
            yield b"["
            yield from (b"%b\n  %b" % (b"," * bool(at), _spaced(item)) for at, item in enumerate(value))
            yield b"\n]"
        else:
            yield _spaced(value)
    yield b"}\n"


def _spaced(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=0)


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """A reader, or a second writer, sees the old content or the new and never a mixture."""
    # Not tempfile's: its files are private to their owner, and reports get served.
    draft = path.with_name(DRAFT_PREFIX + os.urandom(8).hex())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                stream.writelines([content] if isinstance(content, bytes) else content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
