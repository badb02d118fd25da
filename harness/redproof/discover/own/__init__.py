"""A team's own defect classes: patterns in the settings, Python files, and entry points."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from redproof.defects import Defect, built_in
from redproof.model import GENERIC, REPLAY, Discovery, Note
from redproof.model.errors import UsageError
from redproof.project import Project

# A name has to fit into a suppression, a command line and an address.
_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")


@lru_cache(maxsize=1)
def own_defects(project: Project) -> tuple[Defect, ...]:
    if not project.settings.classes and not project.settings.plugins:
        return ()
    from redproof.discover.own.vetting import vetted

    taken = dict.fromkeys([*(each.name for each in built_in()), GENERIC, REPLAY], "a built-in class")
    defects = []
    for origin, defect in _declared(project):
        if not (isinstance(defect.name, str) and _NAME.fullmatch(defect.name)):
            raise UsageError(
                f"{origin}: `{defect.name}` cannot name a class; use lower-case words joined by hyphens"
            )
        if defect.name in taken:
            raise UsageError(f"{origin}: the name `{defect.name}` is taken by {taken[defect.name]}")
        taken[defect.name] = f"a class in {origin}"
        defects.append(vetted(defect))
    return tuple(defects)


def with_idle_classes_noted(project: Project, found: Discovery) -> Discovery:
    """A class that has lost its sites must not go unmentioned, even where it does not gate."""
    idle = {each.name for each in found.classes} - {mutant.defect for mutant in found.mutants}
    notes = [
        Note(kind="inapplicable", defect=defect.name, message=f"`{defect.name}` finds nothing to mutate")
        for defect in own_defects(project)
        if defect.name in idle
    ]
    return replace(found, notes=(*found.notes, *notes))


def _declared(project: Project) -> Iterator[tuple[str, Defect]]:
    from redproof.discover.own.declared import declared_defect
    from redproof.discover.own.plugins import plugin_defects

    usual = "python" if any(path.endswith(".py") for path in project.sources) else "typescript"
    for declared in project.settings.classes:
        yield "`classes`", declared_defect(declared, declared.language or usual)
    for plugin in project.settings.plugins:
        yield from ((f"the plugin {plugin}", defect) for defect in plugin_defects(project, plugin))
