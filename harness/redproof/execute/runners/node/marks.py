"""Plants calls in the sources that tell which tests come to a mutant, whatever compiles them."""

import operator
import os
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from redproof.model import Edit
from redproof.project import CODE_SUFFIXES

if TYPE_CHECKING:
    from ast_grep_py import SgNode

# Text, so that it is valid as JavaScript and passes any type check as TypeScript.
_CALL = 'Function("(globalThis.redproofMark ?? globalThis.process?.redproofMark)?.({}, globalThis)")()'
_GRAMMARS = {".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "tsx"}
_BLOCKS = {"program", "statement_block", "switch_case", "switch_default"}
_FUNCTIONS = {"arrow_function", "method_definition", "function_expression", "function_declaration"}
_FUNCTIONS |= {"generator_function", "generator_function_declaration"}
_BRANCHING = {"if_statement", "else_clause", "for_statement", "for_in_statement", "while_statement"}
# These take effect whether or not the line that they are on is run.
_HOISTED = {"function_declaration", "generator_function_declaration", "import_statement", "export_statement"}


class Place(NamedTuple):
    """The marks of one edit."""

    # The start of the file.
    module: int
    # The start of the function that holds the edit. A test that never passes it cannot be affected.
    entry: int
    statement: int


class Marks:
    def __init__(self, pristine: Path, edits: Iterable[Edit]) -> None:
        self._numbers: dict[tuple[str, int, int, str], int] = {}
        self._texts: dict[str, str] = {}
        # An edit to a file that is not code has no place.
        self.places: dict[Edit, Place] = {}
        trees: dict[str, SgNode] = {}
        for edit in edits:
            if edit.path.endswith(CODE_SUFFIXES) and not edit.path.endswith(".py"):
                if edit.path not in trees:
                    self._texts[edit.path] = (pristine / edit.path).read_bytes().decode()
                    trees[edit.path] = _parse(edit.path, self._texts[edit.path])
                self.places[edit] = self._place(edit, trees[edit.path])

    def edits(self) -> list[Edit]:
        insertions: dict[tuple[str, int], list[str]] = {}
        # Outer nodes first, so that what they open is closed last.
        for (path, start, end, form), number in sorted(self._numbers.items(), key=lambda it: -it[0][2]):
            opening, _, closing = form.partition("…")
            insertions.setdefault((path, start), []).append(opening.replace("?", _CALL.format(number)))
            insertions.setdefault((path, end), []).insert(0, closing)
        offsets = {(path, at): len(self._texts[path][:at].encode()) for path, at in insertions}
        return [Edit(key[0], offsets[key], offsets[key], "".join(texts)) for key, texts in insertions.items()]

    def _place(self, edit: Edit, tree: SgNode) -> Place:
        start, end = _changed_span(self._texts[edit.path].encode(), edit)
        module = entry = statement = self._at_start(edit.path, tree)
        for parent, node in _descent(tree, start, end):
            kind = parent.kind()
            if node.kind() == "ambient_declaration":
                break
            if kind in _FUNCTIONS and node == parent.field("body"):
                entry = statement = self._at_start(edit.path, node)
            elif kind in _BLOCKS and _is_statement(node) and node.kind() not in _HOISTED:
                statement = self._mark(edit.path, node, "?;…")
            elif kind in _BRANCHING and node.kind().endswith("_statement") and _is_branch(parent, node):
                statement = self._mark(edit.path, node, "{?;…}")
            elif node.kind() == "statement_block":
                statement = self._at_start(edit.path, node)
        return Place(module, entry, statement)

    def _at_start(self, path: str, body: SgNode) -> int:
        if body.kind() not in _BLOCKS:
            return self._mark(path, body, "(?,…)")
        first = next((node for node in body.named_children() if _is_run(node)), None)
        if first:
            return self._mark(path, first, "?;…")
        end = body.range().end.index - (body.kind() != "program")
        return self._numbers.setdefault((path, end, end, "\n;?;…"), len(self._numbers))

    def _mark(self, path: str, node: SgNode, form: str) -> int:
        """In `form`, the question mark is the call, and the dots are the node."""
        return self._numbers.setdefault((path, *_span(node), form), len(self._numbers))


def _parse(path: str, text: str) -> SgNode:
    from ast_grep_py import SgRoot

    return SgRoot(text, _GRAMMARS.get(os.path.splitext(path)[1], "javascript")).root()


def _changed_span(stored: bytes, edit: Edit) -> tuple[int, int]:
    """In characters, and without the text that the edit only writes again."""
    old, new = stored[edit.start : edit.end].decode(errors="ignore"), edit.text
    before = _common_length(old, new)
    after = _common_length(old[before:][::-1], new[before:][::-1])
    start = len(stored[: edit.start].decode(errors="ignore"))
    return start + before, start + len(old) - after


def _common_length(one: str, other: str) -> int:
    return sum(takewhile(bool, map(operator.eq, one, other, strict=False)))


def _descent(node: SgNode, start: int, end: int) -> Iterator[tuple[SgNode, SgNode]]:
    """Each parent and child on the way down to a span. One over several statements ends at the first."""
    while True:
        children = [child for child in node.named_children() if child.kind() != "comment"]
        touched = [child for child in children if _span(child)[1] > start and _span(child)[0] <= end]
        if not touched:
            # What is added right at the end of a statement, such as a `catch`, is reached with it.
            ending = (child for child in children if _span(child)[1] == start and _is_statement(child))
            yield from ((node, child) for child in ending if node.kind() in _BLOCKS)
            return
        first, last = _span(touched[0])
        holds = first <= start and end <= last
        if holds or node.kind() in _BLOCKS:
            yield node, touched[0]
        if not holds:
            return
        node = touched[0]


def _span(node: SgNode) -> tuple[int, int]:
    return node.range().start.index, node.range().end.index


def _is_branch(parent: SgNode, node: SgNode) -> bool:
    return parent.kind() == "else_clause" or node in (parent.field("consequence"), parent.field("body"))


def _is_statement(node: SgNode) -> bool:
    return node.kind().endswith(("_statement", "_declaration")) and _is_run(node)


def _is_run(node: SgNode) -> bool:
    """A directive such as "use strict" is not, and has to stay first."""
    inner = node.named_children()
    is_directive = node.kind() == "expression_statement" and bool(inner) and inner[0].kind() == "string"
    return node.kind() not in ("comment", "hash_bang_line") and not is_directive
