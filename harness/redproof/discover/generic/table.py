"""mutmut's operator table."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

import libcst as cst
from mutmut.mutation.mutators import mutation_operators

from redproof.model.errors import UsageError
from redproof.project.settings import nearest


class Operator(NamedTuple):
    node_type: type[cst.CSTNode]
    kind: str
    mutate: Callable[[Any], Iterable[cst.CSTNode]]


@cache
def operator_table() -> tuple[Operator, ...]:
    return tuple(Operator(*row) for row in mutation_operators)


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
