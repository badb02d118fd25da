"""Translates statements into the shared syntax."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ast_grep_py import SgNode

from redproof.analysis import syntax
from redproof.analysis.languages.typescript.calls import RELAY
from redproof.analysis.languages.typescript.cursor import Fate, field, has_token, parts
from redproof.analysis.languages.typescript.modules import Modules
from redproof.analysis.languages.typescript.nodes import Function, Statement
from redproof.analysis.syntax import Block, Handler, Node


class Statements(Modules, ABC):
    def block(self, node: SgNode | None, owner: Statement | None, handlers: Sequence[Handler] = ()) -> None:
        """The statements in braces, or a lone one without."""
        block = Block(owner, handlers=tuple(handlers))
        if owner:
            owner.blocks += (block,)
        if node and node.kind() in ("statement_block", "program"):
            self.fill(block, parts(node))
        elif node:
            self.fill(block, [node], is_bare=True)

    def fill(self, block: Block, body: Sequence[SgNode], *, is_bare: bool = False) -> None:
        outer = self.statement
        for node in body:
            if self.scope is not self.top or not self.skips(node):
                self.statement = statement = Statement(*self.span(node), block, "other", is_bare=is_bare)
                block.statements.append(statement)
                self._statement(node, statement)
        self.statement = outer

    def result(self, node: SgNode, statement: Statement, fate: Fate) -> None:
        """What the function returns."""
        statement.operand = Node(*self.span(node))
        statement.value = self.expression(node, fate)
        if isinstance(self.scope, Function):
            self.scope.returns += (statement.value,)
            self.scope.gives_value = True
        self._note_relay(statement)

    @abstractmethod
    def definition(self, node: SgNode) -> syntax.Scope | None:
        """Binds a function, a class or a type; does nothing with any other statement."""

    def _statement(self, node: SgNode, statement: Statement) -> None:
        match node.kind():
            case "expression_statement":
                self._expression_statement(parts(node)[0], statement)
            case "lexical_declaration" | "variable_declaration":
                declarators = parts(node)
                for each in declarators:
                    self.declare(each)
                if len(declarators) == 1 and (value := declarators[0].field("value")):
                    statement.form, statement.operand = "declaration", Node(*self.span(value))
            case "return_statement":
                statement.form = "return"
                for each in parts(node):
                    self.result(each, statement, Fate("returned"))
            case "throw_statement":
                (thrown,) = parts(node)
                statement.kind, statement.operand = "raise", Node(*self.span(thrown))
                statement.value = self.expression(thrown)
                self._note_raise(statement)
            case "if_statement":
                statement.kind, statement.value = "if", self.expression(field(node, "condition"))
                self.scope.conditions += (statement,)
                self.block(node.field("consequence"), statement)
                self.block(next(iter(parts(node.field("alternative"))), None), statement)
            case "try_statement":
                self._try(node, statement)
            case "statement_block":
                self.block(node, statement)
            case "import_statement":
                self.import_statement(node)
            case "export_statement":
                self._export(node, statement)
            case "internal_module":
                self._namespace(node, statement)
            case _:
                self._compound(node, statement)

    def _expression_statement(self, node: SgNode, statement: Statement) -> None:
        if node.kind() == "internal_module":
            self._namespace(node, statement)
            return
        statement.kind, statement.operand = "expression", Node(*self.span(node))
        statement.value = self.expression(node, Fate("dropped"))
        self.note_push(statement.value)
        self._note_relay(statement)

    def _compound(self, node: SgNode, statement: Statement) -> None:
        match node.kind():
            case "for_in_statement":
                element = syntax.Element(
                    *self.span(field(node, "left")), self.expression(field(node, "right"))
                )
                self.statement = None  # the name has its value inside of the statement
                self.unpack(field(node, "left"), element)
            case "for_statement":
                start = field(node, "initializer")
                for each in parts(start) if start.kind().endswith("declaration") else ():
                    self.expressions([each.field("value")])
                    self.statement = None
                    self.unpack(field(each, "name"), syntax.Other(*self.span(each)))
            case "while_statement" | "do_statement":
                statement.value = self.expression(field(node, "condition"))
            case "switch_statement":
                self.expression(field(node, "value"))
                for case in parts(node.field("body")):
                    block = Block(statement)
                    statement.blocks += (block,)
                    self.fill(
                        block, [each for each in case.field_children("body") if each.kind() != "comment"]
                    )
                return
            case kind if kind != "labeled_statement":
                self.definition(node)
                return
        self.block(node.field("body"), statement)

    def _try(self, node: SgNode, statement: Statement) -> None:
        clause, outer = node.field("handler"), self.handler
        handlers = [Handler(*self.span(clause), ())] if clause else []
        self.file.handlers += handlers
        self.block(node.field("body"), statement, handlers)
        if clause:
            self.handler = handlers[0]
            if error := clause.field("parameter"):
                self.statement = None
                self.unpack(error, syntax.Other(*self.span(error)))
            self.block(clause.field("body"), statement)
            self.handler = outer
        if last := node.field("finalizer"):
            self.block(last.field("body"), statement)

    def _export(self, node: SgNode, statement: Statement) -> None:
        declaration = node.field("declaration")
        if declaration is None:
            self.export_statement(node)
        elif defined := self.definition(declaration):
            defined.decorators += self.decorators(node)
            if has_token(node, "default"):
                self.export("default", defined)
        elif declaration.kind() in ("lexical_declaration", "variable_declaration", "internal_module"):
            self._statement(declaration, statement)
            statement.form = "plain"

    def _namespace(self, node: SgNode, statement: Statement) -> None:
        """Its names count as the module's own."""
        self.bind(self.text(field(node, "name")), self.itself(), None)
        self.block(node.field("body"), statement)

    def _note_relay(self, statement: Statement) -> None:
        """In a handler, `next(error)` and `Promise.reject(error)` raise as `throw` does."""
        call = statement.value
        if self.handler and isinstance(call, syntax.Call) and RELAY.fullmatch(call.callee.text):
            errors = [each for each in call.arguments if not isinstance(each, syntax.Constant)]
            if len(errors) == len(call.arguments) == 1:
                statement.kind, statement.relay = "raise", call.callee
                self._note_raise(statement)

    def _note_raise(self, statement: Statement) -> None:
        """Unless a `try` inside the handler catches it again."""
        if handler := self.handler:
            owners = (each.block.owner for each in statement.outwards() if each.block.handlers)
            if not any(
                owner and owner.start > handler.start and owner.scope is self.scope for owner in owners
            ):
                handler.raises.append(statement)
