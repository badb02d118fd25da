"""Where each node of a module lies, found in one pass of libcst's code generator."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import libcst as cst
from libcst._nodes.internal import CodegenState

from redproof.model import Source

_LINE_END = re.compile(rb"\r\n?|\n")
_BLANK = re.compile(rb"(?:\s|\\\r?\n)*")
_BOM = "\ufeff"
# Half of all nodes, and never asked for.
_SPACING = frozenset({cst.SimpleWhitespace, cst.Newline})


class Place:
    """A node, and the numbers of the tokens at which it starts and ends."""

    __slots__ = ("end", "function", "indent", "node", "outer_end", "outer_start", "parent", "start")

    def __init__(self, node: cst.CSTNode, parent: Place | None, start: int, indent: str) -> None:
        self.node = node
        self.parent = parent
        self.indent = indent
        self.function: str = parent.function if parent else ""
        if type(node) is cst.FunctionDef or type(node) is cst.ClassDef:
            self.function = f"{self.function}.{node.name.value}".lstrip(".")
        # The outer span takes in the parentheses, comma, comments and blanks that the node owns.
        self.outer_start = self.outer_end = self.start = start
        self.end = -1

    def lineage(self) -> Iterator[Place]:
        place: Place | None = self
        while place:
            yield place
            place = place.parent


class _Recorder(CodegenState):
    def __init__(self, module: cst.Module) -> None:
        super().__init__(module.default_indent, module.default_newline)
        self.places: dict[cst.CSTNode, Place] = {}
        self.open: list[Place] = []

    def before_codegen(self, node: cst.CSTNode) -> None:
        if type(node) not in _SPACING:
            parent = self.open[-1] if self.open else None
            place = self.places[node] = Place(node, parent, len(self.tokens), "".join(self.indent_tokens))
            self.open.append(place)

    def after_codegen(self, node: cst.CSTNode) -> None:
        if type(node) not in _SPACING:
            place = self.open.pop()
            place.outer_end = len(self.tokens)
            if place.end < 0:
                place.end = place.outer_end

    def record_syntactic_position(self, node: cst.CSTNode, **_: object) -> Any:
        return self

    def __enter__(self) -> None:
        self.open[-1].start = len(self.tokens)

    def __exit__(self, *_: object) -> None:
        self.open[-1].end = len(self.tokens)

    def pop_trailing_newline(self) -> None:
        if self.tokens:
            self.tokens[-1] = ""


class Layout:
    def __init__(self, module: cst.Module, source: Source) -> None:
        recorder = _Recorder(module)
        module._codegen(recorder)
        self.module = module
        self.encoding = source.encoding
        self.stored = source.text.encode(source.encoding)
        # In the order of the source, parents first.
        self.places = recorder.places
        tokens = [token.encode(source.encoding) for token in recorder.tokens]
        self.offsets = _offsets(tokens, self.stored, len(_BOM.encode()) if source.text[:1] == _BOM else 0)
        self.line_starts = [0, *(end.end() for end in _LINE_END.finditer(self.stored))]

    def span(self, node: cst.CSTNode) -> tuple[int, int]:
        place = self.places[node]
        return self.offsets[place.start], self.offsets[place.end]

    def outer_span(self, node: cst.CSTNode) -> tuple[int, int]:
        place = self.places[node]
        return self.offsets[place.outer_start], self.offsets[place.outer_end]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def line(self, node: cst.CSTNode) -> int:
        return self.line_at(self.span(node)[0])

    def lines(self, start: int, end: int) -> range:
        return range(self.line_at(start), self.line_at(max(start, end - 1)) + 1)

    def text(self, start: int, end: int) -> str:
        return self.stored[start:end].decode(self.encoding, "ignore")

    def code(self, node: cst.CSTNode, instead_of: cst.CSTNode) -> str:
        if type(node) is cst.Name and not node.lpar:
            return node.value
        state = CodegenState(self.module.default_indent, self.module.default_newline)
        state.increase_indent(self.places[instead_of].indent)
        node._codegen(state)
        return "".join(state.tokens)


def _offsets(tokens: list[bytes], stored: bytes, start: int) -> list[int]:
    if b"".join(tokens) == stored[start:]:
        return list(accumulate(map(len, tokens), initial=start))
    # libcst does not give back every blank as it was: it loses form feeds and the space in `except A :`.
    offsets = []
    for token in tokens:
        if stored.startswith(token, start):
            offsets.append(start)
            start += len(token)
        elif _BLANK.fullmatch(token):
            offsets.append(start)
        else:
            found = stored.find(token, start)
            if found < 0 or not _BLANK.fullmatch(stored, start, found):
                raise ValueError("libcst does not reproduce its text")
            offsets.append(found)
            start = found + len(token)
    return [*offsets, start]
