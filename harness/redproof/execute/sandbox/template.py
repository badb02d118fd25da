"""The pristine copy from which each sandbox is made."""

import os
import shutil
import stat
from collections import Counter
from collections.abc import Callable, Set
from contextlib import suppress
from pathlib import Path

from redproof.model.errors import UsageError
from redproof.project import TOOL_FOLDERS, Project, git

_SIZE_LIMIT = 10 * 2**30
_LARGE_DATA = 20 * 2**20
_LARGE_NEIGHBOUR = 2**20


class CopyNeededError(Exception):
    """The unchanged tests write to something that the template only links to."""

    def __init__(self, original: Path) -> None:
        self.original = original


class Template:
    """Large data that git ignores, and the project's neighbours in a monorepo, are links unless `copied`."""

    def __init__(
        self, project: Project, folder: Path, copied: Set[Path], is_supervised: Callable[[], bool]
    ) -> None:
        self._project = project
        self._copied = copied
        self.top = folder / "copy" / project.top.name
        self.root = self.top / project.root.relative_to(project.top)
        # The user's files and folders that it links to.
        self.linked: list[Path] = []
        (folder / "tmp").mkdir(parents=True)
        self.root.mkdir(parents=True)
        large = [path for path in _large_ignored_data(project) if project.root / path not in copied]
        self._copy_project(tuple(large))
        # Without a supervisor, C code could write through a link. All workers then share one copy.
        for original in (project.root / path for path in large):
            place = self.root / original.relative_to(project.root)
            if is_supervised():
                place.symlink_to(original)
                self.linked.append(original)
            else:
                place.symlink_to(self._copy(original, folder / "data" / original.relative_to(project.root)))
        self._mirror_neighbours()

    def require_no_write_through_a_link(self, refused: list[str]) -> None:
        for original in self.linked:
            if any(Path(path).is_relative_to(original) for path in refused):
                raise CopyNeededError(original)

    def _copy_project(self, large: tuple[str, ...]) -> None:
        project, folders = self._project, tuple(path for path in large if path.endswith("/"))
        entries = [each for each in project.entries[1:] if each not in large and not each.startswith(folders)]
        _refuse_if_huge(project.root, entries)
        for entry in entries:
            original, copy = project.root / entry, self.root / entry
            if entry.endswith("/"):
                copy.mkdir()
            else:
                self._copy(original, copy)

    def _mirror_neighbours(self) -> None:
        """In a monorepo, settings and other packages are found by going up from the project."""
        inner = self._project.root
        while inner != self._project.top:
            for original in inner.parent.iterdir():
                if original == inner or original.name in (".git", "__pycache__", ".pytest_cache"):
                    continue
                place = self.top / original.relative_to(self._project.top)
                if original in self._copied or (original.is_file() and _size(original) < _LARGE_NEIGHBOUR):
                    self._copy(original, place)
                else:
                    place.symlink_to(original)
                    self.linked.append(original)
            inner = inner.parent

    def _copy(self, original: Path, copy: Path) -> Path:
        if not copy.parent.is_dir():
            copy.parent.mkdir(parents=True)
        if original.is_symlink():
            copy.symlink_to(self._link_target(original))
        elif original.is_dir():
            copy.mkdir()
            for inner in original.iterdir():
                if inner.name in TOOL_FOLDERS:
                    (copy / inner.name).symlink_to(inner)
                else:
                    self._copy(inner, copy / inner.name)
        elif original.is_file() and os.access(original, os.R_OK):
            shutil.copy2(original, copy)
            copy.chmod(copy.stat().st_mode | stat.S_IWUSR)
        return copy

    def _link_target(self, link: Path) -> str:
        """A link within the repository must stay within the copy."""
        target = Path(os.path.realpath(link))
        inside = target.is_relative_to(self._project.top) and not self._project.is_left_out(target)
        return os.path.relpath(target, link.parent) if inside else str(target)


def _large_ignored_data(project: Project) -> list[str]:
    """Files, and folders with a slash at the end. Never code, whose imports must lead to the copy."""
    sizes = {path: _size(project.root / path) for path in project.files}
    if sum(sizes.values()) < _LARGE_DATA:
        return []
    ignored, totals = set(git.ignored(project.root)), Counter[str]()
    with_code, sources = set(), set(project.sources)
    for path, size in sizes.items():
        holders = (path[: place + 1] for place, letter in enumerate(path) if letter == "/")
        if holder := next((each for each in (*holders, path) if each in ignored), None):
            totals[holder] += size
            with_code |= {holder} if path.endswith(".py") or path in sources else set()
    return [path for path, total in totals.items() if total >= _LARGE_DATA and path not in with_code]


def _refuse_if_huge(root: Path, entries: list[str]) -> None:
    sizes = {path: _size(root / path) for path in entries}
    if sum(sizes.values()) > _SIZE_LIMIT:
        raise UsageError(
            f"the project's files pass the limit of {_SIZE_LIMIT // 2**30} GB, and each worker needs a copy;"
            f" the largest is {max(sizes, key=sizes.__getitem__)}. Have git ignore data, or link to it"
        )


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.lstat().st_size
    return 0
