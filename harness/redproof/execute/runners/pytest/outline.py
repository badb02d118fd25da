"""The shape of a source file, in line ranges."""

import ast
from typing import Any

from redproof.model import Record

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_CLAUSES = ("body", "handlers", "cases", "orelse", "finalbody")


class Function(Record, frozen=True):
    name: str
    # The line of its `def` or first decorator, and those of its body.
    head: int
    first: int
    last: int
    # The lines that must be compiled to get its code; None for the whole file.
    unit: tuple[tuple[int, int], ...] | None


class Outline(Record, frozen=True):
    # Each without its block.
    statements: list[tuple[int, int]]
    functions: list[Function]
    # The lines of each `except` clause, and the first line of what it protects.
    handlers: list[tuple[int, int, int]]


def outline(module: ast.Module) -> Outline:
    statements: list[tuple[int, int]] = []
    functions: list[Function] = []
    handlers: list[tuple[int, int, int]] = []

    def visit(node: Any, unit: list[tuple[int, int]] | None, in_function: bool) -> None:
        """`unit` is the lines that must be compiled with this node; None stands for the whole file."""
        for child in (child for clause in _CLAUSES for child in getattr(node, clause, ())):
            header = _header(child)
            if not _only_declares(child):
                statements.append(header)
            if isinstance(child, ast.ExceptHandler):
                protected = next((each for each in node.body if not _only_declares(each)), node)
                handlers.append((child.lineno, child.end_lineno or 0, protected.lineno))
            if isinstance(child, _FUNCTIONS):
                last = child.end_lineno or 0
                own = unit if in_function or unit is None else [*unit, (header[0], last)]
                body = child.body[1:] if ast.get_docstring(child, clean=False) is not None else child.body
                if not all(map(_only_declares, body)) and _header(body[0])[0] > header[1]:
                    first = _header(body[0])[0]
                    functions.append(
                        Function(child.name, header[0], first, last, tuple(own) if own else None)
                    )
                visit(child, own, True)
            elif isinstance(child, ast.ClassDef):
                # Up to its body, as the bracket that closes its bases may stand on a line of its own.
                opening = header[0], max(header[1], _header(child.body[0])[0] - 1)
                own = unit if in_function or unit is None else [*unit, opening]
                visit(child, own, in_function)
            else:
                visit(child, unit if in_function else None, in_function)

    futures = [_header(node) for node in module.body if getattr(node, "module", None) == "__future__"]
    visit(module, futures, False)
    return Outline(_merged(statements), functions, handlers)


def _only_declares(node: Any) -> bool:
    """It has no code, so its line is never seen to run."""
    match node:
        case ast.Global() | ast.Nonlocal() | ast.AnnAssign(value=None) | ast.Expr(ast.Constant(str())):
            return True
    return False


def _header(node: Any) -> tuple[int, int]:
    if isinstance(node, ast.match_case):
        return node.pattern.lineno, (node.guard or node.pattern).end_lineno or 0
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    if not hasattr(node, "body") and not hasattr(node, "cases"):
        return first, node.end_lineno
    parts = [
        part
        for field, value in ast.iter_fields(node)
        if field not in _CLAUSES
        for item in (value if isinstance(value, list) else [value])
        if isinstance(item, ast.AST)
        for part in ast.walk(item)
    ]
    return first, max([node.lineno, *(getattr(part, "end_lineno", 0) for part in parts)])


def _merged(ranges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Statements that share a line cannot be told apart by line."""
    merged: list[tuple[int, int]] = []
    for first, last in sorted(ranges):
        if merged and first <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        else:
            merged.append((first, last))
    return merged
