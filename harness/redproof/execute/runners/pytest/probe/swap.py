"""Puts mutated code into functions that are already loaded, where that equals having imported it."""

import ast
import dis
import gc
import warnings
from collections.abc import Iterator
from types import AsyncGeneratorType, CodeType, CoroutineType, FunctionType, GeneratorType
from typing import Any

from .effects import Effects
from .places import Places

Swaps = list[tuple[FunctionType, CodeType]]
_CODE_ATTRIBUTES = {
    FunctionType: "__code__",
    GeneratorType: "gi_code",
    CoroutineType: "cr_code",
    AsyncGeneratorType: "ag_code",
}


class UnswappableError(Exception):
    """Only importing the mutated file gives the right behaviour."""


class Swapper:
    def __init__(self, places: Places, effects: Effects) -> None:
        self._places = places
        self._effects = effects
        self._faithful: dict[int, bool] = {}
        self._holders: dict[int, list[object]] = {}
        # A search that misses this shows that the project has frozen objects too.
        self._canary = [object()]

    def set_aside_all_so_far(self) -> None:
        """None of it is the project's, so no search for the project's functions need see it."""
        gc.freeze()
        self._canary = [object()]

    def forget_holders(self) -> None:
        self._holders.clear()

    def swaps(self, change: dict[str, Any]) -> Swaps:
        """`change` has source text that defines the mutated function, and a line of that function's body."""
        path, line = change["path"], change["line"]
        if "old" in change:  # nothing runs it, so all that is asked is whether the edit acts all the same
            old, new = (_outermost_function(_compiled(change[side], path), line) for side in ("old", "new"))
            list(_pairs(old, new))
            return []
        swaps: Swaps = []
        for module in self._effects.executed.get(path, ()):
            if not self._is_faithful(module, path) or module.co_filename in self._effects.cloned:
                raise UnswappableError
            old = _outermost_function(module, line)
            new = _outermost_function(_compiled(change["new"], module.co_filename), line)
            if old.co_freevars and not new.co_freevars:  # as when the only `super()` is gone
                new = _outermost_function(
                    _compiled(_with_class_cell(change["new"], line), module.co_filename), line
                )
            for before, after in _pairs(old, new):
                for holder in self._held_by(before):
                    if not isinstance(holder, FunctionType) or after is None:
                        raise UnswappableError
                    swaps.append((holder, after))
        return swaps

    def _is_faithful(self, module: CodeType, path: str) -> bool:
        """False where an import hook rewrote the code, as pytest and runtime type checkers do."""
        if id(module) not in self._faithful:
            with open(self._places.pristine + path, "rb") as file:
                self._faithful[id(module)] = module == _compiled(file.read(), path)
        return self._faithful[id(module)]

    def _held_by(self, code: CodeType) -> list[object]:
        """The functions, and the suspended or running calls, that use this code."""
        if id(code) not in self._holders:
            referrers = gc.get_referrers(code, self._canary[0])
            if not any(each is self._canary for each in referrers):
                raise UnswappableError
            self._holders[id(code)] = [
                holder
                for holder in referrers
                if type(holder) in _CODE_ATTRIBUTES
                and getattr(holder, _CODE_ATTRIBUTES[type(holder)]) is code
            ]
        return self._holders[id(code)]


def _with_class_cell(source: str, line: int) -> ast.Module:
    """A mention that is never run makes the method take the cell that its function object has."""
    tree = ast.parse(source)
    functions = (ast.FunctionDef, ast.AsyncFunctionDef)
    for node in ast.walk(tree):
        if isinstance(node, functions) and node.lineno < line <= (node.end_lineno or 0):
            node.body += ast.parse("if False: __class__").body
            break
    return tree


def _compiled(source: str | bytes | ast.Module, filename: str) -> CodeType:
    # A warning from the compiler may be an error to the tests, and only an import would raise it.
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        try:
            code = compile(source, filename, "exec", dont_inherit=True)
        except (SyntaxError, ValueError):
            raise UnswappableError from None
    if raised:
        raise UnswappableError
    return code


def _nested(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _outermost_function(code: CodeType, line: int) -> CodeType:
    """The last definition that starts before the line, at each level down to a function."""
    earlier = [inner for inner in _nested(code) if inner.co_firstlineno < line]
    named = [inner for inner in earlier if not inner.co_name.startswith(("<lambda", "__annotate"))]
    named = [inner for inner in named if not inner.co_name.endswith(("comp>", "expr>"))]
    if not named:
        raise UnswappableError
    inner = max(named, key=lambda each: each.co_firstlineno)
    is_function = inner.co_flags & 1 and not inner.co_name.startswith("<")  # CO_OPTIMIZED
    return inner if is_function else _outermost_function(inner, line)


def _pairs(old: CodeType, new: CodeType | None) -> Iterator[tuple[CodeType, CodeType | None]]:
    """Each code object with its replacement, or with None where it has no sure one."""
    if old == new:
        return
    if new and (old.co_name != new.co_name or _rescoped(old, new)):
        raise UnswappableError
    yield old, new if new and old.co_freevars == new.co_freevars else None
    before, after = _nested(old), _nested(new) if new else []
    aligned = [each.co_name for each in before] == [each.co_name for each in after]
    for place, inner in enumerate(before):
        yield from _pairs(inner, after[place] if aligned else None)


def _rescoped(old: CodeType, new: CodeType) -> bool:
    """Whether the edit acts without being run: a lost `yield`, or a name that turns local or global."""
    if (old.co_flags ^ new.co_flags) & 0x3A0:  # generator and coroutine flags
        return True
    changed = {*old.co_varnames, *old.co_cellvars} ^ {*new.co_varnames, *new.co_cellvars}
    return bool(changed) and bool(changed & (_outer_names(old) | _outer_names(new)))


def _outer_names(code: CodeType) -> set[str]:
    names = {each.argval for each in dis.get_instructions(code) if each.opname.endswith("_GLOBAL")}
    return names.union(code.co_freevars, *map(_outer_names, _nested(code)))
