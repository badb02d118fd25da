"""Writes the Python of mutants and twins."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count

from redproof.analysis import syntax
from redproof.analysis.files import File
from redproof.analysis.language import Code, Edits
from redproof.analysis.languages.python.layout import LogicalLine, new_lines
from redproof.analysis.syntax import Call, Handler, Node, Scope, Statement
from redproof.analysis.walking import is_plain_name

_IMPORT = rb"import (%b)\s*$"
_FITS_IN_FIELD = re.compile(r"[\w.()\[\], ]+")
_LOGGER = re.compile(
    rb"^(\w+)(?: *: *[\w.]+)? *= *(?:\w+\.)*(?:getLogger|get_logger|get_task_logger)\("
    rb"|^from loguru import (logger)\s",
    re.MULTILINE,
)


class PythonWriter:
    def literal(self, value: object, at: Node) -> Code:
        if isinstance(value, Code):
            return value
        if isinstance(value, dict):
            entries = (
                f"{self.literal(key, at).text}: {self.literal(each, at).text}" for key, each in value.items()
            )
            return Code(f"{{{', '.join(entries)}}}")
        if not isinstance(value, str):
            return Code(repr(value))
        quote = next((quote for quote in "\"'" if quote not in _quotes_around(at)), None)
        if quote and value.isprintable() and not re.search(r"""['"\\]""", value):
            return Code(quote + value + quote)
        return Code(f"bytes({list(value.encode())}).decode()" if _quotes_around(at) else repr(value))

    def string(self, parts: Sequence[str | Code], at: Node) -> Code:
        codes = [part.text for part in parts if isinstance(part, Code)]
        if not codes:
            return self.literal("".join(map(str, parts)), at)
        if len(parts) > 1 and all(map(_FITS_IN_FIELD.fullmatch, codes)) and not _quotes_around(at):
            return Code(
                'f"' + "".join(f"{{{each.text}}}" if isinstance(each, Code) else each for each in parts) + '"'
            )
        text = " + ".join(
            f"str({each.text})" if isinstance(each, Code) else self.literal(each, at).text for each in parts
        )
        return Code(f"({text})" if at.file.code[at.end : at.end + 1] in (b".", b"[") else text)

    def unique(self, at: Node) -> Code:
        if _is_imported(at.file, rb"from uuid import (?:\w+, )*(uuid4)\b(?! as)"):
            return Code("uuid4().hex")
        module = f"__import__({self.literal('uuid', at).text})"
        return Code(f"{'uuid' if _is_imported(at.file, _IMPORT % b'uuid') else module}.uuid4().hex")

    def random(self, at: Node) -> Code:
        return Code(f"__import__({self.literal('os', at).text}).urandom(16).hex()")

    def operand(self, node: Node) -> Code:
        is_closed = is_plain_name(node) or isinstance(node, Call) or re.fullmatch(r"\w+\([^()]*\)", node.text)
        return Code(node.text if is_closed and "\n" not in node.text else f"({node.text})")

    def with_argument(self, call: Call, place: Sequence[str], position: int | None, value: Code) -> Edits:
        name, *keys = place
        for key in reversed(keys):
            value = Code(f"{{{self.literal(key, call).text}: {value.text}}}")
        passed = sorted((*call.arguments, *call.keywords.entries), key=lambda each: each.start)
        if passed and passed[-1].end == call.end:  # a lone generator, which shares the call's brackets
            return ()
        is_next = position == len(passed) and not any(
            isinstance(each, syntax.Entry | syntax.Spread) for each in passed
        )
        return _appended(call, passed, value.text if is_next else f"{name}={value.text}")

    def with_entry(self, table: Node, key: str, value: Code) -> Edits:
        entry = f"{self.literal(key, table).text}: {value.text}"
        if isinstance(table, syntax.Table) and table.form == "literal":
            return _appended(table, table.entries, entry)
        return (table.replaced(f"{{**({self.operand(table).text} or {{}}), {entry}}}"),)

    def characters(self, text: str, at: syntax.Placeholder) -> Code:
        return Code(text)

    def unawaited(self, call: Call) -> Edits:
        return (call.awaited.replaced(""),) if call.awaited else ()

    def dropped(self, statement: Statement) -> Edits:
        return (statement.replaced("pass"),)

    def renamed(self, function: Scope, suffix: str) -> Edits:
        file, name = function.file, function.name
        head = re.compile(rb"def\s+" + re.escape(name.encode())).search(file.code, function.start)
        if not head or file.column(function.start) > 1:
            return ()
        line_end = re.search(rb"\r\n?|\n", file.code)
        alias = f"{line_end[0].decode() if line_end else chr(10)}{name} = {name}{suffix}"
        return file.edit(head.end(), head.end(), suffix), file.edit(function.end, function.end, alias)

    def regardless(self, condition: Node, *, outcome: bool) -> Code:
        return Code(self.operand(condition).text + (" or True" if outcome else " and False"))

    def unserialisable(self, serialiser: str) -> Code:
        return Code("object()" if serialiser == "json" else "(tag for tag in ())")

    def logging(self, handler: Handler, *, swallow: bool) -> Edits:
        return tuple(
            each.replaced(new_lines(each, _handling(each, "Failed", None if swallow else each.text)))
            for each in handler.raises
        )

    def caught(self, call: Call, statement: Statement, *, swallow: bool) -> Edits:
        body = _handling(statement, "Enqueue failed", None if swallow else "raise")
        return LogicalLine(statement).nested("try:", "except Exception:", body)


def _handling(statement: Statement, message: str, raising: str | None) -> list[str]:
    function = statement.scope
    *imports, logger = _logger(function)
    log = [*imports, f'{logger}.exception("{message}")']
    if raising:
        return [*log, raising]
    leaving = "return False" if function.returns_boolean else "return"
    return [*log, leaving] if function.kind == "function" else log


def _logger(scope: Scope) -> tuple[str, ...]:
    """Any import that it needs, and then the logger: the module's own if it has one."""
    if scope.kind == "function" and (own := _module_logger(scope.file)):
        return (own,)
    # An import would hide any other thing of its name from the whole scope.
    names = chain(["logging"], ("stdlib_logging" + "_" * length for length in count()))
    name = next(name for name in names if not re.search(rf"(?<![\w.]){name}\b", scope.text))
    return "import logging" + f" as {name}" * (name != "logging"), f"{name}.getLogger(__name__)"


@lru_cache(maxsize=4)
def _module_logger(file: File) -> str | None:
    """Only under a name that nothing else in the file can have."""
    found = _LOGGER.search(file.code)
    if found and _bare_uses(file, name := found[1] or found[2]) == 1:
        return name.decode()
    return "logging.getLogger(__name__)" if _is_imported(file, _IMPORT % b"logging") else None


def _is_imported(file: File, statement: bytes) -> bool:
    """At the top level, under a name that nothing else in the file can have."""
    found = re.search(b"^" + statement, file.code, re.MULTILINE)
    return found is not None and _bare_uses(file, found[1]) == 1


def _bare_uses(file: File, name: bytes) -> int:
    """Those that might bind it: all but reading an attribute of it, and calling it."""
    return len(re.findall(rb"(?:(?<=def )%b\b|(?<![\w.])%b\b(?![.(]))" % (name, name), file.code))


def _quotes_around(node: Node) -> str:
    """The quotation marks of the f-strings that the node is inside of."""
    scope = next(each for each in node.scope.outwards() if each.kind not in ("lambda", "loop"))
    earlier = node.file.strings_from(scope.start, node.start)
    return "".join(chr(node.file.code[end - 1]) for _, end in earlier if node.end < end)


def _appended(brackets: Node, items: Sequence[Node], text: str) -> Edits:
    file, closing = brackets.file, brackets.end - 1
    if not items:
        return (file.edit(closing, closing, text),)
    last = items[-1]
    after = re.sub(rb"#[^\r\n]*", b"", file.code[last.end : closing])
    if b")" in after:
        return (file.edit(closing, closing, f" {text}" if b"," in after else f", {text}"),)
    return (file.edit(last.end, last.end, f", {text}"),)
