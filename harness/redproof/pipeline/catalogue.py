"""Every class that a project can be audited for."""

from msgspec.structs import replace

from redproof.discover import catalogue, known_defects
from redproof.discover.entries import entry
from redproof.discover.generic import GENERIC_CLASS
from redproof.discover.replay import REPLAY_CLASS
from redproof.model import DefectClass, Entry
from redproof.model.errors import UsageError
from redproof.pipeline.gating import is_gated
from redproof.pipeline.request import Request
from redproof.project import Project
from redproof.project.settings import nearest


def described(project: Project) -> list[DefectClass]:
    classes = (*catalogue(project), GENERIC_CLASS, REPLAY_CLASS)
    return [replace(each, gated=is_gated(each, project, Request())) for each in classes]


def explained(project: Project, name: str) -> Entry:
    classes = {each.name: each for each in described(project)}
    if name not in classes:
        raise UsageError(f"`{name}` is no class; the nearest valid one is `{nearest(name, list(classes))}`")
    defect = next((each for each in known_defects(project) if each.name == name), None)
    return replace(entry(defect), defect=classes[name]) if defect else Entry(defect=classes[name])
