"""Source files as they are stored, and edits applied to them."""

import hashlib
import io
import re
import tokenize
from collections.abc import Iterable

from redproof.model import Edit, Source


def decode(path: str, stored: bytes) -> Source:
    """Keeps a BOM and line endings in the text, so that it encodes back to the same bytes.

    Raises SyntaxError or UnicodeDecodeError for a file that is not in the encoding that it declares.
    """
    declared = tokenize.detect_encoding(io.BytesIO(stored).readline)[0] if path.endswith(".py") else "utf-8"
    encoding = declared.removesuffix("-sig")
    return Source(stored.decode(encoding), encoding)


def edited(source: Source, edits: Iterable[Edit]) -> bytes:
    """The file's bytes after `edits`, which are all for this file and share no start."""
    stored = source.text.encode(source.encoding)
    for edit in sorted(edits, key=lambda edit: edit.start, reverse=True):
        stored = stored[: edit.start] + edit.text.encode(source.encoding) + stored[edit.end :]
    return stored


def mutant_id(*identity: object) -> str:
    """Name a mutant by things that outlive moved lines and reformatting; never by a position."""
    return hashlib.sha256("\0".join(map(str, identity)).encode()).hexdigest()[:10]


def words(text: str, most: int | None = None) -> str:
    """What is left of code or of a message whatever its quotes, brackets and layout."""
    return " ".join(re.findall(r"\w+", text)[:most])
