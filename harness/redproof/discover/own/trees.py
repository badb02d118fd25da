"""Code as ast-grep parses it, and the way back from its positions to a file's bytes."""

from collections.abc import Iterator

from ast_grep_py import Pos, SgNode, SgRoot

from redproof.analysis.files import File
from redproof.analysis.syntax import Node, Scope


def grammar_of(path: str) -> str:
    if path.endswith(".py"):
        return "python"
    return "typescript" if path.endswith("ts") else "tsx"


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def descendants(node: SgNode) -> Iterator[SgNode]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children())


def parses(text: str, grammar: str) -> bool:
    """The parser never gives up: it marks what it skips, and makes up an empty token for what is missing."""
    return not any(
        node.kind() == "ERROR" or (node.is_leaf() and not node.text())
        for child in SgRoot(text, grammar).root().children()
        for node in descendants(child)
    )


def lines_inside_strings(node: SgNode) -> set[int]:
    """Their indentation is part of a value."""
    spans = (each.range() for each in descendants(node) if each.kind() in ("string", "template_string"))
    return {line for span in spans for line in range(span.start.line + 1, span.end.line + 1)}


class Tree:
    """A file without its BOM and with plain line ends, so that how it was saved changes no match."""

    def __init__(self, module: Scope) -> None:
        self._module = module
        self.file: File = module.file
        stored = self.file.code.decode("utf-8-sig")
        self.newline = "\r\n" if stored.partition("\n")[0].endswith("\r") else "\n"
        self.text = stored.replace("\r\n", "\n").replace("\r", "\n")
        self.lines = self.text.split("\n")
        self.grammar = grammar_of(self.file.path)
        self.root = SgRoot(self.text, self.grammar).root()

    def indent(self, node: SgNode) -> str:
        return indent_of(self.lines[node.range().start.line])

    def node(self, first: SgNode, last: SgNode) -> Node:
        """The span of both, in the scope where it starts: a last comment may lie outside of that."""
        node = Node(self._module, self._offset(first.range().start), self._offset(last.range().end))
        while inner := [
            scope
            for scope in self.file.scopes
            if scope.scope is node.scope and scope is not node.scope and scope.start <= node.start < scope.end
        ]:
            node.scope = inner[0]
            self.file.complete(node.scope)
        return node

    def _offset(self, position: Pos) -> int:
        before = self.lines[position.line][: position.column]
        return self.file.line_starts[position.line] + len(before.encode())
