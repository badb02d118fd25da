"""Translates a module and its functions, classes and types."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from ast_grep_py import SgNode

from redproof.analysis import syntax
from redproof.analysis.languages.typescript.cursor import Fate, field, has_token, parts
from redproof.analysis.languages.typescript.nodes import Function, Statement
from redproof.analysis.languages.typescript.statements import Statements
from redproof.analysis.syntax import Block, Handler, Scope

_RESULT = re.compile(r":\s*(?:Promise<\s*(.*?)\s*>|(.*))", re.DOTALL)
_METHODS = ("method_definition", "abstract_method_signature")


class Definitions(Statements):
    def module(self, tree: SgNode) -> Scope:
        self.block(tree, None)
        self.close_exports()
        return self.top

    def definition(self, node: SgNode) -> Scope | None:
        written = node.field("name")
        name = self.text(written) if written else ""
        defined = None
        match node.kind():
            case "function_declaration" | "generator_function_declaration":
                defined = self.function(node, name)
            case "class_declaration" | "abstract_class_declaration":
                defined = self.class_(node, name)
            case "interface_declaration":
                defined = self.interface(node, field(node, "body"), name)
            case "type_alias_declaration":
                for each in self.typed(node.field("value")):
                    self.bind(name, each, None)
            case "enum_declaration":
                members = (each for each in parts(node.field("body")) if each.kind() == "enum_assignment")
                entries = tuple(
                    syntax.Entry(
                        *self.span(each), self.key(field(each, "name")), self.expression(field(each, "value"))
                    )
                    for each in members
                )
                self.bind(name, syntax.Table(*self.span(node), entries, "implied"), None)
        if defined:
            self.bind(name, defined, None)
        return defined

    def function(self, node: SgNode, name: str = "") -> Scope:
        own = node.field("name")
        return self._function(node, name or (self.text(own) if own else ""), None, Fate("returned"), None)

    def callback(self, node: SgNode, fate: Fate, handler: Handler | None = None) -> Scope:
        """Its failure goes where that of the call's promise goes."""
        around = Block(self.statement if fate.promise == "awaited" else None, handlers=fate.catchers)
        owner = Statement(*self.span(node), around, "other")
        around.statements.append(owner)
        is_lost = fate.promise == "dropped" and not fate.catchers
        return self._function(node, "", owner, Fate("dropped" if is_lost else "returned"), handler)

    def class_(self, node: SgNode, name: str = "") -> Scope:
        scope = Scope(*self.span(node), self.file, "class", name, decorators=self.decorators(node))
        self.file.scopes.append(scope)
        for clause in (
            each for part in parts(node) if part.kind() == "class_heritage" for each in parts(part)
        ):
            if clause.kind() == "extends_clause":
                scope.bases += self.expressions([clause.field("value")])
            else:
                scope.bases += tuple(each for base in parts(clause) for each in self.types(base))
        with self._entered(scope, None):
            for member in parts(node.field("body")):
                if not self.skips(member):
                    self._member(member)
        return scope

    def _member(self, node: SgNode) -> None:
        if node.kind() not in (*_METHODS, "public_field_definition"):
            return
        name, value = self.key(field(node, "name")) or "", node.field("value")
        if node.kind() in _METHODS:
            values: tuple[syntax.Node, ...] = (self.function(node, name),)
        else:
            first = (self.named(value, name),) if value else ()
            values = self.injected(node) or (*first, *self.typed(node.field("type")))
        for each in values:
            self.bind(name, each, None)

    def _function(
        self, node: SgNode, name: str, owner: Statement | None, fate: Fate, handler: Handler | None
    ) -> Scope:
        function = Function(*self.span(node), self.file, "function" if name else "lambda", name)
        body, annotation = node.field("body"), node.field("return_type")
        function.is_async, function.getter = has_token(node, "async"), has_token(node, "get")
        function.abstract, function.detached = body is None, fate.promise == "dropped"
        if annotation and (result := _RESULT.fullmatch(self.text(annotation))):
            function.result = result[1] or result[2]
            function.returns_boolean = function.result == "boolean"
        if name:
            self.file.scopes.append(function)
            function.returns = self.typed(annotation)
        if self.scope.kind == "class":
            self.scope.constructor = function if name == "constructor" else self.scope.constructor
            this = syntax.Parameter(function, function.start, function.start, (), "this", "self", None)
            self.bind("this", this, None, function)
        block = Block(owner)
        if handler:
            handler.body = block
        with self._entered(function, handler):
            self.add_parameters(function, node)
            if body and body.kind() == "statement_block":
                self.fill(block, parts(body))
            elif body:
                self.statement = statement = Statement(*self.span(body), block, "other", form="body")
                block.statements.append(statement)
                self.result(body, statement, fate)
        return function

    @contextmanager
    def _entered(self, scope: Scope, handler: Handler | None) -> Iterator[None]:
        outer = self.scope, self.statement, self.handler
        self.scope, self.statement, self.handler = scope, None, handler
        yield
        self.scope, self.statement, self.handler = outer
