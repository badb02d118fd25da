"""The disposable folder `.redproof/`, and the fingerprints that tell when its content is out of date."""

import hashlib
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from redproof.model import Record
from redproof.project import Project
from redproof.project.entry_points import installed_files

FOLDER = ".redproof"
# These differ from one shell or CI job to the next, so they count only where the tests read them.
_PASSING_VARIABLES = re.compile(
    r"_|PWD|OLDPWD|SHLVL|WINDOWID|PYTEST_CURRENT_TEST|.*_SESSION_ID"
    r"|(HYPERFINE|SSH|TMUX|GITHUB|RUNNER|ACTIONS|CI)_.*"
)


def cache_folder(project: Project) -> Path | None:
    """None where it cannot be written."""
    folder = project.root / FOLDER
    try:
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
    except OSError:
        return None
    return folder


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()[:20]


def stamps(paths: Iterable[str]) -> dict[str, str]:
    return {path: _stamp(path) for path in paths}


class Outside(Record, frozen=True):
    """What the tests used outside of the project, as it was then."""

    stamps: dict[str, str]
    # Digests of those passing variables that the tests read.
    variables: dict[str, str]

    @classmethod
    def of(cls, paths: Iterable[str], variables: Iterable[str]) -> Outside:
        read = filter(_PASSING_VARIABLES.fullmatch, sorted(set(variables) - {"PYTEST_CURRENT_TEST", "PWD"}))
        return cls(stamps(sorted(paths)), {name: digest(os.environ.get(name)) for name in read})

    def is_current(self) -> bool:
        return self == Outside.of(self.stamps, self.variables)


class Dependencies(Record, frozen=True):
    # Of the project.
    files: list[str]
    outside: Outside


def circumstances(project: Project) -> str:
    """What any verdict depends on: redproof itself, its plugins, the settings and the environment."""
    variables = sorted(pair for pair in os.environ.items() if not _PASSING_VARIABLES.fullmatch(pair[0]))
    plugins = stamps(installed_files(project.settings.plugins))
    return digest(_own_code(), plugins, project.root, project.settings, variables)


@cache
def _own_code() -> str:
    package = Path(__file__).parents[2]
    files = [file for file in package.rglob("*.*") if file.suffix in (".py", ".toml", ".cjs", ".mjs")]
    return digest(stamps(map(str, sorted([*files, package.parent]))))


def _stamp(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError, ValueError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
