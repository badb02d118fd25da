"""Writes that succeed for only one of two workers, each with the edit that makes it succeed for both."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from redproof.analysis.syntax import Call, Constant, Entry, Member, Node, Table, Text
from redproof.analysis.tracer import Tracer
from redproof.model import Edit
from redproof.queues.recovery import is_discarded

_RUNS_SQL = ("execute", "exec_driver_sql", "text", "fetch", "fetchrow", "fetchval", "query", "prepare")
_UPDATES = ("update", "aupdate", "values", "updateMany", "updateOne")
_FILTERS = ("filter", "filter_by", "exclude", "where")
_UPDATE = re.compile(rb"\bUPDATE\s.+?\bSET\s(?P<set>.+?)\bWHERE\s(?P<where>.+)", re.IGNORECASE | re.DOTALL)
# An update of many rows is housekeeping, and no claim on one piece of work.
_ONE_ROW = re.compile(r"(?:(?<![A-Za-z])(?i:id|pk|uuid|key|token)|[a-z]Id)\b(?! *[<>]| +(?i:in)\b|\.in_)")
_VALUE = rb"'[\w -]*'|\([\w' ,-]*\)|\w+|(?P<parameter>\?|%s|%\(\w+\)s|[$:]\w+)"
_CONDITION = re.compile(
    rb"(?:(?P<and> ?\bAND +)|^ *)(?P<test>(?P<negation>NOT +)?(?:\w+\.)?(?P<column>\w+)"
    rb"(?: *(?:=|!=|<>|IS NOT|IS|NOT IN|IN) *(?:" + _VALUE + rb"))?)"
    rb"(?=\s*(?:AND\b|RETURNING\b|;|\"|`|'+$|'\s*\n))",
    re.IGNORECASE,
)


class Claim(NamedTuple):
    call: Call
    # The part that makes it conditional, as it is written.
    condition: str
    at: Node
    unconditional: Edit
    # The same condition in other words, where there are any.
    reworded: Edit | None = None


def claims(tracer: Tracer) -> Iterator[Claim]:
    """Only those whose outcome is kept: without that, nothing depends on the condition."""
    for words, names, read in (
        (("UPDATE", "update"), _RUNS_SQL, _in_sql),
        (_FILTERS, _UPDATES, _in_orm),
        (("nx", "NX", "setnx"), ("set", "setnx"), _in_redis),
    ):
        for call in tracer.program.calls_beside(words, names):
            if not is_discarded(call):
                yield from read(tracer, call)


def _in_sql(tracer: Tracer, call: Call) -> Iterator[Claim]:
    for value in tracer.resolve(call.arguments[0]) if call.arguments else ():
        query = value.node
        update = _UPDATE.search(query.text.encode()) if isinstance(query, Text) else None
        if not update or not _ONE_ROW.search(update["where"].decode()):
            continue
        columns, offset = re.findall(rb"(\w+) *=", update["set"]), query.start + update.start("where")
        for found in _CONDITION.finditer(update["where"]):
            if found["column"] in columns:
                test = found["test"].decode()
                # The statement must go on taking as many parameters as it is given.
                is_removable = found["and"] and not found["parameter"]
                start, end = found.span(0 if is_removable else "test")
                edit = query.file.edit(
                    offset + start, offset + end, "" if is_removable else f"({test} OR 1 = 1)"
                )
                start, end = found.start("test") + len(found["negation"] or ""), found.end("column")
                column = update["where"][start:end].decode()
                yield Claim(
                    call, test, query, edit, query.file.edit(offset + start, offset + end, f"({column})")
                )
                break


def _in_orm(tracer: Tracer, call: Call) -> Iterator[Claim]:
    """Django, SQLAlchemy and Prisma: a filter on a column that the update sets."""
    tables = [each for each in (*call.arguments, call.keywords) if isinstance(each, Table)]
    parts = {each.key: each.value for table in tables for each in table.entries if isinstance(each, Entry)}
    where, data = parts.get("where"), parts.get("data")
    filters: list[tuple[Call | None, Sequence[Node]]]
    if isinstance(where, Table) and isinstance(data, Table):
        tables, filters = [data], [(None, where.entries)]
    else:
        filters = [(each, (*each.arguments, *each.keywords.entries)) for each in _filters(call)]
    columns = {_column(each) for table in tables for each in table.entries} - {""}
    others = (each for _, tests in filters for each in tests if _column(each) not in columns)
    for link, tests in filters if any(_ONE_ROW.search(each.text) for each in others) else ():
        for test in (each for each in tests if _column(each) in columns):
            if edit := _without(tests, test) if len(tests) > 1 else _without_link(link):
                yield Claim(call, test.text, test, edit, _regrouped(call, link, test))
                return


def _regrouped(call: Call, link: Call | None, test: Node) -> Edit | None:
    """As a group of one, for Prisma and for Django."""
    if not isinstance(test, Entry):
        return None
    if not link:
        return test.replaced(f"AND: [{{ {test.text} }}]")
    is_django = link.name != "filter_by" and call.name in ("update", "aupdate")
    return test.replaced(f'*[__import__("django.db.models").db.models.Q({test.text})]') if is_django else None


def _in_redis(tracer: Tracer, call: Call) -> Iterator[Claim]:
    if call.name == "setnx":
        yield Claim(call, "setnx", call, call.file.edit(call.callee.end - len("nx"), call.callee.end, ""))
    passed = (*call.arguments, *call.keywords.entries)
    for each in passed[2:]:
        value = each.value if isinstance(each, Entry) and each.key == "nx" else None
        if isinstance(value, Constant) and value.value is True:
            yield Claim(call, each.text, each, value.replaced("False"), value.replaced('"NX"'))
        elif isinstance(each, Text) and each.literal == "NX" and (edit := _without(passed, each)):
            # Redis ignores the case, but the client's types do not.
            yield Claim(call, each.text, each, edit, each.replaced("""JSON.parse('"nx"')"""))


def _filters(call: Call) -> Iterator[Call]:
    while isinstance(call.callee, Member) and isinstance(call.callee.owner, Call):
        call = call.callee.owner
        if call.name in _FILTERS:
            yield call


def _column(node: Node) -> str:
    """`sent` for `sent__isnull=True`, `Order.sent.is_(None)`, `Order.sent == 0` and `{Order.sent: 1}`."""
    if isinstance(node, Entry) and node.key:
        return node.key.partition("__")[0]
    found = re.match(r"~?\w+(?:\.c)?\.(\w+)", node.text)
    return found[1] if found else ""


def _without(items: Sequence[Node], item: Node) -> Edit | None:
    index = items.index(item)
    left, right = items[index - 1 : index + 1] if index else items[:2]
    if item.file.code[left.end : right.start].strip() != b",":
        return None
    return item.file.edit(left.end, right.end, "") if index else item.file.edit(left.start, right.start, "")


def _without_link(link: Call | None) -> Edit | None:
    """One call out of a chain."""
    if not link or not isinstance(link.callee, Member):
        return None
    start = link.callee.owner.end
    is_plain = link.file.code[start : link.callee.end].lstrip().startswith(b".")
    return link.file.edit(start, link.end, "") if is_plain else None
