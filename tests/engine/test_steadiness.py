"""A red must repeat, and a guard must have passed often, by whichever runs show it."""

import pytest

from engine.trying import audit, verdicts
from redproof.execute.runners.pytest.runner import PytestRunner

APP = {"app.py": "def size():\n    return 3\n\ndef other():\n    return 5\n"}
GROW = ("return 3", "return 4")


@pytest.fixture
def reruns(monkeypatch):
    seen, run = [], PytestRunner.run

    def running(self, trial):
        seen.extend([] if trial.mutant else [trial])
        return run(self, trial)

    monkeypatch.setattr(PytestRunner, "run", running)
    return seen


@pytest.mark.parametrize(("others", "is_rerun"), [(1, True), (16, False)])
def test_passes_under_other_mutants_spare_the_reruns(tmp_path, reruns, others, is_rerun):
    tests = "import app\ndef test_size(): assert app.other() and app.size() == 3"
    found = verdicts(tmp_path, APP | {"test_app.py": tests}, GROW, *[("return 5", "return 6")] * others)
    assert found == ["caught"] + ["missed"] * others
    assert bool(reruns) == is_rerun


def test_a_red_of_a_short_run_that_does_not_repeat_earns_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("redproof.execute.runners.pytest.routes.WORTH_A_SHORT_RUN_SECONDS", 0)
    tests = f"""
        import app, os
        def test_once():
            if app.size() == 4 and not os.path.exists({str(tmp_path / "failed")!r}):
                raise ValueError(open({str(tmp_path / "failed")!r}, "w"))
        def test_later(): pass
    """
    change = ("return 3", ("return 4", "return 3 + 0"))
    (mutant,) = audit(tmp_path / "p", APP | {"test_app.py": tests}, change).mutants
    assert (mutant.verdict, mutant.guards) == ("missed", ())
    assert (tmp_path / "failed").exists()
