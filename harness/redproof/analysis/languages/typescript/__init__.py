"""TypeScript and JavaScript, read with ast-grep, and edited by splicing text. Neither needs Node."""

from pathlib import Path

from redproof.analysis.language import Language
from redproof.analysis.languages.typescript.manifests import Manifests
from redproof.analysis.languages.typescript.reader import TypeScriptReader
from redproof.analysis.languages.typescript.writer import TypeScriptWriter

_UNMUTATED = dict.fromkeys(
    ("ignored-result", "unknown-task", "unserialisable-payload"),
    "Not applied to TypeScript or JavaScript, where its mutants would often fail to type-check",
)


def typescript(root: Path, paths: tuple[str, ...], libraries: frozenset[str]) -> Language:
    manifests = Manifests(root)
    reader = TypeScriptReader(manifests, paths, libraries)
    return Language("typescript", reader, TypeScriptWriter(manifests), "throw", paths, _UNMUTATED)
