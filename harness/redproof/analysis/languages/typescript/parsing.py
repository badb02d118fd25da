"""Parses a file so that the tree's positions are its byte offsets."""

import re

from ast_grep_py import SgNode, SgRoot

from redproof.analysis.files import File
from redproof.analysis.language import UnreadableError

# The cost of a node's position grows with its column.
MOST_TOKENS_IN_LINE = 10_000

_MOST_REPAIRS = 20
_TYPES = ("interface_declaration", "type_alias_declaration", "ambient_declaration")
_ANY_TYPE = "type _=_;"
_LONG_LINE = re.compile(rb"^.{%d,}" % MOST_TOKENS_IN_LINE, re.MULTILINE)
_PUNCTUATION = re.compile(rb"[(\[{,;.=]")
_NOT_ASCII = re.compile(r"[^\x01-\x7f]+")
_LONE_RETURN = re.compile(r"\r(?!\n)")
# Valid code that the grammar refuses. Each match is read as spaces, which changes nothing that is traced.
_BEYOND_THE_GRAMMAR = re.compile(
    r"(?<=\bexport )type(?= \*)"
    r"|(?<=<)(?:in out|in|out)(?= [A-Z]\w*(?:[,>]| extends| =))"
    r"|(?<=\w)<(?:[^<>`$]|<(?:[^<>`$]|<[^<>`$]*>)*>){1,4000}>(?=`)"
    r"|<typeof import\([^()\n]*\)>(?=\()"
    r"|\bimport\([^()\n]*\)\.(?=[A-Z][\w.]*[<\[])"
    r"""|(?<=["'] )(?:assert|with) \{ *type: *["']\w+["'] *\}"""
)
# A bare ampersand in the text or in an attribute of an element.
_AMPERSAND = re.compile(r"(?<=[\w ])&(?= ?[A-Za-z]|\r?\n)")


def parsed(file: File) -> SgNode:
    for line in _LONG_LINE.finditer(file.code.replace(b"\r", b"\n")):
        if len(_PUNCTUATION.findall(line[0])) > MOST_TOKENS_IN_LINE:
            raise UnreadableError(f"line {file.line(line.start())} has over {MOST_TOKENS_IN_LINE:,} tokens")
    text = _LONE_RETURN.sub("\n", _NOT_ASCII.sub(_in_ascii, file.code.decode()))
    # JavaScript is read as TSX too, so that there is one shape of tree.
    grammar = "typescript" if file.path.endswith((".ts", ".mts", ".cts")) else "tsx"
    tree = SgRoot(text, grammar).root()
    if _faults(tree):
        text = _AMPERSAND.sub("|", _BEYOND_THE_GRAMMAR.sub(lambda found: _blank(found[0]), text))
        for fault in _faults(SgRoot(text, grammar).root())[:_MOST_REPAIRS]:
            # The grammar lags behind the language mostly in types, which tracing can do without.
            if declaration := next((each for each in fault.ancestors() if each.kind() in _TYPES), None):
                start, end = declaration.range().start.index, declaration.range().end.index
                text = (
                    text[:start]
                    + (_ANY_TYPE + _blank(text[start + len(_ANY_TYPE) : end]))[: end - start]
                    + text[end:]
                )
        tree = SgRoot(text, grammar).root()
        if faults := _faults(tree):
            raise UnreadableError(f"it does not parse at line {faults[0].range().start.line + 1}")
    return tree


def _blank(text: str) -> str:
    return re.sub(r"\S", " ", text)


def _in_ascii(found: re.Match[str]) -> str:
    """As many letters or spaces as the characters have bytes. All text is read from the file itself."""
    return "".join(
        (" " if each.isspace() or each == "\ufeff" else "_") * len(each.encode()) for each in found[0]
    )


def _faults(tree: SgNode) -> list[SgNode]:
    """What the parser skipped, and the tokens that it made up, which have no text."""
    made_up = tree.find_all(regex="^$", pattern="$$TOKEN") if tree.text().strip() else []
    return tree.find_all(kind="ERROR") + made_up
