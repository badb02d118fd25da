"""Recognises the calls and operators with which JavaScript builds strings, objects and arrays."""

import re
from functools import reduce

from redproof.analysis import syntax
from redproof.analysis.syntax import Call, Member, Name, Node, Other, Scope, Text
from redproof.analysis.values import span
from redproof.analysis.walking import in_snake_case, last_name

_STRING_NAME = re.compile(r"(.*_)?(prefix|suffix|separator|sep|name|type|kind)")
_KEEPS_SEPARATORS = {"toLowerCase", "toUpperCase", "trim", "toString"}
_BUILT = Text | syntax.Joined | syntax.Scrubbed


def added(whole: Other) -> Node:
    left, right = sides = whole.children
    if any(
        isinstance(side, _BUILT) or _STRING_NAME.fullmatch(in_snake_case(last_name(side))) for side in sides
    ):
        return Text(*span(whole), (*(left.parts if isinstance(left, Text) else [left]), right))
    return whole


def spread(node: Node) -> syntax.Spread:
    return node if isinstance(node, syntax.Spread) else syntax.Spread(*span(node), node)


def call(node: Call) -> Node:
    where = span(node)
    match node.callee, node.arguments:
        case Name(name="String"), [value] if not isinstance(value, syntax.Spread):
            return Text(*where, (value,))
        case Member(owner=Name(name="Object"), name="assign"), [_, *_]:
            return syntax.Table(*where, tuple(map(spread, node.arguments)), "implied")
        case Member(owner=Name(name="Object"), name="freeze"), [value]:
            return syntax.Choice(*where, (value,))
        case Member(owner=owner), _:
            return _method(node, owner)
    return node


def _method(node: Call, owner: Node) -> Node:
    where = span(node)
    match node.name, node.arguments:
        case "join", [Text(literal=str(new)) as replacement] if ":" not in new and (whole := _split(owner)):
            return syntax.Scrubbed(*where, whole, replacement)
        case "join", [separator] if last_name(owner) != "path":
            return syntax.Joined(*where, separator, owner)
        case "replace" | "replaceAll", [old, Text(literal=str(new)) as replacement] if ":" not in new:
            if _matches_colon(old):
                return syntax.Scrubbed(*where, owner, replacement)
            return Text(*where, (owner,)) if isinstance(owner, syntax.Scrubbed) else node
        case name, [] if name in _KEEPS_SEPARATORS and (name == "toString" or isinstance(owner, _BUILT)):
            return Text(*where, (owner,))
        case "map", [Scope(kind="lambda") as function]:
            for parameter in function.parameters:
                if parameter.position == 0 and not parameter.types:
                    item: Node = syntax.Element(*span(owner), owner)
                    parameter.types = (
                        reduce(lambda held, key: Member(*span(held), held, key), parameter.keys, item),
                    )
            return syntax.Mapped(*where, owner, function)
        case ("filter", [_]) | ("map", [Name(name="String")]):
            return syntax.Items(*where, (spread(owner),))
        case "concat", _ if isinstance(owner, _BUILT):
            return Text(*where, (owner, *node.arguments))
        case "bind", [_]:
            return syntax.Choice(*where, (owner,))
    return node


def _split(node: Node) -> Node | None:
    """The `x` of `x.split(":")`."""
    match node:
        case Call(callee=Member(owner=whole, name="split"), arguments=[separator]) if _matches_colon(
            separator
        ):
            return whole
    return None


def _matches_colon(pattern: Node) -> bool:
    if isinstance(pattern, Text):
        return pattern.literal == ":"
    # Only the plain forms, such as `/:/g`, `/\W+/g` and `/[^a-z0-9]/gi`, which Python reads alike.
    plain = re.fullmatch(r"/(\\?:|\\W|\[\^?(?:\\.|[^\[\]\\])+\])\+?/[a-z]*", pattern.text)
    try:
        return bool(plain and re.fullmatch(plain[1], ":"))
    except re.error:
        return False
