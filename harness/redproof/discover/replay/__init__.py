"""Past fixes, each undone on today's files as one mutant."""

import re
from collections.abc import Sequence

from redproof.discover.replay.definitions import function_at
from redproof.discover.replay.fixes import Fix, read_fix
from redproof.discover.replay.undo import undo
from redproof.model import DefectClass, Discovery, Edit, Mutant, Note
from redproof.project import Project
from redproof.project.sources import decode, edited, mutant_id

_NAME = re.compile(rb"[A-Za-z_$][\w$]*")
REPLAY_CLASS = DefectClass(
    name="replay",
    title="A fixed bug comes back",
    story="This bug happened here once. Its fix is undone on today's code; the tests stay as they are.",
    remedy="Write a test that shows the bug's symptom: red without the fix, green with it.",
    gated=True,
)


def replay_mutants(project: Project, fixes: Sequence[str]) -> Discovery:
    """A fix is a commit, a range of commits such as `main..topic`, or the path of a patch file."""
    distinct = {fix.identity: fix for fix in (read_fix(project, name) for name in fixes)}
    mutants = []
    notes: list[Note] = []
    for fix in distinct.values():
        edits, remarks = undo(project, fix)
        mutants.append(_mutant(project, fix, edits))
        notes += (
            Note(kind="replay", defect=REPLAY_CLASS.name, path=path, message=f"{fix.title}: {remark}")
            for path, remark in remarks
        )
    return Discovery(classes=(REPLAY_CLASS,) if mutants else (), mutants=tuple(mutants), notes=tuple(notes))


def _mutant(project: Project, fix: Fix, edits: list[Edit]) -> Mutant:
    code_first = sorted(edits, key=lambda edit: (edit.path not in project.sources, edit.path, edit.start))
    first = code_first[0]
    stored = (project.root / first.path).read_bytes()
    line = stored.count(b"\n", 0, first.start) + 1
    return Mutant(
        id=mutant_id(REPLAY_CLASS.name, fix.identity),
        defect=REPLAY_CLASS.name,
        path=first.path,
        line=line,
        function=function_at(stored, line) if first.path.endswith(".py") else "",
        summary=f"undoes {fix.title}",
        edits=tuple(code_first),
        lost_names=_lost_names(project, edits),
    )


def _lost_names(project: Project, edits: list[Edit]) -> tuple[str, ...]:
    lost: set[bytes] = set()
    for path in {edit.path for edit in edits}:
        stored = (project.root / path).read_bytes()
        undone = edited(decode(path, stored), [edit for edit in edits if edit.path == path])
        lost |= set(_NAME.findall(stored)).difference(_NAME.findall(undone))
    return tuple(sorted(name.decode() for name in lost))
