"""Reads TypeScript and JavaScript files, and finds the file that an import names."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from redproof.analysis.files import File
from redproof.analysis.languages.typescript.definitions import Definitions
from redproof.analysis.languages.typescript.manifests import Manifests
from redproof.analysis.languages.typescript.parsing import parsed
from redproof.analysis.syntax import Scope

_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
_SUFFIX = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_BUILT = re.compile(r"(^|/)(dist|build|lib|out)/")
_STANDARD = re.compile(r"builtins|node:.*|(crypto|fs|path|os|util|events|stream|net|https?|url|timers)(/.*)?")
_BUILTIN = re.compile(
    r"Array|Boolean|Buffer|Date|Error|Headers|JSON|Map|Math|Number|Object|Promise|RegExp|Set|String|Symbol"
    r"|URL|URLSearchParams|WeakMap|WeakSet|console|crypto|document|globalThis|performance|process|window"
    r"|bigint|boolean|number|string"
)


class TypeScriptReader:
    def __init__(self, manifests: Manifests, paths: tuple[str, ...], libraries: frozenset[str]) -> None:
        self._manifests = manifests
        self._paths = set(paths)
        self._libraries = libraries
        self._located: dict[tuple[str, str], str | None] = {}

    def read(self, file: File, *, outline: bool) -> Scope:
        return Definitions(file, self.locate, outline=outline).module(parsed(file))

    def locate(self, module: str, importer: str) -> str | None:
        key = module, posixpath.dirname(importer)
        if key not in self._located:
            files = (file for place in self._places(module, importer) for file in _files_at(place))
            self._located[key] = next((file for file in files if file in self._paths), None)
        return self._located[key]

    def submodule(self, module: str, name: str) -> None:
        return None

    def is_standard(self, module: str) -> bool:
        return bool(_STANDARD.fullmatch(module))

    def is_builtin(self, name: str) -> bool:
        return bool(_BUILTIN.fullmatch(name))

    def _places(self, module: str, importer: str) -> Iterator[str]:
        if module.startswith("."):
            yield posixpath.join(posixpath.dirname(importer), module)
        elif module and module not in self._libraries and not self.is_standard(module):
            yield from self._manifests.aliased(module, importer)
            for name, folder in self._packages.items():
                if f"{module}/".startswith(f"{name}/"):
                    yield from self._manifests.entries(folder, module[len(name) + 1 :])
            if module.startswith(("@/", "~/")):  # set in a bundler's config, which is code
                yield from (f"src/{module[2:]}", module[2:])

    @cached_property
    def _packages(self) -> dict[str, str]:
        return self._manifests.packages(tuple(self._paths))


def _files_at(place: str) -> Iterator[str]:
    """An import may leave out the suffix or `index`, or name the file that a source is compiled to."""
    place = posixpath.normpath(place)
    yield place
    for each in (place, _BUILT.sub(r"\1src/", place)):
        for stem in (_SUFFIX.sub("", each), posixpath.normpath(f"{each}/index")):
            yield from (stem + suffix for suffix in _SUFFIXES)
