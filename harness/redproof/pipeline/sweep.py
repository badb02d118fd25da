"""The findings in some files and folders, each judged as a part of its own project."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from redproof.defects import built_in
from redproof.discover import known_defects
from redproof.discover.scan import sweep
from redproof.discover.suppressions import suppress
from redproof.model import Discovery
from redproof.model.errors import UsageError
from redproof.pipeline.finding import check_class_names
from redproof.pipeline.request import Request, open_project

_PROJECT_FILES = (
    "redproof.toml",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "package.json",
    "manage.py",
    ".git",
)


class Swept(NamedTuple):
    root: Path
    files: int
    found: Discovery


def sweep_paths(paths: Sequence[Path], classes: Sequence[str], overlay: Path | None) -> Iterator[Swept]:
    by_root: dict[Path, list[Path]] = defaultdict(list)
    for path in paths:
        if not path.exists():
            raise UsageError(f"{path} does not exist")
        by_root[root_of(path.resolve())].append(path.resolve())
    for root, places in by_root.items():
        project = open_project(root, overlay)
        check_class_names(project, Request(classes=tuple(classes)))
        named = {place.relative_to(root).as_posix() for place in places}
        folders = tuple("" if name == "." else f"{name}/" for name in named)
        chosen = {path for path in project.code if path in named or path.startswith(folders)}
        defects = [each for each in known_defects(project) if not classes or each.name in classes]
        if ruleless := [each.name for each in built_in() if each.name in classes and not each.lint]:
            raise UsageError(f"{ruleless[0]} has no lint rule; `redproof run --class {ruleless[0]}` tries it")
        yield Swept(root, len(chosen), suppress(project, sweep(project, defects, chosen), sorted(chosen)))


def root_of(place: Path) -> Path:
    """The nearest project. From outside of it, one further up that has our settings comes first."""
    start = place if place.is_dir() else place.parent
    folders = []
    for folder in (start, *start.parents):
        folders.append(folder)
        if (folder / ".git").exists():
            break
    projects = (folder for folder in folders if any((folder / name).exists() for name in _PROJECT_FILES))
    nearest, here = next(projects, None), Path.cwd().resolve()
    if nearest and (place == nearest or here.is_relative_to(nearest)):
        return nearest
    unmarked = here if here in folders and here.parent != here and not place.is_dir() else start
    return next(filter(_has_settings, folders), None) or nearest or unmarked


def _has_settings(folder: Path) -> bool:
    try:
        return (folder / "redproof.toml").is_file() or b"tool.redproof" in (
            folder / "pyproject.toml"
        ).read_bytes()
    except OSError:
        return False
