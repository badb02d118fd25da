"""Puts mutated code into functions that are already loaded, where that equals having imported it."""

import ast
import gc
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from types import AsyncGeneratorType, CodeType, CoroutineType, FunctionType, GeneratorType, ModuleType

from ..tracing.paths import Paths
from .messages import Change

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
    """Knows the functions that are alive at the moment when it is made."""

    def __init__(self, paths: Paths, pristine: str) -> None:
        self._pristine = pristine
        self._modules: dict[str, CodeType | None] = {}
        # By file: the functions, and the suspended calls, that use each piece of code.
        self._holders: dict[str, dict[CodeType, list[object]]] = {}
        names: dict[str, str | None] = {}
        gc.unfreeze()  # or what the project has frozen would go unseen
        for each in gc.get_objects():
            if type(each) in _CODE_ATTRIBUTES:
                code = getattr(each, _CODE_ATTRIBUTES[type(each)])
                if code.co_filename not in names:
                    names[code.co_filename] = paths.of_code(code.co_filename)
                if path := names[code.co_filename]:
                    self._holders.setdefault(path, {}).setdefault(code, []).append(each)
        modules = (each for each in list(sys.modules.values()) if issubclass(type(each), ModuleType))
        for file in (object.__getattribute__(module, "__dict__").get("__file__") for module in modules):
            if isinstance(file, str) and (path := paths.relative(os.path.abspath(file))):
                self._holders.setdefault(path, {})

    def swaps(self, changes: Sequence[Change]) -> Swaps | None:
        """None if they need an import. A file that is not loaded yet will be read from disk."""
        try:
            return [swap for change in changes if change[0] in self._holders for swap in self._swaps(*change)]
        except UnswappableError:
            return None

    def _swaps(self, path: str, line: int, text: str) -> Iterator[tuple[FunctionType, CodeType]]:
        holders = self._holders[path]
        if not line or not (module := self._module(path)):
            raise UnswappableError
        old = _outermost_function(module, line)
        if old not in holders:
            raise UnswappableError
        filename = getattr(holders[old][0], _CODE_ATTRIBUTES[type(holders[old][0])]).co_filename
        new = _outermost_function(_compiled(text, filename), line)
        if old.co_freevars and not new.co_freevars:  # as when the only `super()` is gone
            new = _outermost_function(_compiled(_with_class_cell(text, line), filename), line)
        for before, after in _pairs(old, new):
            for holder in holders.get(before, ()):
                if not isinstance(holder, FunctionType) or after is None:
                    raise UnswappableError
                yield holder, after

    def _module(self, path: str) -> CodeType | None:
        """None where something has rewritten the code, as pytest and runtime type checkers do."""
        if path not in self._modules:
            with open(os.path.join(self._pristine, path), "rb") as file:
                module = _compiled(file.read(), path)
            self._modules[path] = module if self._holders[path].keys() <= set(_within(module)) else None
        return self._modules[path]


def apply(swaps: Swaps) -> Swaps:
    """Returns the swaps that undo them."""
    undoing = [(function, function.__code__) for function, _ in swaps]
    for function, code in swaps:
        function.__code__ = code
    return undoing


def _within(code: CodeType) -> Iterator[CodeType]:
    for inner in _nested(code):
        yield inner
        yield from _within(inner)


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
    if new and old.co_name != new.co_name:
        raise UnswappableError
    yield old, new if new and old.co_freevars == new.co_freevars else None
    before, after = _nested(old), _nested(new) if new else []
    aligned = [each.co_name for each in before] == [each.co_name for each in after]
    for place, inner in enumerate(before):
        yield from _pairs(inner, after[place] if aligned else None)
