"""Each folder here holds a project, and the baseline and results that a release wrote for it."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from redproof.model.stored import read_results
from support import redproof

STORED = Path(__file__).with_name("0.1.0")
GATE = ("run", "--baseline", "baseline.json")


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    for file in STORED.iterdir():
        shutil.copyfile(file, tmp_path / file.name.removesuffix(".txt"))
    return tmp_path


def holds(new, old):
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    return (
        len(new) == len(old) and all(map(holds, new, old, strict=True))
        if isinstance(old, list)
        else new == old
    )


def test_results_open_whole():
    stored = json.loads((STORED / "results.json").read_text())
    assert len(stored["mutants"]) > 10
    assert holds(json.loads(msgspec.json.encode(read_results(STORED))), stored)


def test_the_baseline_accepts_its_gaps_before_and_after_it_is_renewed(project):
    run = redproof(*GATE, "--compare", "results.json", cwd=project)
    assert run.returncode == 0, run.stdout
    assert "closed" not in run.stdout
    assert (project / "baseline.json").read_bytes() == (STORED / "baseline.json").read_bytes()

    assert redproof(*GATE, "--update-baseline", cwd=project).returncode == 0
    renewed = json.loads((project / "baseline.json").read_text())
    assert renewed["format"] == 2
    assert redproof(*GATE, cwd=project).returncode == 0


def test_the_baseline_excuses_no_new_neighbour(project):
    code = (project / "jobs.py").read_text()
    new = '    queue.enqueue("ship", order, job_id=f"ship-{order}")\n'
    (project / "jobs.py").write_text(
        code.replace('    queue.enqueue("receipt"', new + '    queue.enqueue("receipt"')
    )
    run = redproof(*GATE, cwd=project)
    assert run.returncode == 1
    assert "The gate fails: 1 new gap." in run.stdout
