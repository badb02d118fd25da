"""The command as users run it: exit codes, messages, signals."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time

import pytest

from engine.trying import processes_in
from replay.helpers import commit, git, snapshot
from support import read_results, redproof, write_project

SHOP = {
    "jobs.py": """
        from rq import Queue

        def send(queue: Queue, order):
            queue.enqueue("tasks.send", order, job_id=f"send-{order}")
    """,
    "test_jobs.py": """
        from unittest.mock import Mock
        import jobs

        def test_send():
            jobs.send(Mock(), 7)
    """,
}
COLON = ("--class", "colon-job-id")
GUARDED = SHOP | {
    "test_jobs.py": SHOP["test_jobs.py"].replace(
        "Mock()", "Mock(enqueue=lambda *_, job_id: 1 / (':' not in job_id))"
    )
}


@pytest.fixture(autouse=True)
def quick_start(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


def test_a_gap_fails_the_gate_until_a_baseline_accepts_it(tmp_path):
    write_project(tmp_path, SHOP)
    before = snapshot(tmp_path)
    run = redproof("run", cwd=tmp_path)
    assert run.returncode == 1
    assert "jobs.py:5" in run.stdout
    assert "--update-baseline" in run.stdout
    assert before.items() <= snapshot(tmp_path).items()
    assert {entry.name for entry in tmp_path.iterdir()} == {*SHOP, ".redproof", "reports"}
    assert redproof("run", "--baseline", "gaps.json", "--update-baseline", cwd=tmp_path).returncode == 0
    assert redproof("run", "--baseline", "gaps.json", cwd=tmp_path).returncode == 0


def test_the_suggested_commands_work_as_pasted(tmp_path):
    files = SHOP | {"test_red.py": "def test_red(): assert 0", "jobs.py": ""}
    files |= {
        "docs/jobs.py": SHOP["jobs.py"],
        "test_jobs.py": SHOP["test_jobs.py"].replace("import jobs", "from docs import jobs"),
    }
    write_project(tmp_path, {f"a shop/{path}": text for path, text in files.items()})
    (tmp_path / "ours.toml").write_text("sources = ['docs']")
    typed = ["run", "a shop", "--settings", "ours.toml", "--class", "colon-job-id", "--out", "out"]
    test_args = ["--", "-k", "not red"]

    run = redproof(*typed, *test_args, cwd=tmp_path)

    show, rerun, accept = map(shlex.split, re.findall(r"redproof ((?:run|show) .*)", run.stdout))
    assert "missed" in redproof(*show, cwd=tmp_path).stdout
    assert "0 of 1 gated defect" in redproof(*rerun, cwd=tmp_path).stdout
    assert redproof(*accept, cwd=tmp_path).returncode == 0
    gated = redproof(*typed, "--baseline", "redproof-baseline.json", *test_args, cwd=tmp_path)
    assert (run.returncode, gated.returncode) == (1, 0)


def test_the_two_settings_files_add_up(tmp_path):
    settings = {"pyproject.toml": "[tool.redproof]\nexclude = ['old.py']", "redproof.toml": "timeout = 5"}
    write_project(tmp_path, SHOP | settings | {"old.py": SHOP["jobs.py"]})
    listed = redproof("list", cwd=tmp_path).stdout
    assert ("jobs.py" in listed, "old.py" in listed) == (True, False)


def test_show_gives_the_twins_patch(tmp_path):
    write_project(tmp_path, SHOP)
    (mutant,) = re.findall(r"\b[0-9a-f]{10}\b", redproof("list", *COLON, cwd=tmp_path).stdout)
    assert redproof("show", mutant, "--twin", cwd=tmp_path).stdout.endswith('job_id=f"sendx{order}")\n')


def test_a_guard_passes_the_gate_and_show_names_it_and_gives_a_patch(tmp_path):
    commit(tmp_path, GUARDED)
    assert redproof("run", tmp_path, *COLON).returncode == 0
    (mutant,) = read_results(tmp_path)["mutants"]
    assert mutant["id"] in redproof("list", tmp_path).stdout
    assert "test_jobs.py::test_send" in redproof("show", mutant["id"], cwd=tmp_path).stdout
    (tmp_path / "colon.patch").write_text(redproof("show", mutant["id"], "--patch", cwd=tmp_path).stdout)
    git(tmp_path, "apply", "colon.patch")
    assert 'f"send:{order}"' in (tmp_path / "jobs.py").read_text()


def test_merged_shards_equal_one_run_and_keep_its_threshold(tmp_path):
    write_project(tmp_path, GUARDED)
    redproof("run", "--generic", cwd=tmp_path)
    whole = read_results(tmp_path)["mutants"]
    for shard in "12":
        redproof(
            "run",
            "--generic",
            "--no-cache",
            "--fail-under",
            100,
            "--shard",
            f"{shard}/2",
            "--out",
            shard,
            cwd=tmp_path,
        )
    assert redproof("merge", "1", "--out", "half", cwd=tmp_path).returncode == 2
    assert redproof("merge", "1", "2", "--out", "reports/redproof", cwd=tmp_path).returncode == 1
    assert read_results(tmp_path)["mutants"] == whole


def test_since_passes_when_the_change_affects_nothing(tmp_path):
    commit(tmp_path, SHOP)
    commit(tmp_path, {"README.md": "Words."})
    run = redproof("run", "--since", "HEAD~", cwd=tmp_path)
    assert run.returncode == 0
    assert "can affect 0 of" in run.stdout


def test_replay_names_the_test_that_guards_a_fix(tmp_path):
    commit(tmp_path, {"app.py": "def is_adult(age):\n    return age > 18\n"})
    test = "import app\ndef test_eighteen():\n    assert app.is_adult(18)\n"
    commit(tmp_path, {"app.py": "def is_adult(age):\n    return age >= 18\n", "test_app.py": test})
    assert redproof("replay", "HEAD", cwd=tmp_path).returncode == 0
    assert read_results(tmp_path)["mutants"][0]["guards"] == ["test_app.py::test_eighteen"]


def test_an_unguarded_fix_fails_and_the_advice_names_replay(tmp_path):
    commit(tmp_path, {"app.py": "LIMIT = 1\n", "test_app.py": "import app\ndef test_nothing(): pass\n"})
    commit(tmp_path, {"app.py": "LIMIT = 2\n"})
    run = redproof("replay", "HEAD", cwd=tmp_path)
    assert run.returncode == 1
    assert "redproof replay HEAD --baseline" in run.stdout
    assert "redproof run" not in run.stdout


def test_a_check_guards_only_the_classes_that_it_claims(tmp_path):
    checks = f"""
        [[checks]]
        name = "no-colon"
        command = [{sys.executable!r}, "-c", "assert 'send:' not in open('jobs.py').read()"]
        classes = ["colon-job-id"]
        [[checks]]
        name = "toothless"
        command = "true"
        classes = ["colon-job-id", "swallowed-catch"]
    """
    write_project(tmp_path, SHOP | {"redproof.toml": checks})
    redproof("run", cwd=tmp_path)
    mutants = {mutant["class"]: mutant for mutant in read_results(tmp_path)["mutants"]}
    assert mutants["colon-job-id"]["guards"] == ["check:no-colon"]
    assert "check:toothless" in mutants["colon-job-id"]["green"]
    assert mutants["masked-failure"]["verdict"] == mutants["swallowed-catch"]["verdict"] == "missed"


@pytest.mark.parametrize(
    ("files", "args", "status", "message"),
    [
        ({"redproof.toml": "sorces = []"}, (), 2, "`sorces`; the nearest valid one is `sources`"),
        ({"redproof.toml": "[[checks]]\nnane = 'x'"}, (), 2, "nearest valid one is `name`"),
        ({"redproof.toml": "timeout = 'long'"}, (), 2, "`timeout`"),
        ({"redproof.toml": "sources = ['nowhere']"}, (), 2, "nowhere"),
        ({"redproof.toml": "sources = ["}, (), 2, "cannot read"),
        ({"redproof.toml": "sources = 'shop'"}, (), 2, 'write it as a list, like ["a", "b"]'),
        ({"redproof.toml": "timeout = 1", "pyproject.toml": "tool.redproof.timeout = 2"}, (), 2, "in both"),
        ({"test_jobs.py": "import not_installed"}, (), 3, "name it with --python"),
        ({}, ("--class", "colon-id"), 2, "nearest valid one is `colon-job-id`"),
        ({}, ("--python", "no-such-python"), 2, "no-such-python"),
        ({"test_jobs.py": "def test_red(): assert 0"}, (), 3, "test_jobs.py::test_red"),
        ({"test_jobs.py": ""}, (), 3, "no tests"),
        ({"test_jobs.py": "def test_nothing(): pass"}, (), 4, "load none of the code"),
        ({"jobs.py": "def send(queue, order): pass"}, (), 4, "--generic"),
    ],
)
def test_a_run_that_cannot_judge_says_why(tmp_path, files, args, status, message):
    for path, text in (SHOP | files).items():
        write_project(tmp_path, {f"p/{path}": text})
    run = redproof("run", tmp_path / "p", *args)
    assert run.returncode == status
    assert message in " ".join(run.stderr.split())
    assert "Traceback" not in run.stderr


def start(project, scratch, *args):
    command = [sys.executable, "-m", "redproof", "run", "--generic", *args]
    environment = os.environ | {"TMPDIR": str(scratch)}
    scratch.mkdir(exist_ok=True)
    return subprocess.Popen(command, cwd=project, env=environment, stdout=subprocess.DEVNULL)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_process_no_scratch_and_no_half_results(tmp_path, sent):
    project, scratch, hung = tmp_path / "p", tmp_path / "scratch", tmp_path / "hung"
    test = f"""
        import app, time
        def test_size():
            with open({str(hung)!r}, "w") as hung:
                hung.write("." * (app.size() != 3))
            if app.size() != 3:
                time.sleep(99)
    """
    write_project(project, {"app.py": "def size():\n    return 3\n", "test_app.py": test})
    before = snapshot(project)
    process = start(project, scratch)
    wait_until(lambda: hung.exists() and hung.read_text())
    process.send_signal(sent)
    status = process.wait(30)
    wait_until(lambda: not processes_in(scratch) and not any(each.is_dir() for each in scratch.iterdir()))
    assert before.items() <= snapshot(project).items()
    if sent == signal.SIGKILL:
        assert not (project / "reports").exists()
    else:
        assert status == 130
        assert read_results(project)["partial"]


def test_two_runs_at_once_give_whole_and_equal_results(tmp_path):
    write_project(tmp_path / "p", GUARDED)
    runs = [start(tmp_path / "p", tmp_path / "scratch") for _ in range(2)]
    assert [run.wait(120) for run in runs] == [0, 0]
    together = read_results(tmp_path / "p")["mutants"]
    redproof("run", "--generic", "--no-cache", cwd=tmp_path / "p")
    assert read_results(tmp_path / "p")["mutants"] == together


def test_the_list_says_what_gates(tmp_path):
    write_project(tmp_path, SHOP)
    listed = redproof("list", cwd=tmp_path).stdout
    assert re.search(r"colon-job-id  1 mutant, gated\n.*a colon\n", listed)
    assert re.search(r"swallowed-catch  1 mutant, gated\n.*\(advisory\)\n", listed)
