"""TypeScript and JavaScript, read with ast-grep, and edited by splicing text. Neither needs Node."""

from pathlib import Path

from redproof.languages.typescript.manifests import Manifests
from redproof.languages.typescript.reader import TypeScriptReader
from redproof.languages.typescript.writer import TypeScriptWriter
from redproof.sites.language import Language

_UNMUTATED = dict.fromkeys(
    ("ignored-result", "unknown-task", "unserialisable-payload"),
    "Not applied to TypeScript or JavaScript, where its mutants would often fail to type-check",
)


def typescript(root: Path, paths: tuple[str, ...]) -> Language:
    manifests = Manifests(root)
    reader = TypeScriptReader(manifests, paths)
    return Language("typescript", reader, TypeScriptWriter(manifests), "throw", paths, _UNMUTATED)
