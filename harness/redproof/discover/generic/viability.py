"""Whether a change still compiles. The compiler is asked only about the few that might not."""

import re
import warnings

import libcst as cst

from redproof.discover.generic.changes import Change
from redproof.discover.generic.layout import Layout


def compiles(layout: Layout, change: Change) -> bool:
    lineage = [place.node for place in layout.places[change.node].lineage()]
    if isinstance(change.node, cst.BaseUnaryOp) and _within(lineage, cst.MatchPattern):
        return False
    if not _is_doubtful(layout, change, lineage):
        return True
    start, end = layout.outer_span(lineage[-2])
    try:
        with warnings.catch_warnings(action="ignore"):
            code = layout.text(start, change.start) + change.text + layout.text(change.end, end)
            compile(code, "mutant", "exec", dont_inherit=True)
    except SyntaxError:
        return False
    return True


def _is_doubtful(layout: Layout, change: Change, lineage: list[cst.CSTNode]) -> bool:
    match lineage:
        case [cst.Break(), *_]:
            scope = next(n for n in lineage if isinstance(n, cst.FunctionDef | cst.ClassDef | cst.Module))
            return not isinstance(scope, cst.FunctionDef) or _within(lineage, cst.ExceptStarHandler)
        case [cst.Name(), cst.Arg(keyword=keyword), cst.Call(args=args), *_] if keyword is change.node:
            return any(arg.keyword and arg.keyword.value == change.text for arg in args)
        case [cst.Name("deepcopy"), parent, *_] if not isinstance(parent, cst.Call | cst.Attribute):
            return True
        case [_, cst.MatchMappingElement(), *_] | [_, _, cst.MatchMappingElement(), *_]:
            return True
        case [cst.BaseNumber(), cst.Attribute(), *_]:
            return True
    # What is removed may hold the only binding of a name that is declared `nonlocal`.
    binds = isinstance(change.node, cst.MatchCase) or b":=" in layout.stored[change.start : change.end]
    return binds and bool(re.search(r"\bnonlocal\b", layout.text(*layout.outer_span(lineage[-2]))))


def _within(lineage: list[cst.CSTNode], kind: type) -> bool:
    return any(isinstance(node, kind) for node in lineage)
