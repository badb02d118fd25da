"""Translates calls, and follows each promise to where it is awaited, handled, returned or dropped."""

import re
from abc import ABC

from ast_grep_py import SgNode

from redproof.analysis import syntax
from redproof.analysis.languages.typescript import idioms, nodes
from redproof.analysis.languages.typescript.annotations import Annotations
from redproof.analysis.languages.typescript.cursor import FUNCTIONS, KEPT, Fate, field, parts, unwrapped
from redproof.analysis.syntax import Handler, Node

# The usual names of functions that are given an error in order to pass it on.
RELAY = re.compile(r"next|reject|done|callback|cb|Promise\.reject")
# Under this name a module binds what `require` gives.
REQUIRED = "module.exports"

_AWAIT = re.compile(rb"await\s*")
_CHAINED = {"then", "catch", "finally"}
_GATHERING = {"Promise.all", "Promise.race", "Promise.any", "Promise.resolve", "Promise.allSettled"}
_DETACHING = {"forEach", "setTimeout", "setImmediate", "setInterval", "nextTick", "on", "once"}


class Calls(Annotations, ABC):
    def call(self, node: SgNode, fate: Fate) -> Node:
        scope, start, end = self.span(node)
        target = node.field("function") or field(node, "constructor")
        written = node.field("arguments")
        passed = [written] if written and written.kind() == "template_string" else parts(written)
        # The grammar reads `await f<T>(x)` as `(await f)<T>(x)`, and `void` and `!` alike.
        while target.kind() in ("await_expression", "unary_expression"):
            is_await = target.kind() == "await_expression"
            whole = Node(scope, start, end)
            fate = (
                Fate("awaited", (), whole)
                if is_await
                else Fate("dropped")
                if start_of(target) == "void"
                else KEPT
            )
            target = parts(target)[0]
            start = self.span(target)[1]
        if imported := self._import(node, target, passed):
            return imported
        callee, arguments = self._operands(target, passed, fate)
        where = (scope, start, end)
        call = nodes.Call(*where, callee, arguments, syntax.Table(*where, (), "keywords"), self.statement)
        call.promise, call.catchers, call.awaiting = fate
        call.last_end = self.span(passed[-1])[2] if passed else end - 1
        if fate.awaiting and (keyword := _AWAIT.match(self.file.code, fate.awaiting.start)):
            call.awaited = Node(scope, *keyword.span())
        self.file.calls.setdefault(call.name, []).append(call)
        scope.calls.append(call)
        if call.name == "Map" and (held := self.held(node, 1)):
            return syntax.Typed(*where, held)
        return idioms.call(call)

    def imported(self, node: SgNode, module: str, name: str | None, alias: str = "") -> syntax.Import:
        found = syntax.Import(*self.span(node), module, name)
        self.file.imports.append((alias, found))
        return found

    def required(self, node: SgNode, module: str) -> syntax.Import:
        return self.imported(node, module, REQUIRED if self.locate(module, self.file.path) else None)

    def _import(self, node: SgNode, target: SgNode, passed: list[SgNode]) -> Node | None:
        if not passed or passed[0].kind() != "string" or target.kind() not in ("import", "identifier"):
            return None
        module = self.key(passed[0]) or ""
        if target.kind() == "import":
            return self.imported(node, module, None)
        return self.required(node, module) if target.text() == "require" else None

    def _operands(self, target: SgNode, passed: list[SgNode], fate: Fate) -> tuple[Node, tuple[Node, ...]]:
        is_method = target.kind() == "member_expression"
        name = (field(target, "property") if is_method else target).text()
        if is_method and name in _CHAINED:
            return self._link(target, name, passed, fate)
        callee = self.expression(target)
        if (
            is_method
            and name in ("all", "race", "any", "resolve", "allSettled")
            and callee.text in _GATHERING
        ):
            # Whoever asks for every outcome deals with failures as values.
            return callee, self.expressions(
                passed, fate if name != "allSettled" else self._settled(target, fate)
            )
        inner = Fate("dropped") if name in _DETACHING else KEPT if fate.promise == "dropped" else fate
        return callee, tuple(self._argument(each, inner) for each in passed)

    def _link(
        self, target: SgNode, name: str, passed: list[SgNode], fate: Fate
    ) -> tuple[Node, tuple[Node, ...]]:
        """Of a chain of promises. Its handler sees the failures of all that comes before it."""
        position = {"catch": 0, "then": 1}.get(name, len(passed))
        handler = self._handler(passed[position]) if position < len(passed) else None
        before = fate._replace(catchers=(handler, *fate.catchers)) if handler else fate
        owner = self.expression(field(target, "object"), before)
        arguments = tuple(
            self._argument(each, fate, handler if index == position else None)
            for index, each in enumerate(passed)
        )
        if handler:
            handler.callback, handler.attached_in = arguments[position], self.statement
        return syntax.Member(*self.span(target), owner, name), arguments

    def _handler(self, node: SgNode) -> Handler:
        handler = Handler(*self.span(node), (), routine=bool(RELAY.fullmatch(node.text())))
        self.file.handlers.append(handler)
        return handler

    def _settled(self, target: SgNode, fate: Fate) -> Fate:
        handler = Handler(*self.span(target), (), callback=syntax.Other(*self.span(target)))
        return Fate(fate.promise, (handler,))

    def _argument(self, node: SgNode, fate: Fate, handler: Handler | None = None) -> Node:
        inner = unwrapped(node)
        return self.callback(inner, fate, handler) if inner.kind() in FUNCTIONS else self.expression(node)


def start_of(node: SgNode) -> str:
    """Its first token."""
    return node.children()[0].kind()
