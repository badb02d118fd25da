"""Writes the handlers that log an error, and then return or throw.

A function that gives a value returns `undefined as never`, which every type accepts.
"""

import re

from redproof.analysis.language import Edits
from redproof.analysis.languages.typescript.layout import indented, is_typed, new_line, quote, step
from redproof.analysis.languages.typescript.nodes import Function, Statement
from redproof.analysis.syntax import Call, Node, Scope


def logging(statement: Statement, log: str, *, swallow: bool, keeps_names: bool) -> Edits:
    """What was thrown is logged, so that the names in it stay in use."""
    operand, relay = statement.operand, statement.relay
    assert operand
    if not swallow:
        raising = f"return {operand.text};" if statement.form == "body" else statement.text
        lines = [f"{log}({_quoted('Failed', statement)});", raising]
    elif relay and statement.value:
        arguments = statement.file.code[relay.end : statement.value.end].decode()
        lines = [f"void {relay.text};"] * keeps_names + [f"{log}{arguments.removeprefix('?.')};"]
        lines += _leaving(statement.scope)
    else:
        lines = [f"{log}({operand.text});", *_leaving(statement.scope)]
    if statement.is_bare or statement.form == "body":
        return (statement.replaced(f"{{ {' '.join(lines)} }}"),)
    return (statement.replaced(new_line(statement).join(lines)),)


def caught(call: Call, statement: Statement, log: str, *, swallow: bool) -> Edits:
    function, operand = statement.scope, statement.operand
    logged = f"{log}({_quoted('Enqueue failed', call)}, error);"
    if isinstance(function, Function) and operand:
        clause = [logged, *(_leaving(function) if swallow else ["throw error;"])]
        is_result = call.promise == "returned" and (operand.start, operand.end) == (call.start, call.end)
        if statement.form == "body" and (function.is_async or (is_result and function.result is None)):
            return _as_body(function, statement, clause)
        is_lone_var = statement.form == "declaration" and statement.is_bare
        if function.is_async and (is_result or call.promise == "awaited") and not is_lone_var:
            return _in_try(statement, operand, clause, awaits=is_result)
    # `Promise.resolve`, since a mock may give no promise.
    leaving = [_nothing(call)] if swallow else ["throw error;"]
    handler = f").catch((error) => {{ {' '.join([logged, *leaving])} }})"
    return _around(call, "Promise.resolve(", handler)


def _as_body(function: Function, body: Statement, clause: list[str]) -> Edits:
    edits = _around(body, "{ try { return await (", f"); }} catch (error) {{ {' '.join(clause)} }} }}")
    return edits if function.is_async else (body.file.edit(function.start, function.start, "async "), *edits)


def _in_try(statement: Statement, operand: Node, clause: list[str], *, awaits: bool) -> Edits:
    file, line = statement.file, new_line(statement)
    inner = line + step(file)
    opening = f"try {{{inner}"
    closing = f"{line}}} catch (error) {{{inner}{inner.join(clause)}{line}}}"
    if statement.form != "declaration":
        first, last = _around(statement, opening, closing)
        waiting = (file.edit(operand.start, operand.start, "await "),) * awaits
        return (first, *waiting, *indented(statement), last)
    # The declared names must outlive the block.
    head, spare = file.code[statement.start : operand.start].decode().rstrip(), "queued"
    while re.search(rf"(?<![\w$]){spare}(?![\w$])", statement.scope.text):
        spare += "_"
    return (
        file.edit(statement.start, operand.start, f"let {spare};{line}{opening}{spare} = "),
        *indented(operand),
        file.edit(statement.end, statement.end, f"{closing}{line}{head} {spare};"),
    )


def _leaving(function: Scope) -> list[str]:
    if not isinstance(function, Function):
        return []
    if function.returns_boolean:
        return ["return false;"]
    is_void = function.result is None and function.kind == "function" and not function.gives_value
    return ["return;" if is_void or function.result == "void" else _nothing(function)]


def _nothing(at: Node) -> str:
    return "return undefined as never;" if is_typed(at.file) else "return;"


def _quoted(text: str, at: Node) -> str:
    return quote(at.file) + text + quote(at.file)


def _around(node: Node, before: str, after: str) -> Edits:
    return node.file.edit(node.start, node.start, before), node.file.edit(node.end, node.end, after)
