"""Parses Python files, and finds the file that an import names."""

import ast
import builtins
import posixpath
import re
import sys
import warnings
from collections import defaultdict

from redproof.analysis.files import File
from redproof.analysis.language import UnreadableError
from redproof.analysis.languages.python.definitions import Definitions
from redproof.analysis.syntax import Scope

_MAY_BE_NEWER = re.compile(r"\blazy\s+(import|from)\b|[\[({]\s*\*")


class PythonReader:
    def __init__(self, paths: tuple[str, ...], libraries: frozenset[str]) -> None:
        self._libraries = libraries
        self._by_stem = {path.removesuffix(".py").removesuffix("/__init__"): path for path in paths}
        # Any folder but a package may be on the import path.
        self._by_module: dict[str, list[str]] = defaultdict(list)
        packages = {posixpath.dirname(path) for path in paths if posixpath.basename(path) == "__init__.py"}
        for stem, path in self._by_stem.items():
            steps = stem.split("/")
            for depth in range(len(steps)):
                if depth < 2 or "/".join(steps[:depth]) not in packages:
                    self._by_module[".".join(steps[depth:])].append(path)

    def read(self, file: File, *, outline: bool) -> Scope:
        with warnings.catch_warnings(action="ignore"):
            try:
                text, tree = parsed(file.code.decode("utf-8-sig"))
            except (SyntaxError, ValueError) as error:
                version = ".".join(map(str, sys.version_info[:2]))
                reason = str(error).replace("<unknown>, ", "")
                raise UnreadableError(f"it does not parse as Python {version}: {reason}") from error
            return Definitions(file, outline=outline).module(text, tree)

    def locate(self, module: str, importer: str) -> str | None:
        name = module.lstrip(".")
        if dots := len(module) - len(name):
            steps = [*importer.split("/")[:-dots], *name.split(".")]
            return self._by_stem.get("/".join(filter(None, steps)) or "__init__")
        if self.is_standard(module) or module.partition(".")[0] in self._libraries:
            return None
        paths = self._by_module.get(module, ())
        return max(
            paths, key=lambda path: (len(posixpath.commonpath([path, importer])), -len(path)), default=None
        )

    def submodule(self, module: str, name: str) -> str:
        return module + name if module.endswith(".") else f"{module}.{name}"

    def is_standard(self, module: str) -> bool:
        return module.partition(".")[0] in sys.stdlib_module_names

    def is_builtin(self, name: str) -> bool:
        return hasattr(builtins, name)


def parsed(text: str) -> tuple[str, ast.Module]:
    """Also gives the text that was parsed."""
    try:
        return text, ast.parse(text)
    except SyntaxError as error:
        if "nested" in error.msg or not _MAY_BE_NEWER.search(text):
            raise
        from redproof.analysis.languages.python.newer_syntax import in_older_syntax

        older = in_older_syntax(text.encode())
        if older is None:
            raise
        return older.decode(), ast.parse(older.decode())
