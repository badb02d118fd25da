"""The languages that can be audited. Each supplies a `Reader` and a `Writer` (see `sites.language`)."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from redproof.sites.language import Language


def languages(paths: Sequence[str], root: Path = Path()) -> Iterator[Language]:
    """Those that the files are written in. A parser is imported only if it has files to read."""
    if python_paths := tuple(path for path in paths if path.endswith(".py")):
        from redproof.languages.python import python

        yield python(python_paths)
    if other_paths := tuple(path for path in paths if not path.endswith(".py")):
        from redproof.languages.typescript import typescript

        yield typescript(root, other_paths)
