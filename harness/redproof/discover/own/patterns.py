"""An ast-grep pattern or rule from the settings: checked once, then sought in the sources."""

import re
from collections.abc import Iterator
from itertools import product
from textwrap import dedent
from typing import Any, cast

from ast_grep_py import Config, SgNode, SgRoot

from redproof.analysis.program import Program
from redproof.discover.own.trees import Tree, descendants, grammar_of, parses

METAVARIABLE = re.compile(r"\$\$\$(?:[A-Z_][A-Z0-9_]*)?|\$\$?[A-Z_][A-Z0-9_]*")
LONGEST_CODE = 10_000

_LAST_ITEMS = re.compile(r"(,\s*\$\$\$[A-Z0-9_]*)(?=\s*[)\]}])")
_MOST_OPTIONAL_ENDS = 4
_CAUSE = re.compile(r"^ {4}\d: (.*)", re.MULTILINE)


class PatternError(Exception):
    """The message is shown after the name of the setting."""


def as_code(text: str) -> str:
    """With a plain name of the same length for each metavariable."""
    return METAVARIABLE.sub(lambda found: found[0].replace("$", "_"), text)


def require_code(text: str, language: str, *, whole: bool = True) -> None:
    if len(text) > LONGEST_CODE:
        raise PatternError(f"is longer than {LONGEST_CODE:,} characters")
    grammars = ("python",) if language == "python" else ("typescript", "tsx")
    if whole and not any(parses(as_code(dedent(text).strip()), grammar) for grammar in grammars):
        raise PatternError(
            f'does not parse with `language = "{language}"`; write a whole expression or statement,'
            f" with metavariables in capitals, such as $NAME: {text}"
        )


class Pattern:
    def __init__(self, written: str | dict[str, Any], language: str) -> None:
        self._is_python = language == "python"
        self._words: list[str] = []
        if isinstance(written, str):
            written = dedent(written).strip()
            require_code(written, language)
            self._words = _words(written, language)
            rule: dict[str, Any] = {"any": [{"pattern": each} for each in _spellings(written)]}
        else:
            rule = written
        self._config = cast(Config, {"rule": rule})
        self.captures = {name for name in _metavariables(written) if name.lstrip("$")[:1].isalpha()}
        refusal = self._refused_by(language)
        if refusal and (self._is_python or self._refused_by("tsx")):
            raise PatternError(f"is refused by ast-grep: {refusal}")

    def matches(self, program: Program) -> Iterator[tuple[Tree, SgNode]]:
        paths = [
            path
            for path in (program.paths_with(self._words[0]) if self._words else program.sources)
            if path.endswith(".py") == self._is_python and (program.near is None or path in program.near)
        ]
        usable = {grammar for grammar in set(map(grammar_of, paths)) if not self._refused_by(grammar)}
        for path in paths:
            module = program.module(path) if grammar_of(path) in usable else None
            if module and all(word.encode() in module.file.code for word in self._words):
                tree = Tree(module)
                yield from ((tree, match) for match in tree.root.find_all(self._config))

    def _refused_by(self, grammar: str) -> str | None:
        try:
            SgRoot("", grammar).root().find(self._config)
        except Exception as error:  # ast-grep raises the base class for a malformed rule
            told = str(error).partition("Stack backtrace")[0]
            return str((_CAUSE.findall(told) or [told])[-1]).strip()
        return None


def _spellings(pattern: str) -> list[str]:
    """To ast-grep, `f(a, $$$REST)` requires the comma. People mean `f(a)` by it as well."""
    pieces = _LAST_ITEMS.split(pattern, maxsplit=_MOST_OPTIONAL_ENDS)
    choices = [(piece, "") if index % 2 else (piece,) for index, piece in enumerate(pieces)]
    return ["".join(each) for each in product(*choices)]


def _words(pattern: str, grammar: str) -> list[str]:
    """Names that a file must hold to be worth parsing, the longest first."""
    nodes = descendants(SgRoot(as_code(pattern), grammar).root())
    spans = (node.range() for node in nodes if node.is_leaf() and node.kind().endswith("identifier"))
    names = {pattern[span.start.index : span.end.index] for span in spans}
    return sorted((name for name in names if "$" not in name), key=lambda name: (-len(name), name))


def _metavariables(rule: object) -> Iterator[str]:
    if isinstance(rule, str):
        yield from METAVARIABLE.findall(rule)
    elif isinstance(rule, dict):
        yield from _metavariables([value for key, value in rule.items() if key not in ("not", "regex")])
    elif isinstance(rule, list):
        for each in rule:
            yield from _metavariables(each)
