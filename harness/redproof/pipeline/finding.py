"""Gathers the mutants of every kind that a request asks for."""

from collections.abc import Iterable

from msgspec.structs import replace

from redproof.discover import catalogue, discover
from redproof.discover.generic import GENERIC_CLASS, generic_mutants
from redproof.discover.suppressions import suppress
from redproof.model import GENERIC, REPLAY, Discovery, Note
from redproof.model.errors import UsageError
from redproof.pipeline.gating import DEFAULT, with_gate
from redproof.pipeline.request import Request
from redproof.project import Project
from redproof.project.settings import nearest


def check_class_names(project: Project, request: Request) -> None:
    settings = project.settings
    valid = [each.name for each in (*catalogue(project), GENERIC_CLASS)] + [REPLAY]
    named = {
        "--class": request.classes,
        "`gate`": tuple(each for each in settings.gate or () if each != DEFAULT),
    }
    named |= {f"the check `{check.name}`": check.classes for check in settings.checks}
    for where, names in named.items():
        if unknown := [name for name in names if name not in valid]:
            raise UsageError(
                f"{where} names the unknown class `{unknown[0]}`;"
                f" the nearest valid one is `{nearest(unknown[0], valid)}`"
            )


def find(project: Project, request: Request) -> Discovery:
    found = with_gate(suppress(project, _joined(_parts(project, request))), project, request)
    mutants = sorted(found.mutants, key=lambda mutant: (mutant.path, mutant.line, mutant.defect, mutant.id))
    if missing := set(request.only) - {mutant.id for mutant in mutants}:
        raise UsageError(f"no mutant has the id {min(missing)}; `redproof list` shows today's")
    if request.only:
        mutants = [mutant for mutant in mutants if mutant.id in request.only]
    return replace(found, mutants=tuple(mutants), notes=(*found.notes, *_other_language(project, found)))


def _other_language(project: Project, found: Discovery) -> list[Note]:
    others = set(project.code).difference(project.sources)
    is_left_out = others and others.isdisjoint(mutant.path for mutant in found.mutants)
    message = "code in a second language was left out; to audit it, name its folder or set `sources`"
    return [Note(kind="run", message=message, path=min(others))] if is_left_out else []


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
        exposures=tuple(each for part in parts for each in part.exposures),
        notes=tuple(dict.fromkeys(each for part in parts for each in part.notes)),
    )
