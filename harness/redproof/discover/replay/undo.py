"""The smallest edits that take a fix out of today's files."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from pathlib import PurePosixPath

from redproof.discover.replay.definitions import only_adds_imports, with_needed_definitions
from redproof.discover.replay.fixes import Fix
from redproof.discover.replay.hunks import ConflictError, Lines, cut, plain_lines, undone
from redproof.model import Edit
from redproof.model.errors import UsageError
from redproof.project import Project
from redproof.project.git import compare
from redproof.project.sources import decode


def undo(project: Project, fix: Fix) -> tuple[list[Edit], list[tuple[str, str]]]:
    """The edits, and remarks by path on what they leave in place."""
    remarks = list(fix.left)
    stored = {path: (project.root / path).read_bytes() for path in fix.passages}
    encodings = {path: encoding for path in stored if (encoding := _encoding(path, stored[path]))}
    remarks += [
        (path, f"{path} is left as it is, because it is not text") for path in stored.keys() - encodings
    ]
    today = {path: plain_lines(stored[path]) for path in encodings}

    def edits(files: dict[str, Lines]) -> list[Edit]:
        return [edit for path in files for edit in _edits(path, stored[path], encodings[path], files[path])]

    whole, careful, kept = {}, {}, []
    try:
        for path in today:
            optional = only_adds_imports if path.endswith(".py") else lambda *_: False
            whole[path] = undone(today[path], fix.passages[path], optional)
        for path in today:
            careful[path], names = _with_needed_names(project, fix, path, today[path], whole)
            kept += [(path, f"`{name}` is left in {path}, because other code uses it") for name in names]
        if any(_code(careful[path]) != _code(today[path]) for path in today) or not kept:
            result, remarks = edits(careful), remarks + kept
        else:
            result = edits(whole)
    except ConflictError as conflict:
        raise UsageError(f"{fix.title} no longer applies: in {path}, {conflict}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{fix.title} no longer applies: a file's encoding has changed since") from None
    if not result:
        reason = "; ".join(remark for _, remark in remarks) or "it changes no code outside of tests and docs"
        raise UsageError(f"{fix.title} has no non-test part to undo: {reason}")
    return result, remarks


def _with_needed_names(
    project: Project, fix: Fix, path: str, today: Lines, undone_files: dict[str, Lines]
) -> tuple[Lines, list[str]]:
    if not path.endswith(".py"):
        return undone_files[path], []
    passage = fix.passages[path][0]
    original = passage.buggy if passage.start is None else None
    is_imported = partial(_is_imported, project, undone_files, path)
    return with_needed_definitions(today, undone_files[path], original, is_imported)


def _is_imported(project: Project, undone_files: dict[str, Lines], path: str, name: str) -> bool:
    """Errs towards yes, since a definition that nothing calls does no harm."""
    module = PurePosixPath(path.removesuffix(".py").removesuffix("/__init__")).name
    word = re.escape(name.encode())
    use = re.compile(rb"\bimport\b(\s*\([^)]*|(\\\r?\n|[^\n])*)\b%b\b|[.'\"]%b\b" % (word, word))
    for other in project.files:
        file = project.root / other
        if other != path and other.endswith(".py") and file.is_file():
            code = b"".join(undone_files[other]) if other in undone_files else file.read_bytes()
            near = module.encode() in code or file.parent == (project.root / path).parent
            if near and name.encode() in code and use.search(code):
                return True
    return False


def _edits(path: str, stored: bytes, encoding: str, wanted: Lines) -> Iterator[Edit]:
    body = stored.removeprefix(codecs.BOM_UTF8)
    lines = io.BytesIO(body).readlines()
    starts = list(accumulate(map(len, lines), initial=len(stored) - len(body)))
    for hunk in compare(plain_lines(stored), wanted):
        start, end = starts[hunk.old.start], starts[hunk.old.stop]
        neighbours = lines[max(0, hunk.old.start - 1) : hunk.old.start + 1]
        newline = "\r\n" if any(line.endswith(b"\r\n") for line in neighbours) else "\n"
        old = stored[start:end].decode(encoding)
        new = b"".join(cut(wanted, hunk.new)).decode(encoding).replace("\n", newline)
        if body and end == len(stored) and not body.endswith(b"\n"):
            new = (new if old else newline + new).removesuffix(newline)
        head = _shared(old, new)
        start += len(old[:head].encode(encoding))
        old, new = old[head:], new[head:]
        tail = _shared(old[::-1], new[::-1])
        yield Edit(path, start, start + len(old[: len(old) - tail].encode(encoding)), new[: len(new) - tail])


def _shared(old: str, new: str) -> int:
    shortest = min(len(old), len(new))
    return next((index for index in range(shortest) if old[index] != new[index]), shortest)


def _encoding(path: str, stored: bytes) -> str | None:
    try:
        return None if b"\0" in stored else decode(path, stored).encoding
    except SyntaxError, UnicodeDecodeError:
        return None


def _code(lines: Lines) -> Lines:
    return [line for line in lines if line.strip()]
