"""From a project's sources to its mutants."""

from collections.abc import Sequence

from redproof.defects import Defect, built_in
from redproof.discover.own import own_defects, with_idle_classes_noted
from redproof.model import DefectClass, Discovery
from redproof.project import Project


def known_defects(project: Project) -> tuple[Defect, ...]:
    """The built-in classes, then the project's own."""
    return (*built_in(), *own_defects(project))


def catalogue(project: Project) -> Sequence[DefectClass]:
    return [defect.description for defect in known_defects(project)]


def discover(project: Project, classes: Sequence[str] | None = None) -> Discovery:
    """The mutants of the named defect classes, or of all."""
    from redproof.discover.scan import scan

    chosen = [defect for defect in known_defects(project) if classes is None or defect.name in classes]
    return with_idle_classes_noted(project, scan(project, chosen))
