"""Python, read with the standard `ast`, and edited by splicing text so that all else keeps its bytes."""

from redproof.languages.python.reader import PythonReader
from redproof.languages.python.writer import PythonWriter
from redproof.sites.language import Language


def python(paths: tuple[str, ...]) -> Language:
    return Language("python", PythonReader(paths), PythonWriter(), "raise", paths)
