"""Which classes and mutants a request gates, and where that gate would be blind."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from redproof.defects import built_in
from redproof.discover.omissions import NO_ENQUEUE
from redproof.model import GENERIC, DefectClass, Discovery, Note
from redproof.pipeline.request import Request
from redproof.project import Project

# In `gate`, it stands for the classes that are gated with no such setting.
DEFAULT = "default"
_EXPECTED = (
    "The settings gate this class, and it has no site. If its code is no longer found, correct the settings;"
    " if that is really gone, stop gating the class"
)


def is_gated(defect: DefectClass, project: Project, request: Request) -> bool:
    if defect.name == GENERIC:
        return False
    gate = project.settings.gate
    is_usual = defect.gated and (gate is None or DEFAULT in gate)
    return is_usual or bool(request.replay) or defect.name in _named(project, request)


def with_gate(found: Discovery, project: Project, request: Request) -> Discovery:
    counts = Counter(each.defect for each in found.mutants) + Counter(each.defect for each in found.findings)
    named = _named(project, request)
    classes = tuple(
        replace(each, gated=is_gated(each, project, request), found=counts[each.name])
        for each in found.classes
    )
    gated = {each.name for each in classes if each.gated}
    notes = (
        replace(note, kind="untraced") if note.kind == "blind" and note.defect not in gated else note
        for note in found.notes
    )
    mutants = (
        replace(each, gateable=False) if each.invented and each.defect not in named else each
        for each in found.mutants
    )
    findings = (replace(each, only_if_new=False) if each.defect in named else each for each in found.findings)
    found = replace(
        found, classes=classes, mutants=tuple(mutants), findings=tuple(findings), notes=tuple(notes)
    )
    return replace(found, notes=(*found.notes, *_expected_in_vain(found, project)))


def _named(project: Project, request: Request) -> set[str]:
    return {*request.classes, *(project.settings.gate or ())}


def _expected_in_vain(found: Discovery, project: Project) -> Iterator[Note]:
    """A class that is no defect with the project's library has lost nothing."""
    settings = project.settings
    notes = (
        note for note in found.notes if note.kind in ("inapplicable", "blind") and note.message != NO_ENQUEUE
    )
    explained = {note.defect for note in notes} & {each.name for each in built_in()}
    expected = {*(settings.gate or ()), *(each.name for each in settings.classes)} - explained
    for defect in found.classes:
        if defect.gated and not defect.found and defect.name in expected:
            yield Note(kind="blind", defect=defect.name, message=_EXPECTED)
