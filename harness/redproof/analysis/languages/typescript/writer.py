"""Writes the TypeScript and JavaScript of mutants and twins, so that they still type-check."""

import json
import re
from collections.abc import Sequence

from redproof.analysis import syntax
from redproof.analysis.language import Code, Edits
from redproof.analysis.languages.typescript import handling, nodes
from redproof.analysis.languages.typescript.layout import is_typed, quote
from redproof.analysis.languages.typescript.manifests import Manifests
from redproof.analysis.syntax import Call, Handler, Node, Scope, Statement
from redproof.analysis.values import Absent
from redproof.analysis.walking import is_plain_name, walk

_LIBRARY_CALLS = ("add", "addBulk")
# Without a semicolon, these would continue the statement before them.
_CONTINUES = re.compile(rb"\s*[(\[`+\-/<]")


class TypeScriptWriter:
    def __init__(self, manifests: Manifests) -> None:
        self._manifests = manifests

    def literal(self, value: object, at: Node) -> Code:
        text = _spelt(value, at)
        if isinstance(value, str) and value.isdigit():
            text = _fitted(text, at)
        return Code(self._keeping_names(at, text))

    def string(self, parts: Sequence[str | Code], at: Node) -> Code:
        if not any(isinstance(part, Code) for part in parts):
            return Code(_spelt("".join(map(str, parts)), at))
        text = "`" + "".join(f"${{{each.text}}}" if isinstance(each, Code) else each for each in parts) + "`"
        text = _fitted(text, at) if isinstance(parts[0], Code) else text
        return Code(text if at.text in text else self._keeping_names(at, text))

    def unique(self, at: Node) -> Code:
        return Code("Math.random().toString(36).slice(2)")

    def random(self, at: Node) -> Code:
        return Code(self._keeping_names(at, _fitted(self.unique(at).text, at)))

    def operand(self, node: Node) -> Code:
        is_closed = is_plain_name(node) or isinstance(node, Call) or re.fullmatch(r"\w+\([^()]*\)", node.text)
        return Code(node.text if is_closed else f"({node.text})")

    def with_argument(self, call: Call, place: Sequence[str], position: int | None, value: Code) -> Edits:
        assert isinstance(call, nodes.Call)
        if position is None or position < len(call.arguments):
            return ()
        for key in reversed(place[1:]):
            value = Code(f"{{ {_entry(key, value, call)} }}")
        passed = ["undefined"] * (position - len(call.arguments)) + [value.text]
        return (
            call.file.edit(call.last_end, call.last_end, ", " * bool(call.arguments) + ", ".join(passed)),
        )

    def with_entry(self, table: Node, key: str, value: Code) -> Edits:
        entry = _entry(key, value, table)
        if not isinstance(table, syntax.Table) or table.form != "literal":
            return (table.replaced(f"{{ ...{self.operand(table).text}, {entry} }}"),)
        if not table.entries:
            return (table.replaced(f"{{ {entry} }}"),)
        end = table.entries[-1].end
        return (table.file.edit(end, end, f", {entry}"),)

    def characters(self, text: str, at: syntax.Placeholder) -> Code:
        kept = self._keeping_names(at.value, spelt := _spelt(text, at))
        return Code(text if kept == spelt else f"${{{kept}}}")

    def unawaited(self, call: Call) -> Edits:
        statement, keyword = call.statement, call.awaited
        whole = call.awaiting if isinstance(call, nodes.Call) else None
        if not (isinstance(statement, nodes.Statement) and keyword and whole):
            return ()
        is_all = statement.operand and (statement.operand.start, statement.operand.end) == (
            whole.start,
            whole.end,
        )
        if is_all and statement.kind == "expression":
            return (keyword.replaced("void " if _CONTINUES.match(call.file.code, keyword.end) else ""),)
        if is_all and statement.form in ("return", "body"):
            # The caller still gets the promise; only a `try` here loses sight of it.
            own = (each for each in statement.outwards() if each.scope is call.scope)
            return (keyword.replaced(""),) if any(each.block.handlers for each in own) else ()
        return () if is_typed(call.file) else (keyword.replaced(""),)

    def dropped(self, statement: Statement) -> Edits:
        assert isinstance(statement, nodes.Statement)
        if self._refuses_unused_names(statement):
            return (statement.replaced(f"{{ if (false as boolean) {statement.text} }}"),)
        is_needed = statement.is_bare or _CONTINUES.match(statement.file.code, statement.end)
        return (statement.replaced("{}" if is_needed else ""),)

    def renamed(self, function: Scope, suffix: str) -> Edits:
        return ()  # no library here knows a task by the name of its function

    def regardless(self, condition: Node, *, outcome: bool) -> Code:
        return Code(self.operand(condition).text + (" || true" if outcome else " && false"))

    def unserialisable(self, serialiser: str) -> Code:
        return Code("BigInt(1)")

    def logging(self, handler: Handler, *, swallow: bool) -> Edits:
        keeps_names = self._refuses_unused_names(handler)
        return tuple(
            edit
            for each in handler.raises
            if isinstance(each, nodes.Statement)
            for edit in handling.logging(each, self._log(each), swallow=swallow, keeps_names=keeps_names)
        )

    def caught(self, call: Call, statement: Statement, *, swallow: bool) -> Edits:
        assert isinstance(statement, nodes.Statement)
        return handling.caught(call, statement, self._log(call), swallow=swallow)

    def _log(self, at: Node) -> str:
        is_declared = not is_typed(at.file) or self._manifests.declares_console(at.file.path)
        return "console.error" if is_declared else 'Reflect.get(globalThis, "console").error'

    def _keeping_names(self, old: Node, new: str) -> str:
        """Still mentions what it replaces, where the compiler would refuse a name that is left unused."""
        has_names = not isinstance(old, Absent) and any(isinstance(each, syntax.Name) for each in walk(old))
        return f"(void ({old.text}), {new})" if has_names and self._refuses_unused_names(old) else new

    def _refuses_unused_names(self, at: Node) -> bool:
        return is_typed(at.file) and self._manifests.refuses_unused_names(at.file.path)


def _spelt(value: object, at: Node) -> str:
    if isinstance(value, Code):
        return value.text
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key}: {_spelt(each, at)}' for key, each in value.items())} }}"
    text = "undefined" if value is None else json.dumps(value)
    return text if "'" in text or "\\" in text else text.replace('"', quote(at.file))


def _fitted(string: str, at: Node) -> str:
    """For a string in the place of what may be a number, which only the id itself is sure not to be."""
    is_id = isinstance(at, nodes.Shorthand) and at.name == "jobId"
    is_id = is_id or at.file.code[: at.start].rstrip().endswith((b"jobId:", b"+"))
    return f"({string} as never)" if is_typed(at.file) and not is_id else string


def _entry(key: str, value: Code, at: Node) -> str:
    """A wrapper's own type for its options may lack the key. A spread `object` fits any."""
    around = (call for scope in at.scope.outwards() for call in scope.calls if call.holds(at))
    is_known = any(call.name in _LIBRARY_CALLS for call in around)
    entry = f"{key}: {value.text}"
    return entry if is_known or not is_typed(at.file) else f"...({{ {entry} }} as object)"
