"""mutmut's operator table, loaded without the rest of mutmut.

A plain import also brings mutmut's configuration and `libcst.matchers`, which together take longer than
libcst itself. The table needs only a few patterns, so its module is given a small `matchers` of its own.
"""

import builtins
import importlib.util
from collections.abc import Callable, Iterable
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import libcst as cst

from redproof.model.errors import UsageError
from redproof.project.settings import nearest

_ANYTHING = object()


class Operator(NamedTuple):
    node_type: type[cst.CSTNode]
    kind: str
    mutate: Callable[[Any], Iterable[cst.CSTNode]]


class _Pattern:
    def __init__(self, types: tuple[type, ...], fields: dict[str, object]) -> None:
        self.types = types
        self.fields = fields

    def __or__(self, other: "_Pattern") -> "_Pattern":
        if self.fields or other.fields:
            return NotImplemented
        return _Pattern(self.types + other.types, {})


def _matches(node: object, pattern: object) -> bool:
    if not isinstance(pattern, _Pattern):
        return node == pattern
    if type(node) not in pattern.types:
        return False
    for name, wanted in pattern.fields.items():
        if wanted is not _ANYTHING and not _matches(getattr(node, name), wanted):
            return False
    return True


class _Matchers:
    matches = staticmethod(_matches)
    DoNotCare = staticmethod(lambda: _ANYTHING)

    def __getattr__(self, name: str) -> Callable[..., _Pattern]:
        types = (getattr(cst, name),)

        @cache
        def pattern(*value: object, **fields: object) -> _Pattern:
            return _Pattern(types, {"value": value[0], **fields} if value else fields)

        setattr(self, name, pattern)
        return pattern


def _import(name: str, *args: Any) -> object:
    return SimpleNamespace(matchers=_Matchers()) if name == "libcst.matchers" else __import__(name, *args)


@cache
def operator_table() -> tuple[Operator, ...]:
    package = importlib.util.find_spec("mutmut")
    if package is None or package.origin is None:
        raise UsageError("generic mutants need mutmut: install it beside redproof")
    module = ModuleType("mutators")
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
    file = Path(package.origin).parent / "mutation" / "mutators.py"
    SourceFileLoader(module.__name__, str(file)).exec_module(module)
    return tuple(Operator(*row) for row in module.mutation_operators)


@cache
def operators_for(node_type: type[cst.CSTNode], disabled: tuple[str, ...]) -> tuple[Operator, ...]:
    # Two rows ask for every node, but change only keywords and operators.
    bases = node_type.__mro__
    swappable = cst.BaseCompOp in bases or cst.BaseSmallStatement in bases or hasattr(node_type, "operator")
    off = {row for name in disabled for row in _rows_named(name)}
    return tuple(
        row
        for row in operator_table()
        if row not in off and row.node_type in bases and (swappable or row.node_type is not cst.CSTNode)
    )


def _rows_named(name: str) -> list[Operator]:
    """`string` names `string.wrap` too."""
    rows = [row for row in operator_table() if f"{row.kind}.".startswith(f"{name}.")]
    if not rows:
        valid = nearest(name, [row.kind for row in operator_table()])
        raise UsageError(f"`disable_mutation_types` names `{name}`; the nearest valid type is `{valid}`")
    return rows
