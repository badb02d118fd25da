"""Translates types, as far as they say what kind of thing a value is."""

from abc import ABC

from ast_grep_py import SgNode

from redproof.analysis import syntax
from redproof.analysis.languages.typescript.cursor import Cursor, field, parts
from redproof.analysis.syntax import Node, Scope

# With the position of the argument that stands for the whole. A container stands for what it holds.
_SEEN_THROUGH = dict.fromkeys(
    ("Promise", "Awaited", "Readonly", "Partial", "Required", "NonNullable", "Pick", "Omit", "ReturnType"), 0
) | {"Record": 1, "Map": 1}
_PRIMITIVES = {"number", "bigint", "string", "boolean"}
_GROUPS = {
    "type_query",
    "type_annotation",
    "union_type",
    "intersection_type",
    "parenthesized_type",
    "readonly_type",
}


class Annotations(Cursor, ABC):
    def types(self, node: SgNode | None) -> tuple[Node, ...]:
        if node is None:
            return ()
        match node.kind():
            case "type_identifier" | "identifier":
                return (self.name(node),)
            case "predefined_type" if node.text() in _PRIMITIVES:
                return (self.name(node),)
            case "nested_type_identifier":
                modules = self.types(node.field("module"))
                return tuple(
                    syntax.Member(*self.span(node), each, field(node, "name").text()) for each in modules
                )
            case "generic_type":
                position = _SEEN_THROUGH.get(field(node, "name").text())
                return self.types(node.field("name")) if position is None else self.held(node, position)
            case "array_type":
                return tuple(each for each in self.types(parts(node)[0]) if each.text not in _PRIMITIVES)
            case "object_type":
                return (self.interface(node, node, ""),)
            case kind if kind in _GROUPS:
                return tuple(each for inner in parts(node) for each in self.types(inner))
        return ()

    def held(self, node: SgNode, position: int) -> tuple[Node, ...]:
        """The types of one of a generic's arguments."""
        arguments = parts(node.field("type_arguments"))
        return self.types(arguments[position]) if position < len(arguments) else ()

    def typed(self, annotation: SgNode | None) -> tuple[Node, ...]:
        """Some value of the type, if the annotation says anything."""
        types = self.types(annotation)
        return (syntax.Typed(*self.span(annotation), types),) if annotation and types else ()

    def interface(self, node: SgNode, body: SgNode, name: str) -> Scope:
        interface = Scope(*self.span(node), self.file, "class", name)
        extended = (
            each for clause in parts(node) if clause.kind() == "extends_type_clause" for each in parts(clause)
        )
        interface.bases = tuple(each for base in extended for each in self.types(base))
        outer, self.scope = self.scope, interface
        for member in parts(body):
            if member.kind() in ("method_signature", "property_signature"):
                key = self.key(field(member, "name")) or ""
                is_method = member.kind() == "method_signature"
                for each in [self.function(member, key)] if is_method else self.typed(member.field("type")):
                    self.bind(key, each, None)
        self.scope = outer
        return interface
