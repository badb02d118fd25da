"""Translates a module and its functions and classes. The inside of each is read when it is first needed."""

import ast
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from redproof.analysis.languages.python.expressions import dotted_end
from redproof.analysis.languages.python.statements import Definition, Statements
from redproof.analysis.syntax import Scope, Statement, Typed


class Definitions(Statements):
    def module(self, text: str, tree: ast.Module) -> Scope:
        self._parsed = self.file.code[: self.file.line_starts[0]] + text.encode()
        if self._parsed == self.file.code:
            self._parsed = self.file.code  # one copy is enough
        self.block(tree.body, None)
        self.file.complete_with("global ")
        return self.scope

    def definition(self, node: Definition, statement: Statement) -> None:
        scope = Scope(*self.span(node), self.file, "class" if isinstance(node, ast.ClassDef) else "function")
        scope.name = node.name
        self.file.scopes.append(scope)
        self.bind(node.name, scope, statement)
        line = min(each.lineno for each in (node, *node.decorator_list))
        start = self.file.line_starts[line - 1]
        stands_alone = node.col_offset == 0 and (start == scope.start or self._parsed.startswith(b"@", start))
        if stands_alone and not self.outline:
            self.file.defer(scope, start, partial(self._read_again, scope, line))
        elif not self.outline or self.file.code.find(b"raise", start, scope.end) >= 0:
            self._fill(scope, node)

    def _read_again(self, scope: Scope, line: int) -> None:
        """Parsing a few definitions twice costs less than keeping every tree."""
        starts = self.file.line_starts[line - 1 : self.file.line(scope.end)]
        with warnings.catch_warnings(action="ignore"):
            (node,) = ast.parse(self._parsed[starts[0] : scope.end].decode()).body
            assert isinstance(node, Definition)
            self._line_starts, self.scope, self.statement = starts, scope.scope, None
            self._fill(scope, node)

    def _fill(self, scope: Scope, node: Definition) -> None:
        scope.decorators = self.expressions(node.decorator_list)
        if isinstance(node, ast.ClassDef):
            scope.bases = tuple(each for base in node.bases for each in self.types(base))
        else:
            self._signature(scope, node)
        with self._inside(scope):
            self.block(node.body, None)

    def _signature(self, function: Scope, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        decorators = set(map(dotted_end, node.decorator_list))
        is_method = self.scope.kind == "class"
        function.getter = not decorators.isdisjoint({"property", "cached_property"})
        function.abstract = is_method and all(map(_is_filler, node.body))
        function.returns_boolean = bool(node.returns and dotted_end(node.returns) == "bool")
        if is_method and node.name == "__init__":
            self.scope.constructor = function
        if not self.outline:
            self.add_parameters(function, node.args, has_self=is_method and "staticmethod" not in decorators)
            if types := self.types(node.returns):
                function.returns = (Typed(*self.span(node), types),)

    @contextmanager
    def _inside(self, scope: Scope) -> Iterator[None]:
        outer = self.scope, self._handler, self._starred, self._globals
        self.scope, self._handler, self._starred, self._globals = scope, None, False, set()
        yield
        self.scope, self._handler, self._starred, self._globals = outer


def _is_filler(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise) and node.exc:
        return dotted_end(node.exc) == "NotImplementedError"
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
