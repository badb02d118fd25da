"""The languages that can be audited. Each supplies a `Reader` and a `Writer` (see `analysis.language`)."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from redproof.analysis.language import Language


def languages(paths: Sequence[str], libraries: frozenset[str], root: Path = Path()) -> Iterator[Language]:
    """Those that the files are written in. A parser is imported only if it has files to read.

    An import of one of `libraries` never means a file of the project that has the same name.
    """
    if python_paths := tuple(path for path in paths if path.endswith(".py")):
        from redproof.analysis.languages.python import python

        yield python(python_paths, libraries)
    if other_paths := tuple(path for path in paths if not path.endswith(".py")):
        from redproof.analysis.languages.typescript import typescript

        yield typescript(root, other_paths, libraries)
