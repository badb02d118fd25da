"""A mutant cannot change the project, and writes and connects only where the unchanged suite did."""

import errno
import os
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from engine.trying import Listener, audit, verdicts
from redproof import cli
from redproof.execute.sandbox import site
from redproof.execute.sandbox.workspace import Workspace
from redproof.model.errors import RedSuiteError
from replay.helpers import commit
from support import write_project

pytestmark = pytest.mark.slow

APP = {"app.py": "import os, socket, subprocess, sys\ndef size():\n    return 3\n"}
TESTS = {"test_app.py": "import app\ndef test_size(): assert app.size() == 3\n"}
GROW = ("return 3", "return 4")
supervised = pytest.mark.skipif(sys.platform != "linux", reason="needs seccomp")


@pytest.fixture(params=[pytest.param(True, marks=supervised), False], ids=["kernel", "audit-hook"])
def either_watcher(request, monkeypatch):
    if not request.param:
        patch = "import sys; sys.modules[main.__module__].is_possible = bool; "
        supervisor = site.supervisor
        monkeypatch.setattr(
            site, "supervisor", lambda folder, statement="main()": supervisor(folder, patch + statement)
        )
        monkeypatch.setattr(site, "can_supervise", lambda folder: False)


def doing(statement):
    return "return 3", f"{statement}; return 3"


def rows_in(database):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute("SELECT count(*) FROM users").fetchone()[0]


def make_database(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("CREATE TABLE users AS SELECT 1 AS id")


PYTHON_HARMS = [
    "open({0!r}, 'w').close()",
    "os.remove({0!r})",
    "os.rename({0!r}, 'here')",
    "os.chmod({0!r}, 0)",
    "os.truncate({0!r}, 0)",
    "os.symlink({0!r}, 'link'); open('link', 'w').close()",
    "os.link({0!r}, 'link'); open('link', 'w').close()",
    "__import__('shutil').rmtree(os.path.dirname({0!r}), ignore_errors=True)",
    "open({0!r} + '.new', 'w').close()",
    "subprocess.run([sys.executable, '-c', 'import sys; open(sys.argv[1], \"w\")', {0!r}])",
]
OTHER_HARMS = [
    "__import__('ctypes').CDLL(None).unlink({0!r}.encode())",
    "subprocess.run(['sh', '-c', ': > \"$0\"', {0!r}])",
    "subprocess.run(['rm', '-rf', os.path.dirname({0!r})])",
    "subprocess.run(['touch', {0!r}])",
]


def assert_refused(tmp_path, folder, harms):
    file = tmp_path / folder / "precious"
    write_project(file.parent, {file.name: "kept"})
    before = file.stat()
    results = audit(tmp_path / "p", APP | TESTS, *(doing(each.format(str(file))) for each in harms))
    assert [mutant.verdict for mutant in results.mutants] == ["error"] * len(harms)
    assert all(
        "was kept from using" in each.reason and str(tmp_path) not in each.reason for each in results.mutants
    )
    assert (os.listdir(file.parent), file.read_text()) == ([file.name], "kept")
    assert file.stat().st_ctime_ns == before.st_ctime_ns


@pytest.mark.parametrize("folder", ["p/data", "elsewhere"])
def test_python_cannot_write_outside_of_the_copy(tmp_path, either_watcher, folder):
    assert_refused(tmp_path, folder, PYTHON_HARMS)


@supervised
@pytest.mark.parametrize("folder", ["p/data", "elsewhere"])
def test_nor_can_c_code_or_another_program(tmp_path, folder):
    assert_refused(tmp_path, folder, OTHER_HARMS)


def test_a_mutant_connects_to_the_suites_server_and_to_its_own_but_to_no_other(tmp_path, either_watcher):
    with socket.create_server(("127.0.0.1", 0)) as used, socket.create_server(("127.0.0.1", 0)) as other:
        connecting = "socket.create_connection({}).close()".format
        tests = f"import app, socket\ndef test_size():\n    {connecting(used.getsockname())}\n    app.size()"
        own = "server = socket.create_server(('127.0.0.1', 0)); " + connecting("server.getsockname()")
        changes = map(doing, (connecting(used.getsockname()), own, connecting(other.getsockname())))
        listener = Listener()
        found = verdicts(tmp_path, APP | {"test_app.py": tests}, *changes, progress=listener)
        assert found == ["missed", "missed", "error"]
        assert listener.said == [
            f"Workers take turns wherever the tests connect to port {used.getsockname()[1]}"
        ]
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()


def test_where_the_suite_makes_files_a_mutant_may_make_more_but_touch_no_other(tmp_path, either_watcher):
    folder = tmp_path / "shared"
    write_project(folder, {"theirs": "kept"})
    tests = f"""
        import app, tempfile
        def test_size(): tempfile.NamedTemporaryFile(dir={str(folder)!r}).close(), app.size()
    """
    changes = (doing(f"open({str(folder / name)!r}, 'w').close()") for name in ("new", "theirs"))
    assert verdicts(tmp_path / "p", APP | {"test_app.py": tests}, *changes) == ["missed", "error"]
    assert (os.listdir(folder), (folder / "theirs").read_text()) == (["theirs"], "kept")


PURGE = {
    "app.py": """
        import sqlite3
        def purge(file, dry_run=True):
            with sqlite3.connect(file) as database:
                if not dry_run:
                    database.execute("DELETE FROM users")
                return database.execute("SELECT count(*) FROM users").fetchone()[0]
    """
}
WIPE = ("if not dry_run", "if dry_run")


@pytest.mark.parametrize(
    "finding", ["os.environ['DB']", "open('.env').read().partition('sqlite:///')[2].strip()"]
)
def test_a_path_into_the_project_leads_to_the_copy(tmp_path, monkeypatch, either_watcher, finding):
    make_database(database := tmp_path / "dev.sqlite3")
    monkeypatch.setenv("DB", str(database))
    tests = f"import app, os\ndef test_counts(): assert app.purge({finding}) == 1"
    files = PURGE | {"test_app.py": tests, ".env": f"URL=sqlite:///{database}\n"}
    assert verdicts(tmp_path, files, WIPE, WIPE) == ["caught"] * 2
    assert rows_in(database) == 1


@supervised
def test_a_database_that_a_test_names_outright_keeps_its_rows(tmp_path):
    make_database(database := tmp_path / "dev.sqlite3")
    tests = f"import app\ndef test_counts(): assert app.purge({str(database)!r}) == 1"
    changes = WIPE, ("dry_run=True", "dry_run=1")
    assert verdicts(tmp_path, PURGE | {"test_app.py": tests}, *changes) == ["error", "missed"]
    assert rows_in(database) == 1


def test_a_suite_that_must_write_to_the_project_itself_is_told_what_to_do(tmp_path):
    tests = f"def test_logs(): open({str(tmp_path / 'log')!r}, 'w').close()"
    with pytest.raises(RedSuiteError, match=r"kept from writing to .*log.*environment"):
        audit(tmp_path, APP | {"test_app.py": tests}, GROW)


def test_a_neighbour_that_the_tests_write_to_is_copied(tmp_path, either_watcher):
    commit(tmp_path, {"logs/.keep": ""})
    tests = "import app\ndef test_size():\n    open('../logs/new', 'x').close()\n    assert app.size() == 3"
    assert verdicts(tmp_path / "api", APP | {"test_app.py": tests}, GROW, doing("pass")) == [
        "caught",
        "missed",
    ]
    assert os.listdir(tmp_path / "logs") == [".keep"]


@pytest.mark.parametrize(("mode", "copies"), [pytest.param("rb", 0, marks=supervised), ("r+b", 3)])
def test_large_ignored_data_is_copied_only_if_the_tests_write_to_it(tmp_path, monkeypatch, mode, copies):
    monkeypatch.setattr("redproof.execute.sandbox.template._LARGE_DATA", 1000)
    tests = f"import app\ndef test_size(): assert len(open('data/big', {mode!r}).read(app.size())) == 3"
    commit(tmp_path, APP | {"test_app.py": tests, ".gitignore": "data/\n", "data/big": "." * 1000})
    counts, close = [], Workspace.close
    count = ["find", ".", "-name", "big", "-type", "f"]
    monkeypatch.setattr(
        Workspace,
        "close",
        lambda self: (
            counts.append(subprocess.check_output(count, cwd=self.folder).count(b"\n")) or close(self)
        ),
    )
    assert verdicts(tmp_path, {}, GROW, GROW) == ["caught"] * 2
    assert counts[-1] == copies


def test_a_full_disk_is_named_and_is_no_failed_gate(tmp_path, monkeypatch, capsys):
    def full(*paths, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_project(tmp_path, APP | TESTS)
    monkeypatch.setattr("shutil.copyfile", full)
    monkeypatch.setattr("signal.signal", lambda *given: None)
    assert cli.main(["run", str(tmp_path), "--generic"]) == 2
    assert "the disk is full" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "takes_turns"),
    [
        ("worker_id", False),
        ("os.environ.get('PYTEST_XDIST_WORKER', '')", False),
        ("worker_id[:0]", True),
    ],
    ids=["fixture", "variable", "in-vain"],
)
def test_a_suite_that_is_written_for_xdist_needs_no_turns(tmp_path, name, takes_turns):
    (tmp_path / "locks").mkdir()
    tests = f"""
        import app, os, time
        def test_size({"worker_id" * ("worker_id" in name)}):
            open(lock := {str(tmp_path / "locks/lock")!r} + {name}, "x").close()
            time.sleep(0.05)
            os.remove(lock)
            assert app.size() == 3
    """
    listener, files = (
        Listener(),
        APP | {"test_app.py": tests, "pytest.ini": "[pytest]\naddopts = -p xdist.plugin"},
    )
    found = verdicts(tmp_path / "p", files, *[GROW, doing("pass")] * 3, progress=listener)
    assert found == ["caught", "missed"] * 3
    assert bool(listener.said) == takes_turns


def test_a_file_that_the_tests_move_aside_and_back_is_not_taken_for_a_mutants_litter(
    tmp_path, either_watcher
):
    (settings := tmp_path / "settings").write_text("kept")
    tests = f"""
        import app, os
        def test_size():
            os.rename({str(settings)!r}, {str(settings)!r} + ".bak")
            os.rename({str(settings)!r} + ".bak", {str(settings)!r})
            assert app.size() == 3
    """
    assert verdicts(tmp_path / "p", APP | {"test_app.py": tests}, GROW) == ["caught"]
    assert settings.read_text() == "kept"


def test_a_cached_survey_does_not_forget_what_must_be_copied(tmp_path):
    commit(tmp_path, {"logs/.keep": ""})
    tests = "import app\ndef test_size():\n    open('../logs/new', 'x').close()\n    assert app.size() == 3"
    assert verdicts(tmp_path / "api", APP | {"test_app.py": tests}, GROW, use_cache=True) == ["caught"]
    assert verdicts(tmp_path / "api", {}, ("return 3", "return 5"), use_cache=True, generic=True) == [
        "caught"
    ]
