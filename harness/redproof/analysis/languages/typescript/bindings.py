"""Gives names their values: declarations, assignments, patterns and parameters."""

import re
from abc import ABC
from collections.abc import Iterator
from typing import NamedTuple

from ast_grep_py import SgNode

from redproof.analysis import syntax
from redproof.analysis.languages.typescript import idioms
from redproof.analysis.languages.typescript.calls import REQUIRED
from redproof.analysis.languages.typescript.cursor import field, has_token, parts
from redproof.analysis.languages.typescript.expressions import Expressions
from redproof.analysis.syntax import Member, Name, Node, Scope
from redproof.analysis.values import span
from redproof.analysis.walking import last_name

_OPEN = re.compile(r"\b(string|any|unknown)\b")
_INJECTORS = {"InjectQueue", "InjectFlowProducer"}


class _Leaf(NamedTuple):
    """A name in a pattern. Its keys lead to its value; they are None inside an array."""

    node: SgNode
    keys: tuple[str, ...] | None
    default: SgNode | None = None


class Bindings(Expressions, ABC):
    def declare(self, node: SgNode) -> None:
        pattern, written = field(node, "name"), node.field("value")
        name = self.text(pattern) if pattern.kind() == "identifier" else ""
        value = self.named(written, name) if written else syntax.Constant(*self.span(node), None)
        for each in (value, *self.typed(node.field("type"))):
            self.unpack(pattern, each)

    def unpack(self, pattern: SgNode, whole: Node) -> None:
        for leaf in self._leaves(pattern, ()):
            name, value = self.name(leaf.node), self._inside(whole, leaf)
            if isinstance(whole, syntax.Import) and leaf.keys:
                self.imported(leaf.node, whole.module, leaf.keys[0], name.name)
            if leaf.default:
                value = syntax.Choice(*span(name), (value, self.expression(leaf.default)), fallback=True)
            self.bind(name.name, value, self.statement)

    def assignment(self, node: SgNode) -> Node:
        left = field(node, "left")
        target = self.expression(left)
        value = self.named(field(node, "right"), "" if target.text == REQUIRED else last_name(target))
        operator = field(node, "operator").kind() if node.kind().startswith("augmented") else "="
        if operator == "+=":
            value = idioms.added(syntax.Other(*self.span(node), (target, value)))
        elif operator not in ("=", "??=", "||="):
            value = syntax.Other(*self.span(node), (target, value))
        match target:
            case Name():
                self._rebind(target.name, value)
            case Member(owner=Name(name="module"), name="exports"):
                self.export_whole(value)
            case Member(owner=Name(name="exports") | Member(owner=Name(name="module"), name="exports")):
                self.export(target.name, value)
            case Member(owner=Name(name="this")):
                if owner := next((each for each in self.scope.outwards() if each.kind == "class"), None):
                    self.bind(target.name, value, None, owner)
            case Member(owner=Name() as local) if self._may_be_table(local) and not isinstance(value, Scope):
                entries = (idioms.spread(local), syntax.Entry(*span(target), target.name, value))
                self._rebind(local.name, syntax.Table(*span(local), entries, "implied"))
        return syntax.Choice(*self.span(node), (value,))

    def note_push(self, call: Node) -> None:
        """Binds a local array again, to what `push` has made of it."""
        match call:
            case syntax.Call(callee=Member(owner=Name() as local, name="push")):
                self._rebind(local.name, syntax.Items(*span(call), (idioms.spread(local), *call.arguments)))

    def export(self, name: str, value: Node) -> None:
        """A module's exports share its own names' table."""
        if not isinstance(value, Name) or value.name != name:
            self.bind(name, value, None, self.top)

    def export_whole(self, value: Node) -> None:
        self.export(REQUIRED, value)
        for entry in value.entries if isinstance(value, syntax.Table) else ():
            if isinstance(entry, syntax.Entry) and entry.key and entry.key not in self.top.bindings:
                self.export(entry.key, entry.value)

    def add_parameters(self, function: Scope, node: SgNode) -> None:
        lone = node.field("parameter")
        written = [each for each in parts(node.field("parameters")) if not each.text().startswith("this:")]
        for position, each in enumerate([lone] if lone else written):
            pattern = each.field("pattern") or each
            is_rest = pattern.kind() == "rest_pattern"
            typed = () if is_rest else self.typed(each.field("type"))
            for leaf in self._leaves(pattern, ()):
                parameter = self._parameter(leaf, position, typed, each.field("value"))
                parameter.kind = "rest" if is_rest else "plain"
                annotation = each.field("type")
                parameter.closed = bool(annotation and not is_rest and not _OPEN.search(annotation.text()))
                function.parameters += (parameter,)
                self.bind(
                    parameter.name,
                    parameter if leaf.keys is not None else syntax.Other(*span(parameter)),
                    None,
                )
                if function.scope.constructor is function and has_token(
                    each, "accessibility_modifier", "readonly"
                ):
                    for value in self.injected(each) or [parameter]:
                        self.bind(parameter.name, value, None, function.scope)

    def injected(self, node: SgNode) -> tuple[Node, ...]:
        """The decorator that says which queue NestJS puts in a field, which then stands for that queue."""
        found = tuple(each for each in self.decorators(node) if last_name(each) in _INJECTORS)
        return (*found, *self.typed(node.field("type"))) if found else ()

    def decorators(self, node: SgNode) -> tuple[Node, ...]:
        return self.expressions(parts(each)[0] for each in parts(node) if each.kind() == "decorator")

    def _parameter(
        self, leaf: _Leaf, position: int, typed: tuple[Node, ...], default: SgNode | None
    ) -> syntax.Parameter:
        name = self.name(leaf.node)
        types = tuple(self._inside(each, leaf) for each in typed)
        if typed and not leaf.keys and isinstance(typed[0], syntax.Typed):
            types = typed[0].types
        parameter = syntax.Parameter(*span(name), types, name.name, "plain", position, keys=leaf.keys or ())
        if default := default if leaf.keys == () else leaf.default:
            parameter.default = self.expression(default)
        return parameter

    def _may_be_table(self, local: Name) -> bool:
        """An instance, a function or a module stays what it is when it is given a property."""
        bound = [node for node, _ in self.scope.bindings.get(local.name, ())]
        return bool(bound) and not any(
            isinstance(each, Scope | syntax.Import) or self.file.code.startswith(b"new ", each.start)
            for each in bound
        )

    def _rebind(self, name: str, value: Node) -> None:
        scopes = (each for each in self.scope.outwards() if each.kind != "class" and name in each.bindings)
        home = next(scopes, self.top)
        self.bind(name, value, self.statement if home is self.scope else None, home)

    def _inside(self, whole: Node, leaf: _Leaf) -> Node:
        if leaf.keys is None:
            return syntax.Other(*self.span(leaf.node), (whole,))
        for key in leaf.keys:
            whole = Member(*self.span(leaf.node), whole, key)
        return whole

    def _leaves(self, pattern: SgNode, keys: tuple[str, ...] | None) -> Iterator[_Leaf]:
        def under(key: str | None) -> tuple[str, ...] | None:
            return None if keys is None or key is None else (*keys, key)

        match pattern.kind():
            case "identifier":
                yield _Leaf(pattern, keys)
            case "shorthand_property_identifier_pattern":
                yield _Leaf(pattern, under(self.text(pattern)))
            case "pair_pattern":
                yield from self._leaves(field(pattern, "value"), under(self.key(field(pattern, "key"))))
            case "assignment_pattern" | "object_assignment_pattern":
                left = field(pattern, "left")
                default = pattern.field("right") if left.is_leaf() else None
                yield from (
                    leaf._replace(default=leaf.default or default) for leaf in self._leaves(left, keys)
                )
            case "object_pattern" | "rest_pattern" | "array_pattern" as kind:
                for each in parts(pattern):
                    yield from self._leaves(each, None if kind == "array_pattern" else keys)
