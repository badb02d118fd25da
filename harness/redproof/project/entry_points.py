"""The installed plugins that a project's settings name."""

from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from redproof.model.errors import UsageError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "redproof.defects"


def entry_point(name: str) -> EntryPoint:
    from importlib.metadata import entry_points

    installed = entry_points(group=GROUP)
    if name not in installed.names:
        raise UsageError(
            f"`plugins` names `{name}`, which is neither a .py file nor an entry point in the group"
            f" `{GROUP}`; installed beside redproof: {', '.join(sorted(installed.names)) or 'none'}"
        )
    return installed[name]


def installed_files(plugins: Iterable[str]) -> Iterator[str]:
    """The code of the packages that hold these entry points."""
    for name in plugins:
        if not name.endswith(".py") and (spec := find_spec(entry_point(name).module.partition(".")[0])):
            yield spec.origin or ""
            for folder in spec.submodule_search_locations or ():
                yield from sorted(map(str, Path(folder).rglob("*.py")))
