"""The version at which a project's lock and requirements files hold a package."""

import re
from contextlib import suppress

from redproof.project import Project

Version = tuple[int, ...]

_LISTS_PACKAGES = re.compile(
    r"(requirements|constraints).*\.(txt|in)$|(^|/)(pyproject\.toml|package\.json)$|[.-]lock(\.json|\.yaml)?$"
)
# What stands before the version, with NAME for the package.
_PINS = (
    r"NAME(?:\[[\w,]*\])? *== *",  # requirements
    r'name = "NAME"\s+version = "',  # uv, Poetry and PDM
    r'"NAME": *"',  # package.json
    r'"node_modules/NAME": *\{\s*"version": *"',  # npm
    r"NAME@",  # pnpm and Bun
    r'NAME@.*:\s+version:? "?',  # Yarn
)


def pinned(project: Project, package: str) -> Version | None:
    """The highest, if there are several. A range pins nothing."""
    pin = re.compile(rf"(?<![\w/.-])(?:{'|'.join(_PINS).replace('NAME', re.escape(package))})(\d+(?:\.\d+)+)")
    above = (
        file
        for folder in project.root.parents
        if folder.is_relative_to(project.top)
        for file in folder.glob("*lock*")
    )
    files = [project.root / path for path in project.files if _LISTS_PACKAGES.search(path)]
    versions: list[str] = []
    for file in (*files, *(each for each in above if _LISTS_PACKAGES.search(each.name))):
        with suppress(OSError):
            versions += pin.findall(file.read_text(encoding="utf-8-sig", errors="replace"))
    return max((tuple(map(int, each.split("."))) for each in versions), default=None)
