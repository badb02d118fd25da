"""The cache spares a run whose inputs are as they were, and never serves a stale verdict."""

import pytest

from engine.trying import audit, verdicts
from redproof.execute.examiner import Examiner
from support import write_project

pytestmark = pytest.mark.slow

PROJECT = {
    "app.py": """
        import installed
        LIMIT = 10

        def one():
            return 1

        def two():
            return 2

        def checked(number):
            if number > LIMIT:
                complain()
            return number

        def complain():
            raise ValueError
    """,
    "test_app.py": """
        import app, helper

        def test_one():
            assert app.one() == 1

        def test_two(least):
            margin = int(open("margin.txt").read())
            assert app.two() >= least + helper.margin() + margin + app.installed.MARGIN

        def test_checked():
            app.checked(3)
    """,
    "conftest.py": "import pytest\n@pytest.fixture\ndef least():\n    return 0\n",
    "helper.py": "import os\ndef margin():\n    return 0 + int(os.environ.get('MARGIN', 0))\n",
    "margin.txt": "0",
    "README.md": "Words.",
}
CHANGES = ("return 1", "return 5"), ("return 2", "return 1 + 0"), ("number > LIMIT", "number < LIMIT")
AT_FIRST = ["caught", "missed", "caught"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the project, after an edit if one is given. Returns the verdicts, and which mutants were run."""
    write_project(tmp_path / "site", {"installed.py": "MARGIN = 0"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    write_project(tmp_path / "p", PROJECT)
    examined, examine = set(), Examiner.examine
    monkeypatch.setattr(Examiner, "examine", lambda *a, **k: examined.add(a[2].id) or examine(*a, **k))

    def run(path=None, old="", new="", **request):
        if path:
            file = tmp_path / "p" / path
            file.write_text(file.read_text().replace(old, new, 1) if file.exists() else new)
        examined.clear()
        run.results = audit(tmp_path / "p", {}, *CHANGES, use_cache=True, jobs=1, **request)
        return [str(mutant.verdict) for mutant in run.results.mutants], sorted(examined)

    assert run() == (AT_FIRST, ["m0", "m1", "m2"])
    return run


def test_with_nothing_changed_not_even_pytest_starts(run, monkeypatch):
    monkeypatch.setattr("subprocess.Popen", None)
    assert run() == (AT_FIRST, [])


def test_prose_reruns_nothing(run):
    assert run("README.md", "Words", "More words") == (AT_FIRST, [])


@pytest.mark.parametrize(
    "edit",
    [
        ("test_app.py", ">= least", ">= 2 + least"),
        ("conftest.py", "return 0", "return 2"),
        ("helper.py", "return 0", "return 2"),
        ("test_new.py", "", "import app\ndef test_exactly():\n    assert app.two() == 2\n"),
    ],
    ids=lambda edit: edit[0],
)
def test_an_edit_to_test_code_is_noticed(run, edit):
    assert run(*edit)[0] == ["caught"] * 3


@pytest.mark.parametrize(
    "edit", [("margin.txt", "0", "2"), ("../site/installed.py", "0", "2 + 0")], ids=lambda e: e[0]
)
def test_a_data_file_and_an_installed_package_are_noticed(run, edit):
    assert run(*edit)[0] == ["caught"] * 3


@pytest.mark.parametrize("name", ["MARGIN", "CI_MARGIN"])
def test_the_environment_is_noticed(run, monkeypatch, name):
    assert run("helper.py", "'MARGIN'", repr(name))[0] == AT_FIRST
    monkeypatch.setenv(name, "2")
    assert run()[0] == ["caught"] * 3


def test_a_variable_of_the_ci_job_that_no_test_reads_reruns_nothing(run, monkeypatch):
    monkeypatch.setenv("CI_JOB_ID", "2")
    assert run() == (AT_FIRST, [])


def test_a_function_that_only_the_mutant_calls_is_noticed(run):
    assert run("app.py", "raise ValueError", "return None")[0] == ["caught", "missed", "missed"]


def test_a_constant_is_noticed(run):
    assert run("app.py", "LIMIT = 10", "LIMIT = 3")[0] == ["caught", "missed", "missed"]


def test_a_deleted_test_is_noticed(run):
    assert run("test_app.py", "def test_one", "def no_longer_one")[0] == ["unreached", "missed", "caught"]


def test_an_interrupted_run_resumes(run, monkeypatch):
    def interrupt(self, done, total, seconds_left):
        if done:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("engine.trying.Silent.advance", interrupt)
        run("app.py", "LIMIT = 10", "LIMIT = 11")
    assert run.results.partial
    (judged,) = run.results.mutants
    found, after = run()
    assert found == AT_FIRST
    assert after == sorted({"m0", "m1", "m2"} - {judged.id})


def test_a_damaged_cache_is_only_a_miss(run, tmp_path):
    for file in (tmp_path / "p/.redproof").iterdir():
        file.write_bytes(b"\xff{")
    assert run() == (AT_FIRST, ["m0", "m1", "m2"])


@pytest.mark.parametrize("changed", ["libs/limits.py", "conftest.py", "data/least.txt"])
def test_a_neighbour_in_a_monorepo_and_a_linked_folder_are_noticed(tmp_path, changed):
    around = {
        "libs/limits.py": "LEAST = 0",
        "conftest.py": "import limits\nlimits.LEAST += 0",
        "data/least.txt": "0",
    }
    write_project(tmp_path, around | {"pytest.ini": "[pytest]\npythonpath = libs", ".git/HEAD": ""})
    test = """
        import app, limits
        def test_two(): assert app.two() >= limits.LEAST + int(open("data/least.txt").read())
    """
    write_project(tmp_path / "api", {"app.py": "def two():\n    return 2", "test_app.py": test})
    (tmp_path / "api/data").symlink_to(tmp_path / "data")
    assert verdicts(tmp_path / "api", {}, ("return 2", "return 1"), use_cache=True) == ["missed"]
    (tmp_path / changed).write_text(around[changed].replace("0", "2\n"))
    assert verdicts(tmp_path / "api", {}, ("return 2", "return 1"), use_cache=True) == ["caught"]


@pytest.mark.parametrize("after", ["", "def test_again():\n    app.act()\n"], ids=["last", "between"])
def test_a_new_test_that_finds_what_a_mutant_leaves_is_run(tmp_path, after):
    app = "busy = []\ndef act(keep=False):\n    busy[:] = [1] if keep else []\n"
    before, change = (
        "import app\ndef test_first():\n    pass\ndef test_acts():\n    app.act()\n",
        ("if keep", "if not keep"),
    )
    files = {"app.py": app, "test_app.py": before + after}
    assert verdicts(tmp_path, files, change, use_cache=True) == ["missed"]
    files["test_app.py"] = before + "def test_is_idle():\n    assert not app.busy\n" + after
    assert verdicts(tmp_path, files, change, use_cache=True) == ["caught"]
