"""Every git command that redproof runs. None of them writes to the repository.

Paths are relative to `root`, which may be a subfolder of the repository.
"""

import codecs
import os
import posixpath
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from redproof.model.errors import UsageError

HUNK_HEADER = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_DEEPEN = "this clone is shallow: run `git fetch --unshallow`, or set `fetch-depth: 0` in GitHub Actions"
# Git sets most of these for its hooks, where they would misplace a project in a subfolder.
_OVERRIDES = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_DIFF_OPTS"}


class Hunk(NamedTuple):
    """The lines that differ between two texts, counted from 0."""

    old: range
    new: range


class ChangedFile(NamedTuple):
    # Git's letter: A for added, D for deleted, M for modified, R for renamed.
    status: str
    old_path: str
    path: str


def commit_id(root: Path, ref: str) -> str:
    shallow = _is_shallow(root)
    # Two steps, because a suffix would become part of a search such as `:/fix typo`.
    named = "" if "\0" in ref or ref.startswith(("-", "^")) else _resolved(root, ref)
    if commit := named and _resolved(root, f"{named}^{{commit}}"):
        return commit
    advice = _DEEPEN if shallow else "check the spelling, or `git fetch` it"
    raise UsageError(f"git knows no commit `{ref}`; {advice}")


def first_parent(root: Path, commit: str) -> str:
    if parent := _resolved(root, f"{commit}^"):
        return parent
    reason = _DEEPEN if _is_shallow(root) else "it is the first commit"
    raise UsageError(f"there is nothing before {commit[:7]} to compare it with; {reason}")


def merge_base(root: Path, ref: str, other: str = "HEAD") -> str:
    if base := _line(root, "merge-base", commit_id(root, ref), commit_id(root, other)):
        return base
    advice = _DEEPEN if _is_shallow(root) else "name a commit of the same history"
    raise UsageError(f"`{ref}` and `{other}` have no common ancestor; {advice}")


def subject(root: Path, commit: str) -> str:
    return _line(root, "rev-list", "--format=%s", "-1", commit, "--").partition("\n")[2]


def project_prefix(root: Path) -> str:
    """The way from the top of the repository to `root`; empty outside of a repository."""
    try:
        return _line(root, "rev-parse", "--show-prefix")
    except UsageError:
        return ""


def contents_before(root: Path, ref: str) -> dict[str, bytes | None]:
    """Each working file that differs from the merge base of `ref` and HEAD, as it was there; None if new.

    Includes the files of submodules, and those outside of `root`, whose paths start with `..`.
    """
    return _contents_in(root, merge_base(root, ref))


def _contents_in(root: Path, base: str) -> dict[str, bytes | None]:
    """With no `base`, every file is new."""
    listed = ("--others", "--exclude-standard") if base else ("--cached", "--others", "--exclude-standard")
    before = dict.fromkeys(path.rstrip("/") for path in _fields(root, "ls-files", "-z", *listed))
    # `git diff` is more exact, but writes to the index.
    for each in _changed_files(root, "diff-index", "--ignore-submodules=none", base) if base else ():
        before |= {path: file_in(root, base, path) for path in (each.old_path, each.path)}
    for folder in [path for path in before if (root / path / ".git").exists()]:
        linked = base and _resolved(root, f"{base}:./{folder}")
        inside = _contents_in(root / folder, linked and _resolved(root / folder, f"{linked}^{{commit}}"))
        before |= {f"{folder}/{path}": content for path, content in inside.items()}
    return {path: old for path, old in before.items() if old != _content(root / path)}


def ignored(root: Path) -> list[str]:
    """The outermost files and folders that git ignores; folders end with a slash. None outside of git."""
    try:
        return _fields(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    except UsageError:
        return []


def _content(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() and os.access(file, os.R_OK) else None


def file_in(root: Path, commit: str, path: str) -> bytes | None:
    blob = _resolved(root, f"{commit}:./{path}")
    is_file = blob and _run(root, "cat-file", "-t", blob).stdout == b"blob\n"
    return _git(root, "cat-file", "blob", blob) if is_file else None


def changed_files(root: Path, before: str, after: str) -> list[ChangedFile]:
    """Includes files outside of `root`, whose paths start with `..`."""
    return _changed_files(root, "diff-tree", "-r", before, after)


def renames_since(root: Path, commit: str | None) -> list[ChangedFile]:
    """Oldest first, down to the staged ones. Step by step, since a file can drift far from its first form."""
    history = f"{commit}..HEAD" if commit else "HEAD"
    log = ("log", "--reverse", "--topo-order", "--format=", "--no-relative", "--no-show-signature")
    committed = _changed_files(root, *log, "--diff-filter=R", history)
    return committed + _changed_files(root, "diff-index", "--diff-filter=R", "HEAD")


def compare(old: Sequence[bytes], new: Sequence[bytes]) -> list[Hunk]:
    with tempfile.TemporaryDirectory(prefix="redproof-") as name:
        folder = Path(name)
        (folder / "old").write_bytes(b"".join(old))
        (folder / "new").write_bytes(b"".join(new))
        plain = ("--no-ext-diff", "--no-textconv", "--no-color", "--text", "--inter-hunk-context=0", "-U0")
        return _hunks(_git(folder, "diff", "--no-index", "--histogram", *plain, "old", "new"))


def unquoted(name: bytes) -> str:
    """A path as git prints it in a patch."""
    return os.fsdecode(codecs.escape_decode(name[1:-1])[0] if name.startswith(b'"') else name)


def hunk_at(header: re.Match[bytes]) -> Hunk:
    def span(line: bytes, length: bytes | None) -> range:
        count = int(length or 1)
        start = int(line) - 1 if count else int(line)
        return range(start, start + count)

    return Hunk(span(header[1], header[2]), span(header[3], header[4]))


def _hunks(patch: bytes) -> list[Hunk]:
    return list(map(hunk_at, HUNK_HEADER.finditer(patch)))


def _changed_files(root: Path, *command: str) -> list[ChangedFile]:
    here = f"/{project_prefix(root)}"
    fields = iter(_fields(root, command[0], "-M", "-z", "--name-status", *command[1:], "--"))
    files = []
    for status in fields:
        paths = [posixpath.relpath(f"/{next(fields)}", here) for _ in range(2 if status[0] == "R" else 1)]
        files.append(ChangedFile(status[0], paths[0], paths[-1]))
    return files


def _is_shallow(root: Path) -> bool:
    return _line(root, "rev-parse", "--is-shallow-repository") == "true"


def _resolved(root: Path, name: str) -> str:
    run = _run(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name)
    return "" if run.returncode else run.stdout.decode().strip()


def _fields(root: Path, *args: str) -> list[str]:
    return [os.fsdecode(field) for field in _git(root, *args).split(b"\0") if field]


def _line(root: Path, *args: str) -> str:
    return _git(root, *args).decode(errors="replace").removesuffix("\n")


def _git(root: Path, *args: str) -> bytes:
    run = _run(root, *args)
    # Git exits with 1 for "no" or "they differ".
    if run.returncode not in (0, 1):
        raise UsageError(
            f"git cannot read the history of {root}: {run.stderr.decode(errors='replace').strip()}"
        )
    return run.stdout


def _run(root: Path, *args: str) -> subprocess.CompletedProcess[bytes]:
    environment = {name: value for name, value in os.environ.items() if name not in _OVERRIDES}
    try:
        return subprocess.run(
            ["git", "-C", root, *args],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            check=False,
        )
    except FileNotFoundError:
        raise UsageError("this needs git, which is not on the PATH") from None
