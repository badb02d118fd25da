"""The project under audit: its files, and which of them are code to mutate."""

import hashlib
import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from pathspec import GitIgnoreSpec

from redproof.model.errors import UsageError
from redproof.project.settings import Settings

CODE_SUFFIXES = (".py", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
# Large, or made by tools. Neither searched nor copied.
TOOL_FOLDERS = {".git", ".hg", ".svn", ".tox", ".nox", ".redproof", "__pycache__", "node_modules"}
TOOL_FOLDERS |= {".pytest_cache", ".mypy_cache", ".ruff_cache"}
# A folder that holds one of these is an environment, or a report of ours.
FOLDER_MARKS = {"pyvenv.cfg", "conda-meta", ".redproof-report"}

_LARGEST_HASHED = 2**22
_TEST_SETTINGS = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "package.json")
_TEST_CODE = re.compile(
    r"(^|/)(tests?|[^/]+[_-]tests?|test_?(app|project)|e2e|__tests__|__mocks__)/"
    r"|(^|/)(test_[^/]*|[^/]*_test|tests?|conftest)\.py$"
    r"|[.-](test|spec)\.[cm]?[jt]sx?$"
)
_NOT_THE_PRODUCT = re.compile(
    r"^(docs?|examples?|benchmarks?|build|dist|coverage|mutants)/"
    r"|/(dist|build|coverage)/.*\.[cm]?js$"
    r"|(^|/)(\.[^/]*|migrations|site-packages)/"
    r"|^(setup|noxfile|manage)\.py$|(^|/)\.[^/]*$"
    r"|\.(d|config|min)\.[cm]?[jt]s$"
)


def is_test_code(path: str) -> bool:
    return bool(_TEST_CODE.search(path))


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


def _digest(file: Path) -> str:
    try:
        status = file.stat()
        if status.st_size > _LARGEST_HASHED or not file.is_file():
            return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return content_digest(file.read_bytes())
    except OSError:
        return "unreadable"


class Project:
    def __init__(self, root: Path, settings: Settings, *, is_for_node: bool | None = None) -> None:
        self.root = root.resolve()
        self.settings = settings
        self._is_for_node = is_for_node
        # The environments and reports that the walk has met.
        self._marked: list[Path] = []

    @cached_property
    def top(self) -> Path:
        """The repository that the project is a part of; without git, the folder with its test settings."""
        folders = [self.root, *self.root.parents[:-1]]
        repository = next((folder for folder in folders if (folder / ".git").exists()), None)
        configured = (
            folder for folder in folders if any((folder / name).is_file() for name in _TEST_SETTINGS)
        )
        return repository or next(configured, self.root)

    @property
    def environments(self) -> list[Path]:
        """Where its own virtual environment may be, likeliest first."""
        return [folder / name for folder in (self.root, self.top) for name in (".venv", "venv")]

    @cached_property
    def entries(self) -> tuple[str, ...]:
        """All that the tests might need, sorted. Folders end with a slash, but for the root, which is ""."""
        return tuple(sorted(self._walk("")))

    @cached_property
    def files(self) -> tuple[str, ...]:
        """Links count as files."""
        return tuple(path for path in self.entries if path and not path.endswith("/"))

    @cached_property
    def digests(self) -> dict[str, str]:
        """Of each file's content; a large one's size and time stand in for it."""
        return {path: _digest(self.root / path) for path in self.files}

    @cached_property
    def spellings(self) -> list[str]:
        """The paths by which the repository is known: its own, and any through a link in the shell's."""
        here = Path(os.environ.get("PWD", self.top))
        aliases = (
            each for each in (here, *here.parents) if each.is_absolute() and each.resolve() == self.top
        )
        return sorted({str(self.top), *map(str, aliases)}, key=len, reverse=True)

    @cached_property
    def tool_folders(self) -> list[Path]:
        """Its environments and installed packages, in which tests may keep caches."""
        above = (folder for folder in self.root.parents if folder.is_relative_to(self.top))
        folders = [*above, *(self.root / path for path in self.entries if not path or path.endswith("/"))]
        packages = (folder / "node_modules" for folder in folders)
        return [place for place in (*self.environments, *packages, *self._marked) if place.is_dir()]

    def is_left_out(self, place: Path) -> bool:
        """Whether an absolute path in the repository is in an environment or another tool's folder."""
        inside = [
            folder
            for folder in (place, *place.parents)
            if self.top in folder.parents and not self.root.is_relative_to(folder)
        ]
        return any(
            folder.name in TOOL_FOLDERS or any(os.path.exists(folder / mark) for mark in FOLDER_MARKS)
            for folder in inside
        )

    @cached_property
    def sources(self) -> tuple[str, ...]:
        """The code to mutate that one test command covers, and so that of one language."""
        return tuple(path for path in self.code if path.endswith(".py") != self.is_for_node)

    @cached_property
    def is_for_node(self) -> bool:
        """Of two languages, the one with tests. Of two with tests, Python, unless the root uses BullMQ."""
        if self._is_for_node is not None:
            return self._is_for_node
        suffixes = {path.endswith(".py") for path in self.code}
        if len(suffixes) < 2:
            return suffixes == {False}
        tested = {
            path.endswith(".py") for path in self.files if path.endswith(CODE_SUFFIXES) and is_test_code(path)
        }
        manifest = (self.root / "package.json").read_bytes() if "package.json" in self.files else b""
        return tested == {False} or (tested != {True} and b"bullmq" in manifest)

    @cached_property
    def code(self) -> tuple[str, ...]:
        """The code to mutate, in any language."""
        return tuple(self._named(self._readable_code)) if self.settings.sources else self.traced

    @cached_property
    def traced(self) -> tuple[str, ...]:
        """All of the product's code: a wrapper or a queue outside of `sources` bears on those inside."""
        named = self.code if self.settings.sources else ()
        return tuple(sorted({*named, *self._usual(self._readable_code)}))

    @cached_property
    def _readable_code(self) -> list[str]:
        plugins = {Path(plugin).as_posix() for plugin in self.settings.plugins}
        excluded = GitIgnoreSpec.from_lines(self.settings.exclude)
        code = (path for path in self.files if path.endswith(CODE_SUFFIXES) and path not in plugins)
        return [
            path for path in code if not excluded.match_file(path) and not (self.root / path).is_symlink()
        ]

    def _named(self, code: list[str]) -> list[str]:
        chosen: set[str] = set()
        for name in self.settings.sources:
            place = (self.root / name).resolve()
            if not place.exists() or not place.is_relative_to(self.root):
                raise UsageError(f"`sources` names {name}, which is not in the project")
            named = place.relative_to(self.root).as_posix()
            folder = "" if place == self.root else f"{named}/"
            chosen.update(
                path
                for path in code
                if path == named or (path.startswith(folder) and not is_test_code(path.removeprefix(folder)))
            )
        return sorted(chosen)

    def _usual(self, code: list[str]) -> list[str]:
        return [path for path in code if not is_test_code(path) and not _NOT_THE_PRODUCT.search(path)]

    def _walk(self, folder: str) -> Iterator[str]:
        try:
            entries = list(os.scandir(self.root / folder))
        except PermissionError:
            return
        if folder and any(entry.name in FOLDER_MARKS for entry in entries):
            self._marked.append(self.root / folder)
            return
        yield folder
        for entry in entries:
            if entry.name in TOOL_FOLDERS:
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from self._walk(f"{folder}{entry.name}/")
            elif entry.is_symlink() or entry.is_file():
                yield folder + entry.name
