"""A red must repeat, and a guard must have passed often, by whichever runs show it."""

import pytest

from engine.trying import as_in_a_slow_suite, audit, verdicts

APP = {"app.py": "def size():\n    return 3\n\ndef other():\n    return 5\n"}
GROW = ("return 3", "return 4")


@pytest.mark.parametrize(("others", "is_rerun"), [(1, True), (16, False)])
def test_passes_under_other_mutants_spare_the_reruns(tmp_path, trials, others, is_rerun):
    tests = "import app\ndef test_size(): assert app.other() and app.size() == 3"
    found = verdicts(tmp_path, APP | {"test_app.py": tests}, GROW, *[("return 5", "return 6")] * others)
    assert found == ["caught"] + ["missed"] * others
    assert any(not trial.mutants for trial in trials) == is_rerun


def test_a_red_of_a_short_run_that_does_not_repeat_earns_nothing(tmp_path, monkeypatch):
    as_in_a_slow_suite(monkeypatch)
    tests = f"""
        import app, os
        def test_once():
            with open({str(tmp_path / "failed")!r}, "a") as failed:
                if app.size() == 4 and not failed.tell():
                    raise ValueError(failed.write("."))
        def test_later(): pass
    """
    change = ("return 3", ("return 4", "return 3 + 0"))
    (mutant,) = audit(tmp_path / "p", APP | {"test_app.py": tests}, change).mutants
    assert (mutant.verdict, mutant.guards) == ("missed", ())
    assert (tmp_path / "failed").read_text() == "."
