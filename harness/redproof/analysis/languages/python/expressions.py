"""Translates Python's expressions into the shared syntax."""

import ast
import re
from collections.abc import Iterable, Sequence
from typing import Literal

from redproof.analysis import syntax
from redproof.analysis.files import File
from redproof.analysis.languages.python import idioms, strings
from redproof.analysis.syntax import Node, Scope, Statement
from redproof.analysis.walking import last_name

_TYPE_WRAPPERS = {"Optional", "Union", "Annotated", "Final", "ClassVar", "type", "Type", "Awaitable"}
_NO_TYPE = {"Any", "object", "None", "Protocol", "ABC", "Generic", *_TYPE_WRAPPERS}
_AWAIT = re.compile(rb"await[ \t]*")


def dotted_end(node: ast.expr) -> str:
    """`c` for `a.b.c` and for `a.b.c()`."""
    node = node.func if isinstance(node, ast.Call) else node
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


class Expressions:
    def __init__(self, file: File, *, outline: bool) -> None:
        self.file = file
        self.outline = outline
        self.scope = Scope.module(file)
        self.statement: Statement | None = None
        self._line_starts = file.line_starts

    def span(self, node: ast.AST) -> tuple[Scope, int, int]:
        starts = self._line_starts
        start = starts[node.lineno - 1] + node.col_offset  # type: ignore[attr-defined]
        return self.scope, start, starts[node.end_lineno - 1] + node.end_col_offset  # type: ignore[attr-defined]

    def bind(self, name: str, value: Node, statement: Statement | None) -> None:
        self.scope.bindings.setdefault(name, []).append((value, statement))

    def bind_pattern(self, target: ast.expr, value: Node, statement: Statement | None) -> None:
        if isinstance(target, ast.Name):
            self.bind(target.id, value, statement)
        elif isinstance(target, ast.Tuple | ast.List):
            items = value.items if isinstance(value, syntax.Items) else ()
            for index, each in enumerate(target.elts):
                item = items[index] if len(items) == len(target.elts) else syntax.Other(*self.span(each))
                self.bind_pattern(each, item, statement)

    def expressions(self, nodes: Iterable[ast.AST | None]) -> tuple[Node, ...]:
        return tuple([self.expression(node) for node in nodes if isinstance(node, ast.expr)])

    def other(self, node: ast.AST, children: Iterable[ast.AST | None]) -> Node:
        return syntax.Other(*self.span(node), () if self.outline else self.expressions(children))

    def expression(self, node: ast.expr) -> Node:
        where = self.span(node)
        if self.outline:
            return syntax.Other(*where)
        match node:
            case ast.Name():
                return syntax.Name(*where, node.id)
            case ast.Attribute():
                return syntax.Member(*where, self.expression(node.value), node.attr)
            case ast.Constant(value=str(value)):
                return strings.plain(syntax.Other(*where), value)
            case ast.Constant():
                if node.lineno != node.end_lineno:
                    self.file.note_string(*where[1:])
                return syntax.Constant(*where, node.value)
            case ast.Call():
                return self._call(node)
            case ast.JoinedStr() | ast.TemplateStr():
                fields = (
                    each.value
                    for each in node.values
                    if isinstance(each, ast.FormattedValue | ast.Interpolation)
                )
                return strings.scanned(syntax.Other(*where), map(self.expression, fields))
            case ast.BinOp():
                return self.operation(node, node.left, node.op, node.right)
            case ast.Await():
                return self._awaited(node)
            case ast.Dict():
                pairs = zip(node.keys, node.values, strict=True)
                return syntax.Table(*where, tuple(self._entry(key, value) for key, value in pairs))
            case ast.List() | ast.Tuple():
                return syntax.Items(*where, self.expressions(node.elts))
            case ast.Starred():
                return syntax.Spread(*where, self.expression(node.value))
            case ast.Subscript(slice=ast.Constant(value=str(key))) if (
                dotted_end(node.value) not in _TYPE_WRAPPERS
            ):
                return syntax.Member(*where, self.expression(node.value), key)
            case ast.Subscript() if dotted_end(node.value) in _TYPE_WRAPPERS:
                return syntax.Typed(*where, self.types(node))
            case ast.BoolOp(op=ast.Or()):
                return syntax.Choice(*where, self.expressions(node.values), fallback=True)
            case ast.IfExp():
                self.expression(node.test)
                return syntax.Choice(*where, self.expressions([node.body, node.orelse]))
            case ast.NamedExpr():
                assigned = self.expression(node.value)
                self.scope.function.bindings.setdefault(node.target.id, []).append((assigned, None))
                return syntax.Choice(*where, (assigned,))
            case ast.Lambda():
                return self._lambda(node)
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp():
                return self._comprehension(node, [node.elt], node.generators)
            case ast.DictComp():
                return syntax.Other(
                    *where, (self._comprehension(node, [node.key, node.value], node.generators),)
                )
        return self.other(node, ast.iter_child_nodes(node))

    def operation(self, node: ast.AST, left: ast.expr, operator: ast.operator, right: ast.expr) -> Node:
        whole = syntax.Other(*self.span(node), self.expressions([left, right]))
        return idioms.operation(whole, operator)

    def types(self, annotation: ast.expr | None) -> tuple[Node, ...]:
        match annotation:
            case ast.Name() | ast.Attribute() if dotted_end(annotation) not in _NO_TYPE:
                return (self.expression(annotation),)
            case ast.BinOp():
                return self.types(annotation.left) + self.types(annotation.right)
            case ast.Subscript() if dotted_end(annotation.value) in _TYPE_WRAPPERS:
                inner = (
                    annotation.slice.elts if isinstance(annotation.slice, ast.Tuple) else [annotation.slice]
                )
                named = inner[:1] if dotted_end(annotation.value) == "Annotated" else inner
                return tuple(each for node in named for each in self.types(node))
            case ast.Subscript():
                return self.types(annotation.value)
            case ast.Constant(value=str(text)):
                names = (_dotted(self.span(annotation), name) for name in re.findall(r"[\w.]+", text))
                return tuple(name for name in names if last_name(name) not in _NO_TYPE)
        return ()

    def add_parameters(self, function: Scope, arguments: ast.arguments, *, has_self: bool) -> None:
        def add(
            node: ast.arg,
            kind: Literal["plain", "self", "rest", "keywords"],
            position: int | None,
            default: ast.expr | None = None,
        ) -> None:
            types = self.types(node.annotation) if kind == "plain" else ()
            parameter = syntax.Parameter(function, *self.span(node)[1:], types, node.arg, kind, position)
            parameter.default = self.expression(default) if default else None
            function.parameters += (parameter,)
            function.bindings[node.arg] = [(parameter, None)]

        positional = arguments.posonlyargs + arguments.args
        defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
        for position, (node, default) in enumerate(zip(positional, defaults, strict=True), -has_self):
            add(node, "self" if position < 0 else "plain", position, default)
        if arguments.vararg:
            add(arguments.vararg, "rest", max(len(positional) - has_self, 0))
        for node, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
            add(node, "plain", None, default)
        if arguments.kwarg:
            add(arguments.kwarg, "keywords", None)

    def _entry(self, key: ast.expr | None, value: ast.expr) -> syntax.Entry | syntax.Spread:
        if key is None:
            return syntax.Spread(*self.span(value), self.expression(value))
        name = self.expression(key)
        text = name.literal if isinstance(name, syntax.Text) else None
        return syntax.Entry(self.scope, name.start, self.span(value)[2], text, self.expression(value))

    def _call(self, node: ast.Call) -> Node:
        where = self.span(node)
        callee, arguments = self.expression(node.func), self.expressions(node.args)
        entries = tuple(
            syntax.Entry(*self.span(each), each.arg, self.expression(each.value))
            if each.arg
            else syntax.Spread(*self.span(each), self.expression(each.value))
            for each in node.keywords
        )
        call = syntax.Call(
            *where, callee, arguments, syntax.Table(*where, entries, "keywords"), self.statement
        )
        for each in filter(None, (call, idioms.implied_call(call))):
            self.file.calls.setdefault(each.name, []).append(each)
            self.scope.calls.append(each)
        return idioms.call(call)

    def _awaited(self, node: ast.Await) -> Node:
        value = inner = self.expression(node.value)
        scope, start, _ = self.span(node)
        keyword = _AWAIT.match(self.file.code, start)
        while keyword and isinstance(inner, syntax.Call):
            inner.awaited = Node(scope, *keyword.span())
            inner = inner.callee
        # The keyword stays inside the span, so that the whole can be moved or replaced.
        return syntax.Choice(*self.span(node), (value,))

    def _lambda(self, node: ast.Lambda) -> Scope:
        function = Scope(*self.span(node), self.file, "lambda")
        self.add_parameters(function, node.args, has_self=False)
        outer = self.scope, self.statement
        self.scope, self.statement = function, None
        function.returns = (self.expression(node.body),)
        self.scope, self.statement = outer
        return function

    def _comprehension(
        self, node: ast.expr, results: Sequence[ast.expr], loops: Sequence[ast.comprehension]
    ) -> Node:
        first, *further = loops
        items = self.expression(first.iter)
        outer, self.scope = self.scope, Scope(*self.span(node), self.file, "loop")
        body = self.scope
        self.bind_pattern(first.target, syntax.Parameter(*self.span(first.target), (), "", "plain", 0), None)
        for loop in further:
            self.bind_pattern(loop.target, self.other(loop.iter, [loop.iter]), None)
        self.expressions(test for loop in loops for test in loop.ifs)
        body.returns = self.expressions(results)
        self.scope = outer
        return syntax.Mapped(*self.span(node), items, body)


def _dotted(where: tuple[Scope, int, int], dotted: str) -> Node:
    first, *rest = dotted.split(".")
    node: Node = syntax.Name(*where, first)
    for name in rest:
        node = syntax.Member(*where, node, name)
    return node
