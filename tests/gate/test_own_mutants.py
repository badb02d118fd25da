"""Commit any gated mutant that the baseline knows to be unguarded, and the gate fails with a finding."""

import shutil

import pytest
from msgspec.structs import asdict

from discovery.helpers import applied
from redproof.defects import built_in
from redproof.discover.entries import module_of
from redproof.model import Judged, Results, Verdict
from redproof.model.errors import Exit
from redproof.pipeline.finding import find
from redproof.pipeline.request import Request, open_project
from redproof.verdicts.baseline import read_baseline, update_baseline, with_lost_protections
from redproof.verdicts.gaps import gated_gaps
from redproof.verdicts.gate import decide
from support import SAMPLE, write_project
from typescript.helpers import shapes

GATED = tuple(defect.name for defect in built_in() if defect.gated)
NODE_RULES = '[[queues]]\ncall = "node.Queue.add"\ncontract = "bullmq-node"'
DJANGO = """
    from celery import shared_task
    from django.db import transaction

    @shared_task
    def index(pk): ...

    def on_commit(book):
        transaction.on_commit(lambda: index.delay(book.pk))

    def by_celery(book):
        index.delay_on_commit(book.pk)

    def afterwards(book):
        with transaction.atomic():
            book.save()
        index.delay(book.pk)

    def reindex(book):
        index.delay(book.pk)

    def edit(book):
        reindex(book)

    def view(book):
        try:
            edit(book)
        except Exception as error:
            raise RuntimeError("not saved") from error
"""


def files_of(folder):
    left_out = {"node_modules", "__pycache__", "reports", "typescript"}
    paths = (each.relative_to(folder) for each in folder.rglob("*.*") if each.is_file())
    return {str(path): (folder / path).read_bytes() for path in paths if left_out.isdisjoint(path.parts)}


PROJECTS = {
    example.title: {
        "app.py": module_of(example),
        "redproof.toml": NODE_RULES * (example.library == "bullmq-node"),
    }
    for defect in built_in()
    for example in defect.examples
    if defect.gated and example.kind
} | {
    "Django": {"app.py": DJANGO},
    "the sample": files_of(SAMPLE),
    "the TypeScript sample": files_of(SAMPLE / "typescript"),
    "the TypeScript shapes": shapes(),
}


def unguarded(root, classes):
    """What a run gives where no test notices anything."""
    found = find(open_project(root), Request(classes=classes))
    mutants = tuple(Judged(**asdict(each), verdict=Verdict.MISSED) for each in found.mutants)
    return Results(**asdict(found) | {"mutants": mutants})


@pytest.mark.parametrize("name", PROJECTS)
def test_the_gate_blocks_each_of_its_mutants(tmp_path, name):
    root, file = write_project(tmp_path / "clean", PROJECTS[name]).root, tmp_path / "baseline.json"
    before = unguarded(root, GATED)
    update_baseline(file, before)
    baseline = read_baseline(file)
    assert decide(with_lost_protections(before, baseline), baseline).passed
    assert gated_gaps(before) or name == "A job gains an id made from its payload"

    let_through = []
    for gap in gated_gaps(before):
        changed = shutil.copytree(root, tmp_path / gap.id)
        write_project(changed, applied(root, gap.edits))
        decision = decide(with_lost_protections(unguarded(changed, GATED), baseline), baseline)
        if decision.exit is not Exit.GATE_FAILED or not decision.new_findings:
            let_through.append(f"{gap.path}:{gap.line} {gap.defect}: {gap.summary}")
        if gap.id in [entry.id for entry in decision.closed]:
            let_through.append(f"{gap.path}:{gap.line} {gap.defect} counts as closed")
    assert let_through == []
