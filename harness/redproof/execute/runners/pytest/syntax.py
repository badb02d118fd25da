"""Compares two versions of a function, to see if an edit acts without being run, or only on an error."""

import ast
import dis
import threading
import warnings
from collections.abc import Iterator
from functools import lru_cache
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR
from types import CodeType

from redproof.analysis.languages.python.reader import parsed

_KIND_OF_FUNCTION = CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR
_silencing = threading.Lock()


def tree_of(text: str) -> ast.Module:
    with _silencing, warnings.catch_warnings(action="ignore"):
        return parsed(text.removeprefix("\ufeff"))[1]


def acts_unrun(old: str, new: str) -> bool:
    """As a lost `yield` does, or a name that turns local. So does text that cannot be compiled."""
    before, after = _compiled(old), _compiled(new)
    return not (before and after) or any(_is_rescoped(*pair) for pair in _pairs(before, after))


def newly_handled(old: str, new: str) -> tuple[int, int] | None:
    """The lines of `old` that `new` puts in a `try`, if that is all that it does."""
    try:
        before, after = ast.parse(old), ast.parse(new)
    except SyntaxError, ValueError, RecursionError:
        return None
    wanted = ast.dump(before)
    for block in [
        each for node in ast.walk(after) for _, each in ast.iter_fields(node) if isinstance(each, list)
    ]:
        for place, statement in enumerate(list(block)):
            if isinstance(statement, ast.Try) and not (statement.orelse or statement.finalbody):
                block[place : place + 1] = statement.body
                if ast.dump(after) == wanted:
                    pairs = zip(ast.walk(before), ast.walk(after), strict=True)
                    held = [
                        one for one, other in pairs if isinstance(one, ast.stmt) and other in statement.body
                    ]
                    return held[0].lineno, held[-1].end_lineno or 0
                block[place : place + len(statement.body)] = [statement]
    return None


@lru_cache(maxsize=4)
def _compiled(text: str) -> CodeType | None:
    """None too where the compiler warns, which may be an error to the tests."""
    with _silencing, warnings.catch_warnings(action="error"):
        try:
            try:
                return compile(text, "unit", "exec", dont_inherit=True)
            except SyntaxError:  # it may be written for a newer Python
                return compile(parsed(text)[1], "unit", "exec", dont_inherit=True)
        except SyntaxError, ValueError, RecursionError:
            return None


def _nested(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _pairs(old: CodeType, new: CodeType) -> Iterator[tuple[CodeType, CodeType]]:
    yield old, new
    later = _nested(new)
    for inner in _nested(old):
        if match := next((each for each in later if each.co_name == inner.co_name), None):
            later.remove(match)
            yield from _pairs(inner, match)


def _is_rescoped(old: CodeType, new: CodeType) -> bool:
    if (old.co_flags ^ new.co_flags) & _KIND_OF_FUNCTION:
        return True
    changed = {*old.co_varnames, *old.co_cellvars} ^ {*new.co_varnames, *new.co_cellvars}
    return bool(changed) and bool(changed & (_outer_names(old) | _outer_names(new)))


def _outer_names(code: CodeType) -> set[str]:
    names = {each.argval for each in dis.get_instructions(code) if each.opname.endswith("_GLOBAL")}
    return names.union(code.co_freevars, *map(_outer_names, _nested(code)))
