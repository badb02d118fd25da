"""The disposable folder `.redproof/`, and the fingerprints that tell when its content is out of date."""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from redproof.project import Project
from redproof.project.entry_points import installed_files

FOLDER = ".redproof"
# These differ from one shell or CI job to the next, and say nothing about the code.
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


def are_current(stamped: Mapping[str, str]) -> bool:
    return all(_stamp(path) == stamp for path, stamp in stamped.items())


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
    except (OSError, ValueError):
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
