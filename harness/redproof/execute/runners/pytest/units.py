"""A Python file as the pieces that change on their own: functions, methods, and each other statement."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from redproof.execute.cache.fingerprints import digest
from redproof.execute.runners.pytest.syntax import tree_of
from redproof.model import Record
from redproof.project.sources import decode

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# Applying these to a test or a fixture does nothing else.
_QUIET_DECORATOR = re.compile(rb"@\s*(pytest\w*\.|(unittest\.)?mock\.|patch\b|fixture\b|unittest\.)")


class Unit(Record, frozen=True, kw_only=True):
    key: str
    first: int
    last: int
    text: bytes
    # The first line of a function's body. Other statements have none, as all of them runs at import.
    body: int | None = None
    # What can make a difference without a call: all but a function's body.
    head: str
    # The names that it gives a meaning. None where it may do anything.
    binds: frozenset[str] | None
    is_import: bool = False
    # It only defines or imports a name, so that it matters only to the code that uses the name.
    is_quiet: bool = False


class Units:
    def __init__(self, path: str, stored: bytes) -> None:
        self._path = path
        self._lines = stored.splitlines(keepends=True)
        self._seen: Counter[str] = Counter()
        try:
            self.all = list(self._units(tree_of(decode(path, stored).text).body, ()))
        except SyntaxError, ValueError, RecursionError:
            self.all = [self._statement("", 1, len(self._lines), None)]
        self._by_line = {line: unit for unit in self.all for line in range(unit.first, unit.last + 1)}
        self._by_body_line = {
            line: unit.key for line, unit in self._by_line.items() if unit.body and line >= unit.body
        }

    def at(self, line: int) -> Unit | None:
        return self._by_line.get(line)

    def called(self, lines: Iterable[int]) -> set[str]:
        """The keys of the functions whose bodies hold these lines."""
        return set(filter(None, map(self._by_body_line.get, lines)))

    def _units(self, statements: Sequence[ast.stmt], classes: tuple[str, ...]) -> Iterator[Unit]:
        for node in statements:
            first, last = _first_line(node), node.end_lineno or node.lineno
            name = ".".join((*classes, getattr(node, "name", "")))
            if isinstance(node, _FUNCTIONS):
                yield self._function(node, name, classes)
            elif isinstance(node, ast.ClassDef) and _first_line(node.body[0]) > node.lineno:
                header_end = _first_line(node.body[0]) - 1
                binds = None if node.decorator_list else {node.name, *classes}
                yield self._statement(name, first, header_end, binds, is_quiet=not node.decorator_list)
                yield from self._units(node.body, (*classes, node.name))
            else:
                bound = _bound_by(node)
                is_import = isinstance(node, ast.Import | ast.ImportFrom)
                binds = {*bound, *classes} if bound else bound
                quiet = is_import or bound == set()
                yield self._statement(name, first, last, binds, is_import=is_import, is_quiet=quiet)

    def _function(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef, name: str, classes: tuple[str, ...]
    ) -> Unit:
        first, last = _first_line(node), node.end_lineno or node.lineno
        has_docstring = ast.get_docstring(node, clean=False) is not None
        code = node.body[1:] if has_docstring else node.body
        body = _first_line(code[0]) if code else last
        text = self._text(first, last)
        decorators = (self._lines[each.lineno - 1].lstrip() for each in node.decorator_list)
        return Unit(
            key=self._key(name),
            first=first,
            last=last,
            text=text,
            body=body,
            head=digest(self._text(first, max(node.lineno, body - 1)) if code else text, b"yield" in text),
            binds=frozenset({node.name, *classes} if node.name.startswith("__") else {node.name}),
            is_quiet=all(map(_QUIET_DECORATOR.match, decorators)),
        )

    def _statement(self, scope: str, first: int, last: int, binds: set[str] | None, **kind: bool) -> Unit:
        text = self._text(first, last)
        return Unit(
            key=self._key(f"{scope}@{digest(text)}"),
            first=first,
            last=last,
            text=text,
            head=digest(text),
            binds=None if binds is None else frozenset(binds),
            is_import=kind.get("is_import", False),
            is_quiet=kind.get("is_quiet", False),
        )

    def _key(self, name: str) -> str:
        self._seen[name] += 1
        return f"{self._path}::{name}#{self._seen[name]}"

    def _text(self, first: int, last: int) -> bytes:
        return b"".join(self._lines[first - 1 : last]).strip()


def names_a_test(key: str) -> bool:
    return key.partition("::")[2].rpartition(".")[2].startswith("test")


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _bound_by(node: ast.stmt) -> set[str] | None:
    match node:
        case ast.Import(names=names) | ast.ImportFrom(names=names) if names[0].name != "*":
            return {(alias.asname or alias.name).partition(".")[0] for alias in names}
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return {name}
        case ast.Expr(value=ast.Constant(value=str(text))) if ">>>" not in text:
            return set()
    return None
