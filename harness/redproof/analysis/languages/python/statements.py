"""Translates Python's statements into the shared syntax."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal

from redproof.analysis import syntax
from redproof.analysis.files import File
from redproof.analysis.languages.python.expressions import Expressions, dotted_end
from redproof.analysis.syntax import Block, Handler, Node, Statement

_ROUTINE = {"ImportError", "ModuleNotFoundError", "KeyboardInterrupt", "SystemExit", "GeneratorExit"}
_ROUTINE |= {"CancelledError", "StopIteration", "StopAsyncIteration"}
_EVERY_ERROR = {"Exception", "BaseException"}
_KINDS: dict[type, Literal["expression", "raise", "if", "with"]] = {
    ast.Expr: "expression",
    ast.Raise: "raise",
    ast.If: "if",
    ast.With: "with",
    ast.AsyncWith: "with",
}


Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Statements(Expressions, ABC):
    def __init__(self, file: File, *, outline: bool) -> None:
        super().__init__(file, outline=outline)
        self._handler: Handler | None = None
        # Inside `except*`, where `return` is not allowed.
        self._starred = False
        self._globals: set[str] = set()

    def block(
        self, body: Sequence[ast.stmt], owner: Statement | None, handlers: Sequence[Handler] = ()
    ) -> None:
        block = Block(owner, handlers=tuple(handlers))
        if owner:
            owner.blocks += (block,)
        for node in body:
            statement = Statement(*self.span(node), block, _KINDS.get(type(node), "other"))
            block.statements.append(statement)
            self.statement = None if self._starred else statement
            self._statement(node, statement)

    def _statement(self, node: ast.stmt, statement: Statement) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self.definition(node, statement)
            case ast.Try() | ast.TryStar():
                self._try(node, statement)
            case ast.With() | ast.AsyncWith():
                self._with(node, statement)
            case ast.Raise():
                statement.value = self.expression(node.exc) if node.exc else None
                self.expressions([node.cause])
                if self._handler and not statement.block.handlers:
                    self._handler.raises.append(statement)
            case ast.If() | ast.While():
                statement.value = self.expression(node.test)
                self.scope.conditions += (statement,) if statement.kind == "if" else ()
                self.block(node.body, statement)
                self.block(node.orelse, statement)
            case ast.For() | ast.AsyncFor():
                self.bind_pattern(node.target, self.other(node.iter, [node.iter]), None)
                self.block(node.body, statement)
                self.block(node.orelse, statement)
            case ast.Match():
                self.expressions([node.subject, *(case.guard for case in node.cases)])
                for case in node.cases:
                    self.block(case.body, statement)
            case _ if not self.outline:
                self._simple(node, statement)

    def _simple(self, node: ast.stmt, statement: Statement) -> None:
        match node:
            case ast.Expr():
                statement.value = self.expression(node.value)
                if isinstance(statement.value, syntax.Call):
                    self._note_change(statement.value, statement)
            case ast.Assign():
                value = self.expression(node.value)
                for target in node.targets:
                    self._assign(target, value, statement)
            case ast.AnnAssign():
                if node.value:
                    self._assign(node.target, self.expression(node.value), statement)
                if types := self.types(node.annotation):
                    self._assign(node.target, syntax.Typed(*self.span(node.annotation), types), statement)
            case ast.AugAssign():
                value = self.operation(node, node.target, node.op, node.value)
                if isinstance(node.target, ast.Name):
                    self._assign(node.target, value, statement)
            case ast.Return(value=ast.expr() as returned):
                self.scope.returns += (self.expression(returned),)
            case ast.Import() | ast.ImportFrom():
                self._import(node, statement)
            case ast.Global():
                self._globals.update(node.names)
            case _:
                self.other(node, list(ast.iter_child_nodes(node)))

    def _assign(self, target: ast.expr, value: Node, statement: Statement) -> None:
        if isinstance(target, ast.Name) and target.id in self._globals:
            *_, module = self.scope.outwards()
            module.bindings.setdefault(target.id, []).append((value, None))
        elif isinstance(target, ast.Attribute | ast.Subscript):
            member = self.expression(target)
            if not isinstance(member, syntax.Member) or not isinstance(member.owner, syntax.Name):
                return
            if any(each.kind == "self" and each.name == member.owner.name for each in self.scope.parameters):
                self.scope.scope.bindings.setdefault(member.name, []).append((value, None))
            elif isinstance(target, ast.Subscript):
                entry = syntax.Entry(*self.span(target), member.name, value)
                self._extend_table(member.owner, [entry], statement)
        else:
            self.bind_pattern(target, value, statement)

    def _note_change(self, call: syntax.Call, statement: Statement) -> None:
        """Binds a local list or dict again, to what a method has made of it."""
        local = call.callee.owner if isinstance(call.callee, syntax.Member) else None
        if not isinstance(local, syntax.Name) or local.name not in self.scope.bindings:
            return
        where = (self.scope, call.start, call.end)
        spread = [syntax.Spread(each.scope, each.start, each.end, each) for each in (local, *call.arguments)]
        match call.name, call.arguments:
            case "append" | "extend", [item]:
                items = (spread[0], item if call.name == "append" else spread[1])
                self.bind(local.name, syntax.Items(*where, items), statement)
            case "update", _ if any(
                isinstance(node, syntax.Table | syntax.Parameter)
                for node, _ in self.scope.bindings[local.name]
            ):
                self._extend_table(local, [*spread[1:], *call.keywords.entries], statement)
            case "setdefault", [syntax.Text(literal=str(key)), value]:
                entries = (syntax.Entry(*where, key, value), spread[0])
                self.bind(local.name, syntax.Table(*where, entries, "implied"), statement)

    def _extend_table(
        self, local: syntax.Name, entries: Sequence[syntax.Entry | syntax.Spread], statement: Statement
    ) -> None:
        if local.name in self.scope.bindings:
            where = (self.scope, local.start, local.end)
            self.bind(
                local.name,
                syntax.Table(*where, (syntax.Spread(*where, local), *entries), "implied"),
                statement,
            )

    def _import(self, node: ast.Import | ast.ImportFrom, statement: Statement) -> None:
        for alias in node.names:
            if isinstance(node, ast.ImportFrom):
                name = alias.asname or alias.name
                imported = syntax.Import(
                    *self.span(alias), "." * node.level + (node.module or ""), alias.name
                )
            else:
                name = alias.asname or alias.name.partition(".")[0]
                imported = syntax.Import(*self.span(alias), alias.name if alias.asname else name, None)
            self.file.imports.append((name, imported))
            self.bind(name, imported, statement)

    def _try(self, node: ast.Try | ast.TryStar, statement: Statement) -> None:
        starred = self._starred or isinstance(node, ast.TryStar)
        caught = [
            each.type.elts if isinstance(each.type, ast.Tuple) else [each.type] for each in node.handlers
        ]
        handlers = [self._new_handler(*each, starred) for each in zip(node.handlers, caught, strict=True)]
        self.block(node.body, statement, handlers)
        outer = self._handler, self._starred
        for clause, handler in zip(node.handlers, handlers, strict=True):
            self._handler, self._starred = handler, starred
            self.block(clause.body, statement)
        self._handler, self._starred = outer
        self.block(node.orelse, statement)
        self.block(node.finalbody, statement)

    def _with(self, node: ast.With | ast.AsyncWith, statement: Statement) -> None:
        handlers = []
        values = self.expressions(item.context_expr for item in node.items)
        statement.value = syntax.Items(self.scope, values[0].start, values[-1].end, values)
        for item, value in zip(node.items, values, strict=True):
            manager = item.context_expr
            if item.optional_vars:
                self.bind_pattern(item.optional_vars, value, None)
            if isinstance(manager, ast.Call) and dotted_end(manager.func) == "suppress":
                handlers.append(self._new_handler(manager, manager.args, self._starred))
        self.block(node.body, statement, handlers)

    def _new_handler(self, node: ast.AST, caught: Sequence[ast.expr | None], starred: bool) -> Handler:
        names = tuple(dotted_end(each) for each in caught if each)
        routine = starred or (bool(names) and _ROUTINE.issuperset(names))
        handler = Handler(*self.span(node), names if _EVERY_ERROR.isdisjoint(names) else (), routine=routine)
        self.file.handlers.append(handler)
        return handler

    @abstractmethod
    def definition(self, node: Definition, statement: Statement) -> None: ...
