"""Documents on disk: read with clear errors, and written whole or not at all."""

import codecs
import os
from pathlib import Path
from typing import TypeVar

import msgspec

from redproof.errors import UsageError
from redproof.model import FORMAT, Record, Results

RESULTS_FILE = "results.json"
DRAFT_PREFIX = ".redproof-draft-"

Document = TypeVar("Document", bound=Record)


class _Versioned(Record, frozen=True):
    format: int


def read_results(path: Path) -> Results:
    """`path` is a results file, or the folder that holds one."""
    file = path / RESULTS_FILE if os.path.isdir(path) else path
    return read_document(file, Results, "results file")


def results_schema() -> str:
    """The JSON Schema of a results file."""
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Results)}
    return msgspec.json.format(msgspec.json.encode(schema)).decode()


def read_document(file: Path, kind: type[Document], noun: str) -> Document:
    try:
        content = file.read_bytes().removeprefix(codecs.BOM_UTF8)
        version = msgspec.json.decode(content, type=_Versioned).format
        if version > FORMAT:
            raise UsageError(
                f"{file} has format {version}, and this redproof reads {FORMAT}; upgrade redproof"
            )
        return msgspec.json.decode(content, type=kind)
    except OSError as error:
        raise UsageError(f"cannot read the {noun} {file}: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{file} is not a redproof {noun}: {error}") from None


def write_atomically(path: Path, content: bytes) -> None:
    """A reader, or a second writer, sees the old content or the new and never a mixture."""
    # Not tempfile's: its files are private to their owner, and reports get served.
    draft = path.with_name(DRAFT_PREFIX + os.urandom(8).hex())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
