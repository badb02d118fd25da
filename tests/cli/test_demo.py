"""`redproof demo`, from the checkout and installed elsewhere, and its committed report."""

import re
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from redproof.model.stored import read_results
from support import REPOSITORY, redproof

COMMITTED = REPOSITORY / "reports/demo"
INCIDENT = ("colon-job-id", "swallowed-catch", "fixed-job-id")


def verdicts(folder):
    return {
        (suite, mutant.defect, mutant.id): (mutant.verdict, mutant.guards)
        for suite in ("lenient", "strict")
        for mutant in read_results(folder / suite).mutants
    }


def test_the_demo_gives_the_committed_verdicts(tmp_path):
    run = redproof("demo", "--out", "out", "--lab", "lab", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert str(Path("out", "index.html")) in run.stdout
    assert (tmp_path / "lab/LAB.md").is_file()
    assert verdicts(tmp_path / "out") == verdicts(COMMITTED), "run `make reports`"


def test_the_lenient_suite_catches_none_of_the_incident_and_the_strict_one_everything():
    found = verdicts(COMMITTED)
    lenient = {found[key][0] for key in found if key[0] == "lenient" and key[1] in INCIDENT}
    assert lenient == {"pinned", "missed"}
    assert {found[key][0] for key in found if key[0] == "strict"} == {"caught"}


def test_the_committed_report_names_no_path_of_a_machine():
    files = [file for file in COMMITTED.rglob("*") if file.is_file()]
    assert COMMITTED / "index.html" in files
    assert [file for file in files if re.search(r"/(tmp|home|root|work|usr|Users)/", file.read_text())] == []


@pytest.mark.external
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_works_when_installed_outside_of_the_checkout(tmp_path, source):
    origin = "git+" + REPOSITORY.as_uri().replace("///", "//localhost/")  # older pip wants a host
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, REPOSITORY], check=True)
        origin = next(tmp_path.glob("*.whl")).as_uri()
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env/bin"
    subprocess.run([programs / "pip", "install", "--quiet", f"redproof[demo] @ {origin}"], check=True)
    subprocess.run([programs / "redproof", "demo", "--out", "out"], cwd=tmp_path, check=True)
    assert verdicts(tmp_path / "out") == verdicts(COMMITTED)
