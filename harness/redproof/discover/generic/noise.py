"""Code that no test should pin: what is there for type checkers, docstrings, metadata and log wording."""

import re
from collections.abc import Iterator

import libcst as cst

from redproof.discover.generic.layout import Layout

_LEVELS = {"trace", "debug", "info", "success", "warn", "warning", "error", "exception", "critical", "fatal"}
_LOGGER = re.compile(r"(?i:logger|logging|(^|_)log($|_))|[a-z]Log$")
_TYPES_ONLY = frozenset({cst.Annotation, cst.TypeAlias, cst.TypeParameters})
_TYPE_VARIABLES = ("TypeVar", "TypeVarTuple", "ParamSpec")
_METADATA = ("__all__", "__version__")
_SUSPECTS = _TYPES_ONLY | {
    cst.Expr,
    cst.If,
    cst.Assign,
    cst.AnnAssign,
    cst.AugAssign,
    cst.Call,
    cst.FunctionDef,
}


class Noise:
    def __init__(self, layout: Layout) -> None:
        # Left alone, with everything inside.
        self.trees: set[cst.CSTNode] = set()
        # Neither replaced nor dropped, though the values inside are mutated.
        self.wording: set[cst.CSTNode] = set()
        nodes = [node for node in layout.places if type(node) in _SUSPECTS]
        self._loggers = {name for node in nodes for name in _logger_names(node)}
        for node in nodes:
            self.trees.update(_without_behaviour(node))
            if isinstance(node, cst.Call) and (message := self._message(node)):
                self.wording.update([message, message.value, *_literals(message.value)])

    def _message(self, call: cst.Call) -> cst.Arg | None:
        method = call.func
        if not isinstance(method, cst.Attribute) or method.attr.value not in {*_LEVELS, "log"}:
            return None
        if not self._is_logger(method.value):
            return None
        positional = [arg for arg in call.args if not arg.keyword][method.attr.value == "log" :]
        named = [arg for arg in call.args if arg.keyword and arg.keyword.value in ("msg", "event")]
        return next((arg for arg in named + positional[:1] if not arg.star), None)

    def _is_logger(self, node: cst.BaseExpression) -> bool:
        if isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute):
            return self._is_logger(node.func) or self._is_logger(node.func.value)
        name = _last_name(node)
        return name in self._loggers or bool(_LOGGER.search(name))


def _logger_names(node: cst.CSTNode) -> list[str]:
    if not isinstance(node, cst.Assign | cst.AnnAssign) or not isinstance(node.value, cst.Call):
        return []
    if _last_name(node.value) not in ("getLogger", "get_logger"):
        return []
    targets = [each.target for each in node.targets] if isinstance(node, cst.Assign) else [node.target]
    return [name for target in targets if (name := _last_name(target))]


def _literals(message: cst.BaseExpression) -> Iterator[cst.BaseExpression]:
    match message:
        case cst.SimpleString():
            yield message
        case (
            cst.ConcatenatedString(left=first, right=second)
            | cst.BinaryOperation(left=first, operator=cst.Add(), right=second)
            | cst.BooleanOperation(left=first, right=second)
            | cst.IfExp(body=first, orelse=second)
        ):
            yield from _literals(first)
            yield from _literals(second)
        case (
            cst.BinaryOperation(left=template, operator=cst.Modulo())
            | cst.Call(func=cst.Attribute(value=template, attr=cst.Name("format")))
        ):
            yield from _literals(template)


def _without_behaviour(node: cst.CSTNode) -> list[cst.CSTNode]:
    if type(node) in _TYPES_ONLY:
        return [node]
    match node:
        case cst.Expr(value=cst.SimpleString() | cst.ConcatenatedString()):
            return [node]
        case cst.AnnAssign(annotation=annotation) if _last_name(annotation.annotation) == "TypeAlias":
            return [node]
        case cst.Assign(targets=[cst.AssignTarget(target=flag)]) if _is_type_checking(flag):
            return [node]
        case cst.Assign(value=cst.Call() as call) if _last_name(call) in _TYPE_VARIABLES:
            return [node]
        case (
            cst.Assign(targets=[cst.AssignTarget(target=cst.Name(name)), *_])
            | cst.AnnAssign(target=cst.Name(name))
            | cst.AugAssign(target=cst.Name(name))
        ) if name in _METADATA:
            return [node]
        case cst.FunctionDef() if any(_last_name(each.decorator) == "overload" for each in node.decorators):
            return [node]
        case cst.If(test=test) if _is_type_checking(test):
            return [test, node.body]
        case cst.If(test=cst.UnaryOperation(cst.Not(), flag)) if _last_name(flag) == "TYPE_CHECKING":
            return [node.test, node.orelse] if node.orelse else [node.test]
    return []


def _is_type_checking(test: cst.BaseExpression) -> bool:
    if isinstance(test, cst.BooleanOperation) and isinstance(test.operator, cst.And):
        return _is_type_checking(test.left) or _is_type_checking(test.right)
    return _last_name(test) == "TYPE_CHECKING"


def _last_name(node: cst.BaseExpression) -> str:
    match node:
        case cst.Name(value=name) | cst.Attribute(attr=cst.Name(value=name)):
            return name
        case cst.Call(func=function):
            return _last_name(function)
    return ""
