"""A run waits for its turn before it starts a process, unless the survey saw that process keep to itself."""

import pytest

from engine.trying import verdicts
from redproof.execute.runners.pytest.journal import Journal

APP = {"app.py": "def size():\n    return 3\n"}
GROW = ("return 3", "return 4")
OUTSIDE = "open(sys.argv[1], 'w').close()"


@pytest.mark.parametrize(
    ("options", "script", "waits"),
    [
        ([], "open('made', 'w').close()", False),
        ([], OUTSIDE, True),
        ([], "import os; os.system('true')", True),
        ([], "import app; app.size()", True),
        (["-I"], "pass", True),
    ],
    ids=["keeps-to-itself", "writes-outside", "starts-another", "runs-the-mutant", "cannot-be-watched"],
)
@pytest.mark.parametrize("close_fds", [True, False], ids=["fork", "posix_spawn"])
def test_which_python_children_need_a_turn(tmp_path, monkeypatch, options, script, waits, close_fds):
    arguments = [*options, "-c", f"import sys; {script}", str(tmp_path / "outside")]
    tests = f"""
        import app, subprocess, sys
        def test_size(): app.size()
        def test_child(): subprocess.run([sys.executable, *{arguments!r}], check=True, close_fds={close_fds})
    """
    turns, take = [], Journal._take
    monkeypatch.setattr(Journal, "_take", lambda self, event: turns.append(event.queued) or take(self, event))
    assert verdicts(tmp_path / "p", APP | {"test_app.py": tests}, GROW) == ["missed"]
    assert sum(turns) == 1 + waits  # the survey always takes one
