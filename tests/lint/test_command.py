"""`redproof lint`, as editors, hooks and people run it."""

import subprocess
import sys

import pytest

from redproof.cli import main
from support import REPOSITORY, write_project

JOBS = "from rq import Queue\ndef submit(task, key):\n    Queue().enqueue(task, job_id=key)\n"
ORDERS = 'from shop.jobs import submit\ndef pay(é): submit("t", f"paid:{é}")\n'
FILES = {"pyproject.toml": "", "shop/jobs.py": JOBS, "shop/orders.py": ORDERS, "tests/test_a.py": ORDERS}
FOUND = 'orders.py:2:27: colon-job-id `f"paid:{é}"` puts a colon in a job id, and RQ refuses it\n'


@pytest.fixture
def lint(tmp_path, monkeypatch, capsys):
    def run(files, *arguments, cwd="."):
        write_project(tmp_path, files)
        monkeypatch.chdir(tmp_path / cwd)
        return main(["lint", *arguments]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("cwd", "paths", "out"),
    [
        (".", [], f"shop/{FOUND}"),
        (".", ["shop/orders.py", "shop"], f"shop/{FOUND}"),
        ("shop", [], FOUND),
        (".", ["shop/jobs.py", "tests/test_a.py"], ""),
        (".", ["--class", "missing-await"], ""),
    ],
)
def test_only_the_named_paths_are_reported_but_the_whole_project_is_traced(lint, cwd, paths, out):
    assert lint(FILES, *paths, cwd=cwd)[:2] == (int(bool(out)), out)


def test_each_path_takes_the_settings_of_its_own_project(lint):
    files = {f"{name}/{path}": text for name in "ab" for path, text in FILES.items()}

    _, out, _ = lint(
        files | {"a/redproof.toml": "exclude = ['shop']"}, "a/shop/orders.py", "b/shop/orders.py"
    )

    assert out == f"b/shop/{FOUND}"


@pytest.mark.parametrize("before", [b"", b"\xef\xbb\xbf"])
def test_a_place_counts_characters_however_the_file_is_saved(lint, before):
    assert (
        lint(FILES | {"shop/orders.py": before + ORDERS.replace("\n", "\r\n").encode()})[1] == f"shop/{FOUND}"
    )


@pytest.mark.parametrize(
    ("reason", "status", "said"),
    [(" RQ 1 allows it", 0, "1 suppressed"), ("", 1, "needs a class and a reason")],
)
def test_a_suppression_needs_a_reason(lint, reason, status, said):
    code, _, err = lint(
        FILES | {"shop/orders.py": f"{ORDERS.rstrip()}  # redproof: ignore[colon-job-id]{reason}"}
    )

    assert code == status
    assert said in err


@pytest.mark.parametrize(
    ("arguments", "said"), [(["gone.py"], "gone.py does not exist"), (["--class", "colon"], "`colon-job-id`")]
)
def test_wrong_usage_is_named(lint, arguments, said):
    code, _, err = lint(FILES, *arguments)

    assert code == 2
    assert said in err


def test_both_languages_of_a_project_are_linted(lint):
    script = "import { Queue } from 'bullmq';\nawait new Queue('q').add('t', {}, { jobId: 'a:b' });"

    _, out, _ = lint(FILES | {"web/jobs.ts": script})

    assert [line.partition(":")[0] for line in out.splitlines()] == ["shop/orders.py", "web/jobs.ts"]


def test_a_file_that_does_not_parse_is_named(lint):
    assert "shop/new.py: Left out" in lint(FILES | {"shop/new.py": "queue.enqueue("}, "shop/new.py")[2]


def test_in_a_large_project_a_file_is_traced_to_its_wrapper_and_to_its_callers(lint):
    filler = {f"shop/part{n}.py": "# " + "x" * 60_000 for n in range(10)}
    builder = {
        "shop/ids.py": "def build_key(x): return f'a:{x}'",
        "shop/mail.py": "from shop import ids, jobs\ndef send(x): jobs.submit('t', ids.build_key(x))",
    }

    assert lint(FILES | filler | builder, "shop/orders.py")[1] == f"shop/{FOUND}"
    assert lint({}, "shop/ids.py")[1].startswith("shop/ids.py:1:28: colon-job-id")


@pytest.mark.external
def test_the_hook_stops_a_commit_under_the_real_pre_commit(tmp_path, monkeypatch):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path / "shop", capture_output=True, text=True, timeout=600)

    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "hooks"))
    write_project(tmp_path / "shop", FILES)
    run("git", "init")
    run("git", "add", ".")

    done = run(sys.executable, "-m", "pre_commit", "try-repo", "--ref", "HEAD", REPOSITORY, "redproof-lint")

    assert done.returncode == 1
    assert f"shop/{FOUND}" in done.stdout


def test_a_class_with_no_rule_is_refused_and_not_passed(lint):
    status, _, error = lint(FILES, "--class", "lost-rollback")
    assert (status, "has no lint rule" in error) == (2, True)
