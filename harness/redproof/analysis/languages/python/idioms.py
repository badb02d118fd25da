"""Recognises the calls and operators with which Python builds strings, dicts and lists."""

import ast
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from redproof.analysis import syntax
from redproof.analysis.names import bound_to
from redproof.analysis.syntax import Call, Characters, Member, Name, Node, Other, Placeholder, Text
from redproof.analysis.values import span
from redproof.analysis.walking import last_name

_PERCENT = re.compile(r"%%|%(?:\((?P<key>\w+)\))?(?:[sr]|(?P<format>[-+#0 ]*\d*(?:\.\d+)?[a-zA-Z]))")
_BRACES = re.compile(r"\{\{|\}\}|\{(?P<key>\w*)(?P<path>[.\[][^{}!:]*)?(?:![rsa])?(?::(?P<format>[^{}]*))?\}")
_STRING_NAME = re.compile(r"[A-Z][A-Z0-9_]*|(?i:.*(prefix|suffix|separator)|sep)")
_KEEPS_SEPARATORS = {"lower", "upper", "casefold", "strip"}
_ADAPTERS = {"sync_to_async", "async_to_sync"}
# With the position of the function that each one calls.
_RUNNERS = {"partial": 0, "to_thread": 0, "run_in_threadpool": 0}

# Gives the value for each field of a template, in their order.
Arguments = Callable[[re.Match[str]], Node | None]


def operation(whole: Other, operator: ast.operator) -> Node:
    left, right = sides = whole.children
    if isinstance(operator, ast.Add) and any(
        isinstance(side, syntax.Items | syntax.Mapped) for side in sides
    ):
        return syntax.Items(*span(whole), tuple(syntax.Spread(*span(side), side) for side in sides))
    if isinstance(operator, ast.Add) and _are_strings(left, right):
        return Text(*span(whole), (*(left.parts if isinstance(left, Text) else [left]), right))
    if isinstance(operator, ast.BitOr):
        return syntax.Table(
            *span(whole), tuple(syntax.Spread(*span(side), side) for side in sides), "implied"
        )
    if isinstance(operator, ast.Mod):
        return _formatted(whole, left, _PERCENT, lambda: _keyed_or_in_turn(right))
    return whole


def call(node: Call) -> Node:
    where, entries = span(node), node.keywords.entries
    if isinstance(node.callee, Member):
        return _method(node, node.callee.owner)
    match node.name, node.arguments:
        case "str", [value] if not isinstance(value, syntax.Spread):
            return Text(*where, (value,))
        case "dict", [] | [_]:
            spread = (syntax.Spread(*span(each), each) for each in node.arguments)
            return syntax.Table(*where, (*spread, *entries), "implied")
        case ("list" | "tuple", [items]) | ("filter", [_, items]) | ("map", [Name(name="str"), items]):
            return syntax.Items(*where, (syntax.Spread(*span(items), items),))
        case "super", _:
            classes = (scope for scope in node.scope.outwards() if scope.kind == "class")
            return syntax.Typed(*where, next((scope.bases for scope in classes), ()))
        case "cast", [_, value]:
            return syntax.Choice(*where, (value,))
    return node


def implied_call(node: Call) -> Call | None:
    """The call that `partial(f, x)`, `to_thread(f, x)` or `sync_to_async(f)(x)` makes of `f(x)`.

    So does `g(x)`, after `g = owner.f`.
    """
    callee = node.callee
    match bound_to(callee) if isinstance(callee, Name) else []:
        case [Member() as method]:
            return replace(node, callee=method)
    if isinstance(callee, Call) and callee.name in _ADAPTERS and callee.arguments:
        return replace(node, callee=callee.arguments[0])
    skipped = _RUNNERS.get(node.name)
    if skipped is None or len(node.arguments) <= skipped:
        return None
    # A partial runs later, and so outside of any handler that is around it here.
    statement = None if node.name == "partial" else node.statement
    function, *arguments = node.arguments[skipped:]
    return replace(node, callee=function, arguments=tuple(arguments), statement=statement)


def _method(node: Call, owner: Node) -> Node:
    where = span(node)
    match node.name, node.arguments:
        case "join", [items] if last_name(owner) != "path":
            return syntax.Joined(*where, owner, items)
        case "format", _:
            return _formatted(node, owner, _BRACES, lambda: _format_arguments(node))
        case "format_map", [table]:
            return _formatted(node, owner, _BRACES, lambda: _keyed_or_in_turn(table))
        case "replace", [Text(literal=":"), Text(literal=str(new)) as replacement] if ":" not in new:
            return syntax.Scrubbed(*where, owner, replacement)
        case "sub", [Text(literal=str(pattern)), Text(literal=str(new)) as replacement, subject] if (
            ":" not in new and _matches_colon(pattern)
        ):
            return syntax.Scrubbed(*where, subject, replacement)
        case "replace", [Text(literal=str(old)), Text()] if ":" not in old and isinstance(
            owner, Text | syntax.Scrubbed
        ):
            return Text(*where, (owner,))
        case name, [] if name in _KEEPS_SEPARATORS and _is_string(owner):
            return Text(*where, (owner,))
        case "copy", [] if not node.keywords.entries:
            return syntax.Choice(*where, (owner,))
        case "get" | "pop", [Text(literal=str(key)), *default] if isinstance(owner, Name):
            return syntax.Choice(*where, (Member(*where, owner, key), *default), fallback=True)
    return node


def _are_strings(*sides: Node) -> bool:
    if any(isinstance(side, syntax.Constant) for side in sides):
        return False
    return any(_is_string(side) or _STRING_NAME.fullmatch(last_name(side)) for side in sides)


def _is_string(node: Node) -> bool:
    if isinstance(node, syntax.Formatted):  # `%` is also the remainder
        return isinstance(node.unfilled, Call) or bool(_STRING_NAME.fullmatch(last_name(node.template)))
    return isinstance(node, Text | syntax.Joined | syntax.Scrubbed)


def _matches_colon(pattern: str) -> bool:
    try:
        return bool(re.fullmatch(pattern, ":"))
    except re.error, OverflowError:
        return False


def _formatted(
    whole: Node, template: Node, fields: re.Pattern[str], arguments: Callable[[], Arguments]
) -> Node:
    def fill(text: Text) -> Text:
        return _filled(whole, text, fields, arguments())

    if isinstance(template, Text) and template.literal is not None:
        return fill(template)
    return (
        syntax.Formatted(*span(whole), template, whole, fill)
        if isinstance(template, Name | Member)
        else whole
    )


def _keyed_or_in_turn(given: Node) -> Arguments:
    values = iter(given.items if isinstance(given, syntax.Items) else [given])
    return lambda field: Member(*span(given), given, field["key"]) if field["key"] else next(values, None)


def _format_arguments(node: Call) -> Arguments:
    named = {each.key: each.value for each in node.keywords.entries if isinstance(each, syntax.Entry)}
    plain = itertools.takewhile(lambda each: not isinstance(each, syntax.Spread), node.arguments)
    named |= {str(index): each for index, each in enumerate(plain)}
    counter = itertools.count()

    def argument(field: re.Match[str]) -> Node | None:
        value = named.get(field["key"] or str(next(counter)))
        return None if field["path"] else value

    return argument


def _filled(whole: Node, template: Text, fields: re.Pattern[str], argument: Arguments) -> Text:
    def parts(run: Characters) -> Iterator[Node]:
        def between(start: int, end: int) -> tuple[syntax.Scope, int, int]:
            return run.scope, *(run.start + len(run.value[:each].encode()) for each in (start, end))  # type: ignore[return-value]

        position = 0
        for field in fields.finditer(run.value):
            yield Characters(*between(position, field.start()), run.value[position : field.start()])
            position = field.end()
            if field[0] in ("%%", "{{", "}}"):
                yield Characters(*between(position, position), field[0][0])
            else:
                value = argument(field) or Other(*span(whole))
                yield Placeholder(*between(*field.span()), value, field["format"] or "")
        yield Characters(*between(position, len(run.value)), run.value[position:])

    runs = (run for run in template.parts if isinstance(run, Characters))
    found = (part for run in runs for part in (parts(run) if run.start < run.end else [run]))
    return Text(*span(whole), tuple(part for part in found if not isinstance(part, Characters) or part.value))
