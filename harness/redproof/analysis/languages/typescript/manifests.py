"""What the `tsconfig.json` and `package.json` nearest to a file say about it."""

import json
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_CONFIGS = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")
_HAS_CONSOLE = re.compile(r"\b(dom|webworker|node|bun)\b", re.IGNORECASE)
_STRING = r'("(?:\\.|[^"\\\n])*")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*[\]}])")

# Each compiler option, with the folder of the file that sets it.
Options = dict[str, tuple[Any, str]]


class Manifests:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._documents: dict[str, dict[str, Any]] = {}
        self._options: dict[str, Options] = {}

    def refuses_unused_names(self, path: str) -> bool:
        options = self._compiler_options(path)
        return any(options[name][0] for name in ("noUnusedLocals", "noUnusedParameters") if name in options)

    def declares_console(self, path: str) -> bool:
        """The language itself does not. It comes with the browser's types or with a runtime's."""
        options = self._compiler_options(path)
        if "lib" not in options or "types" not in options:
            return True
        return bool(_HAS_CONSOLE.search(" ".join(_targets([options["lib"][0], options["types"][0]]))))

    def aliased(self, module: str, importer: str) -> Iterator[str]:
        """The places that `paths`, `baseUrl` or a package's `imports` give to a module, best first."""
        options = self._compiler_options(importer)
        base = (
            posixpath.join(options["baseUrl"][1], str(options["baseUrl"][0]))
            if "baseUrl" in options
            else None
        )
        paths, home = options.get("paths", ({}, ""))
        yield from _mapped(module, paths, base or home)
        if base:
            yield posixpath.join(base, module)
        for folder in _folders(importer) if module.startswith("#") else ():
            yield from _mapped(module, self._package(folder).get("imports"), folder)

    def packages(self, paths: tuple[str, ...]) -> dict[str, str]:
        """The folder of each package that holds one of the files, by its name."""
        folders = sorted({folder for path in paths for folder in _folders(path)})
        return {name: each for each in folders if isinstance(name := self._package(each).get("name"), str)}

    def entries(self, folder: str, subpath: str) -> Iterator[str]:
        """The places in a package that importing it, or a path inside it, may lead to."""
        package = self._package(folder)
        exports = package.get("exports")
        yield from _mapped(f"./{subpath}" if subpath else ".", exports, folder)
        usual = (
            [] if subpath else _targets([exports if isinstance(exports, str) else None, package.get("main")])
        )
        yield from (posixpath.join(folder, each) for each in (*usual, subpath, f"src/{subpath}"))

    def _package(self, folder: str) -> dict[str, Any]:
        return self._document(posixpath.join(folder, "package.json"))

    def _compiler_options(self, path: str) -> Options:
        configs = (posixpath.join(folder, name) for folder in _folders(path) for name in _CONFIGS)
        return next((self._inherited(each) for each in configs if self._document(each)), {})

    def _inherited(self, config: str) -> Options:
        if config not in self._options:
            options = self._options[config] = {}
            document, folder = self._document(config), posixpath.dirname(config)
            for name in _targets(document.get("extends")):
                homes = (
                    [folder]
                    if name.startswith(".")
                    else [f"./{each}/node_modules" for each in _folders(config)]
                )
                places = (posixpath.normpath(posixpath.join(home, name)) for home in homes)
                bases = (place + ending for place in places for ending in ("", ".json", "/tsconfig.json"))
                options |= next((self._inherited(each) for each in bases if self._document(each)), {})
            if isinstance(own := document.get("compilerOptions"), dict):
                options |= {name: (value, folder) for name, value in own.items()}
        return self._options[config]

    def _document(self, path: str) -> dict[str, Any]:
        """JSON that may have comments and last commas. One that cannot be read says nothing."""
        if path not in self._documents:
            file = self._root / path
            try:
                text = file.read_text(encoding="utf-8-sig") if file.is_file() else "{}"
                found = json.loads(_LAST_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text)))
            except OSError, ValueError, RecursionError:
                found = None
            self._documents[path] = found if isinstance(found, dict) else {}
        return self._documents[path]


def _folders(path: str) -> Iterator[str]:
    while path not in ("", "/"):
        path = posixpath.dirname(path)
        yield path


def _mapped(module: str, patterns: object, folder: str) -> Iterator[str]:
    """Follows a table such as `{"@/*": ["src/*"]}`. The longest prefix comes first."""
    table = patterns if isinstance(patterns, dict) else {}
    for pattern in sorted(table, key=lambda each: -len(each.partition("*")[0])):
        if found := re.fullmatch("(.*)".join(map(re.escape, pattern.split("*", 1))), module):
            for target in _targets(table[pattern]):
                yield posixpath.join(folder, target.replace("*", "".join(found.groups())))


def _targets(value: object) -> list[str]:
    """The strings in a list of fallbacks, or in a table of conditions."""
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] if isinstance(value, str) else [target for each in inner for target in _targets(each)]
