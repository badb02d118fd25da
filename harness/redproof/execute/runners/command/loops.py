"""Tells from a dump of a busy process's stacks whether it may be going round for ever."""

import ast
import re
from pathlib import Path

_FRAME = re.compile(r'^  File "(.+)", line (\d+) in ', re.MULTILINE)
_ENDLESS_ITERATORS = {"count", "cycle", "repeat", "iter"}


def may_be_endless(dump: str, root: Path) -> bool:
    """Recursion, a regular expression and a loop over a collection all end, if slowly."""
    frames = [(Path(file), int(line)) for file, line in _FRAME.findall(dump)]
    return any(_is_in_an_open_loop(file, line) for file, line in frames if file.is_relative_to(root))


def _is_in_an_open_loop(file: Path, line: int) -> bool:
    try:
        tree = ast.parse(file.read_bytes())
    except OSError, SyntaxError, ValueError:
        return False
    loops = (node for node in ast.walk(tree) if isinstance(node, ast.While | ast.For))
    return any(
        isinstance(loop, ast.While) or _is_endless(loop.iter)
        for loop in loops
        if loop.lineno <= line <= (loop.end_lineno or 0)
    )


def _is_endless(iterable: ast.expr) -> bool:
    match iterable:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name in _ENDLESS_ITERATORS
    return False
