"""Translates `import` and `export`. CommonJS is assignments and calls."""

import posixpath
from abc import ABC

from ast_grep_py import SgNode

from redproof.analysis import syntax
from redproof.analysis.languages.typescript.bindings import Bindings
from redproof.analysis.languages.typescript.calls import REQUIRED
from redproof.analysis.languages.typescript.cursor import field, has_token, parts


class Modules(Bindings, ABC):
    def import_statement(self, node: SgNode) -> None:
        for clause in parts(node):
            if clause.kind() == "import_require_clause":
                module = self.key(field(clause, "source")) or ""
                self.bind(self.text(parts(clause)[0]), self.required(clause, module), None)
            elif clause.kind() == "import_clause":
                self._bind_clause(clause, self.key(field(node, "source")) or "")

    def export_statement(self, node: SgNode) -> None:
        """One that declares nothing."""
        source, clauses = node.field("source"), parts(node)
        if source and has_token(node, "*"):
            self.imported(node, self.key(source) or "", "*", "*")
        elif source:
            self._bind_clause(node, self.key(source) or "")
        elif has_token(node, "default"):
            self.export("default", self.named(field(node, "value"), ""))
        elif has_token(node, "="):
            self.export_whole(self.expression(clauses[0]))
        else:
            for each in (each for clause in clauses for each in parts(clause)):
                name = field(each, "name")
                self.export(self.key(each.field("alias") or name) or "", self.name(name))

    def itself(self) -> syntax.Import:
        return syntax.Import(self.top, 0, 0, f"./{posixpath.basename(self.file.path)}", None)

    def close_exports(self) -> None:
        """Where a module names no value for `require` or a default import, they give the module."""
        bindings = self.top.bindings
        bindings.setdefault("default", bindings.setdefault(REQUIRED, [(self.itself(), None)]))

    def _bind_clause(self, node: SgNode, module: str) -> None:
        for each in parts(node):
            match each.kind():
                case "identifier":
                    is_ours = self.locate(module, self.file.path)
                    self._bind_import(each, module, "default" if is_ours else None)
                case "namespace_import" | "namespace_export":
                    self._bind_import(parts(each)[0], module, None)
                case "named_imports" | "export_clause":
                    self._bind_clause(each, module)
                case "import_specifier" | "export_specifier":
                    name = field(each, "name")
                    self._bind_import(each.field("alias") or name, module, self.key(name))

    def _bind_import(self, alias: SgNode, module: str, name: str | None) -> None:
        spelling = self.key(alias) or ""
        self.bind(spelling, self.imported(alias, module, name, spelling), None)
