"""`redproof run` with no settings, against each patch applied and `npm test` run."""

import subprocess

import pytest

from discovery.helpers import applied
from node.test_projects import JEST_PROJECT
from redproof.model.stored import read_results
from support import SAMPLE, redproof

pytestmark = pytest.mark.external
THREE = ("colon-job-id", "swallowed-catch", "fixed-job-id")
ONLY_THREE = [word for name in THREE for word in ("--class", name)]


def audit(root, suite, *options):
    done = redproof("run", "--jobs", 2, *options, "--", suite, cwd=root)
    assert done.returncode in (0, 1), done.stderr
    return done.returncode, read_results(root / "reports/redproof/results.json").mutants


def assert_lawful(root, mutants, *args):
    for mutant in mutants:
        changed = applied(root, mutant.edits)
        stored = {path: (root / path).read_bytes() for path in changed}
        for path, code in changed.items():
            (root / path).write_bytes(code)
        done = subprocess.run(["npm", "test", "--", *args], cwd=root, capture_output=True, timeout=120)
        for path, code in stored.items():
            (root / path).write_bytes(code)
        assert bool(done.returncode) == (mutant.verdict in ("caught", "pinned")), mutant.summary


def test_the_samples_lenient_suite_catches_none(make):
    root = make("vitest", {}, SAMPLE / "typescript")

    status, mutants = audit(root, "tests/lenient", *ONLY_THREE)

    assert status == 1
    assert {each.defect for each in mutants} == set(THREE)
    assert {each.verdict for each in mutants} == {"pinned", "missed", "unreached"}
    assert "mockRejectedValue" in (root / "reports/redproof/index.html").read_text()
    assert_lawful(root, mutants, "tests/lenient")


def test_the_samples_strict_suite_catches_all(make, redis_url, monkeypatch):
    monkeypatch.setenv("REDIS_URL", redis_url)
    root = make("vitest", {}, SAMPLE / "typescript")

    status, mutants = audit(root, "tests/strict", *ONLY_THREE)

    assert status == 0
    assert {(each.defect, each.verdict) for each in mutants} == {(name, "caught") for name in THREE}
    assert_lawful(root, mutants, "tests/strict")


@pytest.mark.parametrize(("suite", "is_strict"), [("tests/lenient", False), ("tests/strict", True)])
def test_the_jest_project(make, suite, is_strict):
    root = make("ts-jest", {}, JEST_PROJECT)

    status, mutants = audit(root, suite, *ONLY_THREE)

    assert status == (0 if is_strict else 1)
    assert {each.defect for each in mutants} == set(THREE)
    assert {each.verdict for each in mutants} <= (
        {"caught"} if is_strict else {"pinned", "missed", "unreached"}
    )
    assert_lawful(root, mutants, suite, "--coverage=false")
