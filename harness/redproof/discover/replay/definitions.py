"""Python's names: an undone fix must bring back its bug, and not a missing name that any test trips on."""

import ast
import builtins
import copy
import symtable
import textwrap
import warnings
from collections.abc import Callable, Iterator

from redproof.discover.replay.hunks import ConflictError, Lines, plain_lines

_SCOPES = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_IMPORTS = ast.Import | ast.ImportFrom


def parsed(code: bytes | str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


def function_at(stored: bytes, line: int) -> str:
    scopes = (node for node in ast.walk(parsed(stored) or ast.Pass()) if isinstance(node, _SCOPES))
    return ".".join(
        scope.name
        for scope in scopes
        if min(node.lineno for node in (scope, *scope.decorator_list)) <= line <= _last_line(scope)
    )


def only_adds_imports(fixed: Lines, buggy: Lines) -> bool:
    """Also true where only comments and blank lines differ."""

    def imports(lines: Lines) -> set[str] | None:
        module = parsed(textwrap.dedent(b"".join(lines).decode(errors="replace")))
        if module is None or not all(isinstance(node, _IMPORTS) for node in module.body):
            return None
        return {ast.dump(_only(node, {name})) for node in module.body for name in _bound(node)}

    after, before = imports(fixed), imports(buggy)
    return after is not None and before is not None and before <= after


def with_needed_definitions(
    today: Lines, undone: Lines, original: Lines | None, is_imported: Callable[[str], bool]
) -> tuple[Lines, list[str]]:
    """Puts back the top-level names that the fix added and other code uses, and lists them.

    `original` is the whole file before the fix, if known. A name that it lacked too was the bug itself.
    """
    now, then = parsed(b"".join(today)), parsed(b"".join(undone))
    if now is None:
        return undone, []
    if then is None:
        if original and parsed(b"".join(original)) is None:
            return undone, []
        raise ConflictError("the old lines do not parse in today's code")
    excused = _undefined(today) | _undefined(original or [])
    lost = _bound(now) - _bound(then)
    kept = set(filter(is_imported, lost - excused))
    while True:
        lines = _restored(today, now, undone, then, kept, lost)
        missing = _undefined(lines) - excused
        if missing & lost <= kept:
            break
        kept |= missing & lost
    if missing and original is not None:
        raise ConflictError(f"the old code needs `{min(missing)}`, which is gone")
    return lines, sorted(kept)


def _restored(
    today: Lines, now: ast.Module, undone: Lines, then: ast.Module, kept: set[str], lost: set[str]
) -> Lines:
    """Each kept statement goes after the statement that it follows today."""
    ends = {key: _last_line(node) for node in reversed(then.body) for key in _keys(node)}
    inserts: dict[int, Lines] = {}
    place = previous_end = 0
    for node in now.body:
        names = _bound(node)
        if names & kept and names <= lost:
            inserts.setdefault(place, []).extend(today[previous_end or node.lineno - 1 : _last_line(node)])
        elif names & kept and isinstance(node, _IMPORTS):
            inserts.setdefault(place, []).extend(plain_lines(ast.unparse(_only(node, kept)).encode()))
        place = max([place, *(ends.get(key, 0) for key in _keys(node))])
        previous_end = _last_line(node)
    lines = list(undone)
    for place in sorted(inserts, reverse=True):
        lines[place:place] = inserts[place]
    return lines


def _keys(statement: ast.stmt) -> set[str]:
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return _bound(statement) or {"__doc__" if is_docstring else ast.dump(statement)}


def _bound(node: ast.AST) -> set[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Name(id=name, ctx=ast.Store()):
            return {name}
        case ast.alias(name=name, asname=alias):
            return {alias or name.partition(".")[0]}
        case ast.expr() if not isinstance(node, ast.Tuple | ast.List | ast.Starred):
            return set()
    return {name for child in ast.iter_child_nodes(node) for name in _bound(child)}


def _only(statement: ast.stmt, names: set[str]) -> ast.stmt:
    narrowed = copy.copy(statement)
    if isinstance(narrowed, _IMPORTS):
        narrowed.names = [alias for alias in narrowed.names if _bound(alias) & names]
    return narrowed


def _undefined(lines: Lines) -> set[str]:
    module = parsed(b"".join(lines))
    try:
        top = symtable.symtable(ast.unparse(module) if module else "", "module", "exec")
    except SyntaxError, RecursionError:
        return set()
    shared = [symbol for symbol in _symbols(top) if symbol.is_global()]
    defined = {symbol.get_name() for symbol in shared if symbol.is_assigned() or symbol.is_imported()}
    used = {symbol.get_name() for symbol in shared if symbol.is_referenced()}
    if module and "*" in _bound(module):
        return set()
    return {name for name in used - defined - set(dir(builtins)) if not name.startswith("__")}


def _symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from table.get_symbols()
    for child in table.get_children():
        yield from _symbols(child)


def _last_line(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno
