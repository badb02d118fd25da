"""A replacement from the settings, filled in with what a match captured.

ast-grep's Python binding leaves this to its caller.
"""

import re
import textwrap
from itertools import pairwise

from ast_grep_py import SgNode, SgRoot

from redproof.discover.own.patterns import METAVARIABLE, PatternError, as_code
from redproof.discover.own.trees import Tree, descendants, indent_of, lines_inside_strings
from redproof.model import Edit
from redproof.project.settings import nearest

_OPERATIONS = {
    *("binary_operator", "boolean_operator", "comparison_operator", "not_operator", "unary_operator"),
    *("conditional_expression", "await", "binary_expression", "unary_expression", "ternary_expression"),
    *("await_expression", "as_expression"),
}
_LOOSE = _OPERATIONS | {"lambda", "arrow_function", "named_expression"}
# These bind their first part tightly.
_ACCESSES = {
    *("attribute", "call", "subscript"),
    *("member_expression", "call_expression", "subscript_expression", "non_null_expression"),
}
_BLOCKS = {"program", "statement_block", "switch_case", "switch_default"}


class MisfitError(Exception):
    """The replacement cannot stand where the match is. The message says why."""


class Template:
    def __init__(self, written: str, captures: set[str], language: str) -> None:
        self._text = textwrap.dedent(written).strip()
        for name in METAVARIABLE.findall(self._text):
            if name not in captures:
                hint = f"; the nearest one is {nearest(name, sorted(captures))}" if captures else ""
                raise PatternError(f"uses {name}, which the pattern does not capture{hint}")
        root = SgRoot(as_code(self._text), language).root()
        self._verbatim = lines_inside_strings(root)
        self._operands = {
            node.range().start.index for node in descendants(root) if node.is_leaf() and _is_operand(node)
        }
        self._statements = [each for each in root.named_children() if each.kind() != "comment"]
        indents = (len(indent_of(line)) for line in self._text.split("\n"))
        self._step = " " * min(filter(None, indents), default=4)

    def edit(self, tree: Tree, match: SgNode) -> Edit:
        last, text = match, self._filled(tree, match)
        if not text and _statement(match):
            text = "pass" if tree.grammar == "python" else ";"
        elif not text and (following := match.next()) and following.kind() == ",":
            last = following
        elif _is_operand(match) and self._is_loose(match):
            text = f"({text})"
        elif len(self._statements) > 1 or (METAVARIABLE.fullmatch(self._text) and _statement(match) is match):
            text = _as_statements(tree, match, text)
        return tree.node(match, last).replaced(text.replace("\n", tree.newline))

    def _filled(self, tree: Tree, match: SgNode) -> str:
        indent = tree.indent(match)
        uses_tabs = "\t" in indent or "\n\t" in match.text()
        text, position = "", 0
        for found in (*METAVARIABLE.finditer(self._text), None):
            first, *rest = self._text[position : found and found.start()].split("\n")
            text += first
            for number, line in enumerate(rest, self._text.count("\n", 0, position) + 1):
                own = indent_of(line)
                moved = indent + (own.replace(self._step, "\t") if uses_tabs else own) + line[len(own) :]
                text += "\n" + (line if number in self._verbatim else moved)
            if found:
                here = indent_of((indent + text).rpartition("\n")[2])
                captured = _captured(tree, match, found[0], here, is_operand=found.start() in self._operands)
                text, position = text + captured, found.end()
                if not captured and (comma := re.match(r"\s*,\s*", self._text[position:])):
                    position += comma.end()
                elif not captured:
                    text = re.sub(r",\s*\Z", "", text)
        return text

    def _is_loose(self, match: SgNode) -> bool:
        if METAVARIABLE.fullmatch(self._text):
            return any(each.kind() in _LOOSE for each in _nodes(match, self._text))
        return any(part.kind() in _LOOSE for each in self._statements for part in each.named_children())


def _nodes(match: SgNode, metavariable: str) -> list[SgNode]:
    name = metavariable.lstrip("$")
    if not metavariable.startswith("$$$"):
        return [node] if (node := match.get_match(name)) else []
    nodes = match.get_multiple_matches(name)
    # A last comment would swallow whatever the replacement puts after it.
    while nodes and nodes[-1].kind() in (",", "comment"):
        nodes.pop()
    return nodes


def _captured(tree: Tree, match: SgNode, metavariable: str, indent: str, *, is_operand: bool) -> str:
    nodes = _nodes(match, metavariable)
    if not nodes:
        return ""
    start, old = nodes[0].range().start, tree.indent(nodes[0])
    lines = tree.text[start.index : nodes[-1].range().end.index].split("\n")
    verbatim = {start.line}.union(*map(lines_inside_strings, nodes))
    text = "\n".join(
        indent + line.removeprefix(old) if line.startswith(old) and line and number not in verbatim else line
        for number, line in enumerate(lines, start.line)
    )
    only = nodes[0] if len(nodes) == 1 else None
    needs_brackets = only and ((is_operand and only.kind() in _LOOSE) or _leans_on_brackets(tree, only))
    return f"({text})" if needs_brackets else text


def _leans_on_brackets(tree: Tree, node: SgNode) -> bool:
    """Whether it is a Python expression that breaks its line outside of any brackets of its own."""
    if tree.grammar != "python" or node.kind() not in {*_LOOSE, *_ACCESSES, "concatenated_string"}:
        return False
    parts = node.children()
    is_broken = any(one.range().end.line != other.range().start.line for one, other in pairwise(parts))
    if is_broken and node.kind() != "subscript":
        return True
    return any(_leans_on_brackets(tree, part) for part in parts)


def _as_statements(tree: Tree, match: SgNode, text: str) -> str:
    """Several statements must all stay under whatever governed the one that they replace."""
    statement = _statement(match)
    if not statement:
        raise MisfitError("several statements cannot replace a part of one")
    if tree.grammar != "python":
        parent = statement.parent()
        return text if parent and parent.kind() in _BLOCKS else f"{{ {text} }}"
    if "\n" in text and match.range().start.column != len(tree.indent(match)):
        raise MisfitError("several lines cannot replace a statement that shares its line")
    return text


def _statement(node: SgNode) -> SgNode | None:
    """The statement that consists of just this node."""
    parent = node.parent()
    if parent and parent.kind() == "expression_statement" and len(parent.named_children()) == 1:
        return parent
    return node if node.kind().endswith(("_statement", "_declaration", "_definition")) else None


def _is_operand(node: SgNode) -> bool:
    parent = node.parent()
    kind = parent.kind() if parent else ""
    return kind in _OPERATIONS or (kind in _ACCESSES and not node.prev())
