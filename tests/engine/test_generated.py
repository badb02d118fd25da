"""A search for wrong verdicts: made-up projects, judged by the engine and by the reference runner.

For a longer search: SEEDS=0:2000 pytest -n auto -m slow tests/engine/test_generated.py
"""

import os
from contextlib import closing

import pytest

from engine.generator import generated
from engine.trying import PYTHON, as_in_a_slow_suite, audit
from redproof.execute.runners.command.interpreter import Interpreter
from redproof.execute.runners.command.launcher import Launcher
from redproof.execute.runners.command.runner import run_command
from redproof.execute.sandbox.sandbox import Sandbox
from redproof.execute.sandbox.workspace import Workspace
from redproof.execute.suite import Trial
from redproof.model.evidence import is_echoed
from redproof.pipeline.request import open_project

pytestmark = pytest.mark.slow


def plain_verdict(mutant, red_in):
    if not (red := red_in(mutant.edits)):
        alone = mutant.guards if mutant.defect == "generic" else ()
        return "caught" if alone and red_in(mutant.edits, alone) and not red_in((), alone) else "green"
    twin_red = red_in(mutant.twin) if mutant.twin else ()
    return "pinned" if all(is_echoed(each, twin_red) for each in red) else "caught"


@pytest.mark.parametrize("seed", range(*map(int, os.environ.get("SEEDS", "0:8").split(":"))))
def test_the_engine_agrees_with_the_reference_runner(tmp_path, monkeypatch, seed):
    made = generated(seed)
    if made.is_slow:
        as_in_a_slow_suite(monkeypatch)
    results = audit(tmp_path, made.files, *made.changes, jobs=1)
    assert results.notes == ()
    project = open_project(tmp_path)
    with closing(Workspace(project)) as workspace, closing(Sandbox(workspace)) as sandbox:
        launcher = Launcher(sandbox, Interpreter(project, PYTHON), ())

        def red_in(edits, tests=None):
            return run_command(launcher, Trial(edits=edits, tests=tests), None).run.red

        plain = [plain_verdict(mutant, red_in) for mutant in results.mutants]
    quick = [str(mutant.verdict) for mutant in results.mutants]
    assert [{"missed": "green", "unreached": "green"}.get(each, each) for each in quick] == plain, (
        made.changes
    )
