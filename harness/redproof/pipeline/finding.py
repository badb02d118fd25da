"""Gathers the mutants of every kind that a request asks for."""

from collections.abc import Iterable

from msgspec.structs import replace

from redproof.discover import catalogue, discover
from redproof.discover.generic import GENERIC_CLASS, generic_mutants
from redproof.discover.suppressions import suppress
from redproof.model import GENERIC, REPLAY, DefectClass, Discovery, Note
from redproof.model.errors import UsageError
from redproof.pipeline.request import Request
from redproof.project import Project
from redproof.project.settings import nearest


def check_class_names(project: Project, request: Request) -> None:
    settings = project.settings
    valid = [each.name for each in (*catalogue(project), GENERIC_CLASS)] + [REPLAY]
    named = {"--class": request.classes, "`gate`": settings.gate or ()}
    named |= {f"the check `{check.name}`": check.classes for check in settings.checks}
    for where, names in named.items():
        if unknown := [name for name in names if name not in valid]:
            raise UsageError(
                f"{where} names the unknown class `{unknown[0]}`;"
                f" the nearest valid one is `{nearest(unknown[0], valid)}`"
            )


def find(project: Project, request: Request) -> Discovery:
    found = suppress(project, _joined(_parts(project, request)))
    mutants = sorted(found.mutants, key=lambda mutant: (mutant.path, mutant.line, mutant.defect, mutant.id))
    if missing := set(request.only) - {mutant.id for mutant in mutants}:
        raise UsageError(f"no mutant has the id {min(missing)}; `redproof list` shows today's")
    if request.only:
        mutants = [mutant for mutant in mutants if mutant.id in request.only]
    classes = tuple(replace(each, gated=is_gated(each, project, request)) for each in found.classes)
    return replace(
        found, classes=classes, mutants=tuple(mutants), notes=(*found.notes, *_other_language(project))
    )


def _other_language(project: Project) -> list[Note]:
    others = sorted(set(project.code).difference(project.sources))
    message = "code in a second language was left out; to audit it, name its folder or set `sources`"
    return [Note(kind="run", message=message, path=others[0])] if others else []


def _parts(project: Project, request: Request) -> list[Discovery]:
    if request.replay:
        return [_replayed(project, request.replay)]
    parts = []
    if not request.classes:
        parts.append(discover(project))
    elif defects := [name for name in request.classes if name not in (GENERIC, REPLAY)]:
        parts.append(discover(project, defects))
    if project.settings.replay and REPLAY in (request.classes or (REPLAY,)):
        parts.append(_replayed(project, project.settings.replay))
    # An id does not say which kind of mutant it names.
    if request.wants_generic or not set(request.only) <= {each.id for part in parts for each in part.mutants}:
        parts.append(generic_mutants(project))
    return parts


def _replayed(project: Project, fixes: tuple[str, ...]) -> Discovery:
    from redproof.discover.replay import replay_mutants

    return replay_mutants(project, fixes)


def _joined(parts: Iterable[Discovery]) -> Discovery:
    parts = list(parts)
    return Discovery(
        classes=tuple(each for part in parts for each in part.classes),
        mutants=tuple(each for part in parts for each in part.mutants),
        findings=tuple(each for part in parts for each in part.findings),
        notes=tuple(dict.fromkeys(each for part in parts for each in part.notes)),
    )


def is_gated(defect: DefectClass, project: Project, request: Request) -> bool:
    if defect.name == GENERIC:
        return False
    if defect.name in request.classes or request.replay:
        return True
    return defect.gated if project.settings.gate is None else defect.name in project.settings.gate
