"""Holds a team's class to what the built-in ones promise: a mutant compiles and uses only names that exist.

Any test would go red on one that does not, and would be credited as a guard.
"""

import builtins
import dataclasses
import re
import symtable
import warnings
from collections.abc import Iterator
from functools import lru_cache

from redproof.analysis.files import File
from redproof.analysis.language import UnreadableError
from redproof.analysis.syntax import Node
from redproof.defects import Change, Defect
from redproof.model import Edit, Note, Source
from redproof.project.sources import edited
from redproof.queues.sites import Sites

_STAR_IMPORT = re.compile(r"\bimport\s*\*")


def vetted(defect: Defect) -> Defect:
    def changes(sites: Sites) -> Iterator[Change]:
        for change in defect.changes(sites):
            problems = (
                f"its {role} {problem}"
                for role, edits in (("mutant", change.edits), ("twin", change.twin))
                for path in dict.fromkeys(edit.path for edit in edits)
                if (problem := _problem(sites, path, [edit for edit in edits if edit.path == path]))
            )
            if reason := next(problems, None):
                leave_out(sites, defect.name, change.at, reason)
            else:
                yield change

    return dataclasses.replace(defect, changes=changes)


def leave_out(sites: Sites, defect: str, at: Node, reason: str) -> None:
    message = f"A site of `{defect}` is left out, because {reason}"
    line = at.file.line(at.start)
    sites.left_out.append(Note(kind="untraced", defect=defect, path=at.file.path, line=line, message=message))


def _problem(sites: Sites, path: str, edits: list[Edit]) -> str | None:
    module = sites.program.module(path) if path in sites.program.language.paths else None
    if not module:
        return f"edits {path}, which is not among the sources"
    before, encoding = module.file.code.decode(), module.file.encoding
    try:
        after = edited(Source(before, encoding), edits).decode(encoding)
    except UnicodeError:
        return f"cannot be written in {encoding}"
    if after == before:
        return "changes nothing"
    try:
        if not path.endswith(".py") or (known := _undefined_before(before)) is None:
            sites.program.language.reader.read(File(path, Source(after, encoding)), outline=True)
        elif (new := _undefined(after) - known) and not _STAR_IMPORT.search(before):
            return f"uses `{min(new)}`, which is not defined there"
    except (SyntaxError, ValueError, UnreadableError) as error:
        return f"does not compile: {getattr(error, 'msg', error)}"
    return None


@lru_cache(maxsize=1)
def _undefined_before(code: str) -> set[str] | None:
    """None for a file that is written for a newer Python than this one, and so can only be parsed."""
    try:
        return _undefined(code)
    except SyntaxError:
        return None


def _undefined(code: str) -> set[str]:
    """The global names that are read but never bound. Raises SyntaxError."""
    code = code.removeprefix("\ufeff")
    with warnings.catch_warnings(action="ignore"):
        compile(code, "mutant", "exec", dont_inherit=True)
        tables = [symtable.symtable(code, "mutant", "exec")]
    read: set[str] = set()
    bound = {*dir(builtins), "__file__"}
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            if table is tables[0] or symbol.is_global():
                (bound if symbol.is_assigned() or symbol.is_imported() else read).add(symbol.get_name())
    return read - bound
