"""Python, read with the standard `ast`, and edited by splicing text so that all else keeps its bytes."""

from redproof.analysis.language import Language
from redproof.analysis.languages.python.reader import PythonReader
from redproof.analysis.languages.python.writer import PythonWriter


def python(paths: tuple[str, ...], libraries: frozenset[str]) -> Language:
    return Language("python", PythonReader(paths, libraries), PythonWriter(), "raise", paths)
