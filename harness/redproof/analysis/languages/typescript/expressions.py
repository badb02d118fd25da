"""Translates expressions into the shared syntax."""

import re
from abc import ABC, abstractmethod

from ast_grep_py import SgNode

from redproof.analysis import syntax
from redproof.analysis.languages.typescript import idioms, nodes
from redproof.analysis.languages.typescript.calls import Calls, start_of
from redproof.analysis.languages.typescript.cursor import (
    FUNCTIONS,
    KEPT,
    WRAPPERS,
    Fate,
    field,
    parts,
    unwrapped,
)
from redproof.analysis.syntax import Characters, Node

_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0"}
_CODE_POINT = re.compile(r"\\[xu]\{?0*([0-9a-fA-F]{1,5})\}?")


class Expressions(Calls, ABC):
    def expression(self, node: SgNode, fate: Fate = KEPT) -> Node:
        match kind := node.kind():
            case "identifier" | "this":
                return self.name(node)
            case "member_expression":
                owner = self.expression(field(node, "object"))
                return syntax.Member(*self.span(node), owner, self.text(field(node, "property")))
            case "call_expression" | "new_expression":
                return self.call(node, fate)
            case "string" | "template_string":
                return self._string(node)
            case "object":
                return self._object(node)
            case "array":
                return syntax.Items(*self.span(node), self.expressions(parts(node), fate))
            case "spread_element":
                return syntax.Spread(*self.span(node), self.expression(parts(node)[0], fate))
            case "number":
                digits = node.text().replace("_", "")
                return syntax.Constant(
                    *self.span(node), int(digits[:99]) if digits.isdigit() else float("nan")
                )
            case "await_expression":
                whole = Node(*self.span(node))
                return syntax.Choice(
                    *self.span(node), self.expressions(parts(node), Fate("awaited", (), whole))
                )
            case "binary_expression":
                return self._binary(node, fate)
            case "ternary_expression":
                self.expression(field(node, "condition"))
                branches = (node.field("consequence"), node.field("alternative"))
                return syntax.Choice(*self.span(node), self.expressions(branches, fate))
            case "subscript_expression":
                owner, index = self.expression(field(node, "object")), self.expression(field(node, "index"))
                if isinstance(index, syntax.Text) and index.literal is not None:
                    return syntax.Member(*self.span(node), owner, index.literal)
                return syntax.Element(*self.span(node), owner)
            case "unary_expression" if start_of(node) == "void":
                self.expressions(parts(node), Fate("dropped"))
                return syntax.Constant(*self.span(node), None)
            case "assignment_expression" | "augmented_assignment_expression":
                return self.assignment(node)
            case "super":
                classes = (scope for scope in self.scope.outwards() if scope.kind == "class")
                return syntax.Typed(*self.span(node), next((scope.bases for scope in classes), ()))
            case "class":
                return self.class_(node)
            case "type_assertion":
                return self.expression(parts(node)[-1], fate)
        if kind in _CONSTANTS:
            return syntax.Constant(*self.span(node), _CONSTANTS[kind])
        if kind in WRAPPERS:
            return self._wrapped(node, fate)
        if kind in FUNCTIONS:
            return self.function(node)
        return syntax.Other(*self.span(node), self.expressions(parts(node)))

    def named(self, node: SgNode, name: str) -> Node:
        inner = unwrapped(node)
        if inner.kind() in FUNCTIONS:
            return self.function(inner, name)
        if inner.kind() == "class":
            return self.class_(inner, name)
        value = self.expression(node)
        # Reports then name the function in `const create = asyncHandler(async () => {})`.
        for each in value.arguments if isinstance(value, syntax.Call) and self.scope is self.top else ():
            if isinstance(each, syntax.Scope):
                each.name = each.name or name
        return value

    @abstractmethod
    def assignment(self, node: SgNode) -> Node: ...

    def _wrapped(self, node: SgNode, fate: Fate) -> Node:
        inner, *cast = parts(node)
        value = self.expression(inner, fate)
        if isinstance(value, syntax.Call | syntax.Element) and cast and (typed := self.typed(cast[0])):
            return syntax.Choice(*self.span(node), (value, *typed))
        return value

    def _binary(self, node: SgNode, fate: Fate) -> Node:
        where, operator = self.span(node), field(node, "operator").kind()
        left = self.expression(field(node, "left"))
        right = self.expression(field(node, "right"), fate if operator in ("&&", "||", "??") else KEPT)
        if operator in ("||", "??"):
            return syntax.Choice(*where, (left, right), fallback=True)
        if operator == "&&":
            # Not written out, so no edit may take its place.
            nothing = syntax.Choice(*where, (syntax.Constant(*where, None),))
            return syntax.Choice(*where, (right, nothing))
        whole = syntax.Other(*where, (left, right))
        return idioms.added(whole) if operator == "+" else whole

    def _string(self, node: SgNode) -> syntax.Text:
        found: list[Node] = []
        for part in parts(node):
            scope, start, end = self.span(part)
            if part.kind() == "template_substitution":
                found.append(syntax.Placeholder(scope, start, end, self.expression(parts(part)[0])))
            elif part.kind() == "escape_sequence":
                found.append(Characters(scope, end, end, _unescaped(self.text(part))))
            else:
                found.append(Characters(scope, start, end, self.text(part)))
        if node.kind() == "template_string" or "\n" in node.text():
            self.file.note_string(*self.span(node)[1:])
        return syntax.Text(*self.span(node), tuple(found))

    def _object(self, node: SgNode) -> syntax.Table:
        table = syntax.Table(*self.span(node), tuple(map(self._entry, parts(node))))
        for entry in table.entries:
            if isinstance(entry.value, syntax.Scope) and entry.start == entry.value.start:  # a method
                self.bind("this", table, None, entry.value)
        return table

    def _entry(self, node: SgNode) -> syntax.Entry | syntax.Spread:
        where = self.span(node)
        match node.kind():
            case "spread_element":
                return syntax.Spread(*where, self.expression(parts(node)[0]))
            case "pair":
                key = self.key(field(node, "key"))
                return syntax.Entry(*where, key, self.named(field(node, "value"), key or ""))
            case "method_definition":
                key = self.key(field(node, "name"))
                return syntax.Entry(*where, key, self.function(node, key or ""))
        name = self.name(node)
        return syntax.Entry(*where, name.name, nodes.Shorthand(name.scope, *where[1:], name.name))


def _unescaped(escape: str) -> str:
    if code := _CODE_POINT.fullmatch(escape):
        return chr(int(code[1], 16)).encode(errors="replace").decode()
    return _ESCAPES.get(escape[1:], escape[1:].strip("\r\n"))
