"""From a project's sources to its mutants."""

from collections.abc import Sequence

from redproof.defects import built_in
from redproof.model import DefectClass, Discovery
from redproof.project import Project


def catalogue(project: Project) -> Sequence[DefectClass]:
    return [defect.description for defect in built_in()]


def discover(project: Project, classes: Sequence[str] | None = None) -> Discovery:
    """The mutants of the named defect classes, or of all."""
    from redproof.discover.survey import survey

    return survey(project, [defect for defect in built_in() if classes is None or defect.name in classes])
