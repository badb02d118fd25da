"""The project's own Python: which one it is, and where it finds the project's packages."""

import filecmp
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path, PurePosixPath

import msgspec

from redproof.model import Record
from redproof.model.errors import UsageError
from redproof.project import Project

_ASKER = Path(__file__).with_name("plugin") / "installed.py"
_OLDEST = (3, 10)


class _Answer(Record, frozen=True):
    version: tuple[int, int, int]
    path: list[str]
    found: dict[str, list[str]]


class Interpreter:
    def __init__(self, project: Project, named: str | None) -> None:
        self._project = project
        self.program = _named(named) if named else _usual(project)
        self._packages = _packages(project)
        answer = self._ask({"pytest", *(name for _, name in self._packages)})
        self.version = answer.version
        self.search_path = [Path(entry) for entry in answer.path]
        # Folders of the project that must go ahead of the place where it is installed.
        self.import_roots: list[str] = []
        # Files that exist only in an installed copy, such as compiled modules, by their place in the project.
        self.built_files: dict[str, Path] = {}
        self._find_installations(answer)

    def _ask(self, names: set[str]) -> _Answer:
        try:
            done = subprocess.run(
                [self.program, "-B", _ASKER],
                input=msgspec.json.encode(names),
                cwd=self._project.root,
                capture_output=True,
                timeout=60,
            )
            answer = msgspec.json.decode(done.stdout.splitlines()[-1], type=_Answer)
        except OSError, subprocess.TimeoutExpired, msgspec.DecodeError, IndexError:
            raise UsageError(f"{self.program} is not a working Python, 3.10 or later") from None
        if answer.version < _OLDEST:
            raise UsageError(
                f"{self.program} is Python {answer.version[0]}.{answer.version[1]}; 3.10 is the oldest"
            )
        if not answer.found["pytest"]:
            raise UsageError(
                f"pytest is not installed for {self.program}; name the right Python with --python"
            )
        return answer

    def _find_installations(self, answer: _Answer) -> None:
        roots = [self._in_project(entry) for entry in self.search_path]
        for (root, name), files in self._packages.items():
            for folder in map(Path, answer.found[name]):
                if (own := self._in_project(folder)) is not None:
                    roots.append(own)
                elif self._is_copy(folder, root, files):
                    roots.append(root)
                    self._note_built_files(folder, root, files)
        self.import_roots = [root for root in dict.fromkeys(roots) if root is not None]

    def _in_project(self, folder: Path) -> str | None:
        folder = folder.resolve()
        if folder.is_relative_to(self._project.root) and not self._project.is_left_out(folder):
            return folder.relative_to(self._project.root).as_posix()
        return None

    def _is_copy(self, folder: Path, root: str, files: list[str]) -> bool:
        """Tells an installation of the project from a stranger's package of the same name."""
        pairs = [(folder / file, self._project.root / root / file) for file in files]
        if PurePosixPath(root).name == "src":
            return not folder.is_dir() or any(theirs.is_file() for theirs, _ in pairs)
        return any(
            theirs.is_file() and theirs.stat().st_size and filecmp.cmp(theirs, ours) for theirs, ours in pairs
        )

    def _note_built_files(self, folder: Path, root: str, files: list[str]) -> None:
        for package in {PurePosixPath(file).parent for file in files if file.endswith("/__init__.py")}:
            for built in (folder / package).glob("*"):
                place = PurePosixPath(root, package, built.name).as_posix()
                is_generated = built.suffix in (".so", ".pyd") or built.stem in ("_version", "version")
                if is_generated and not (self._project.root / place).exists():
                    self.built_files[place] = built


def _named(name: str) -> Path:
    program = _in_environment(Path(name)) or shutil.which(name)
    if not program:
        raise UsageError(f"--python names {name}, which is neither a program nor a virtual environment")
    return Path(program).absolute()  # not resolved: a link is what makes it a virtual environment


def _usual(project: Project) -> Path:
    for environment in (os.environ.get("VIRTUAL_ENV"), *project.environments, os.environ.get("CONDA_PREFIX")):
        if environment and (program := _in_environment(Path(environment))):
            return program.absolute()
    return Path(sys.executable)


def _in_environment(folder: Path) -> Path | None:
    places = ("bin/python", "Scripts/python.exe", "python.exe")
    return next((folder / place for place in places if (folder / place).is_file()), None)


def _packages(project: Project) -> dict[tuple[str, str], list[str]]:
    """The sources under each folder that may be an import root, by the top-level name that they give."""
    packages: dict[tuple[str, str], list[str]] = defaultdict(list)
    regular = {path.rpartition("/")[0] for path in project.files if path.endswith("/__init__.py")}
    for path in project.sources:
        parts = path.split("/")
        for depth, part in enumerate(parts):
            name = part.removesuffix(".py")
            if path.endswith(".py") and name.isidentifier():
                packages["/".join(parts[:depth]) or ".", name].append("/".join(parts[depth:]))
            if "/".join(parts[: depth + 1]) in regular:
                break
    return packages
