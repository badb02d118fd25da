"""Set-up is paid once a worker, and nothing that a run does to it reaches the next."""

import pytest

from engine.trying import as_in_a_slow_suite, audit, verdicts
from redproof.execute.plan import Rung

pytestmark = pytest.mark.slow

APP = {"app.py": "def size():\n    return 3\n"}
GROW = ("return 3", "return 4")
SAME = ("return 3", "return 3 + 0")
TEST_SIZE = "import app\ndef test_size(): assert app.size() == 3\n"


@pytest.mark.parametrize("scope", ["session", "module"])
@pytest.mark.parametrize("is_first", [True, False], ids=["first", "later"])
def test_a_costly_fixture_is_not_set_up_for_each_mutant(tmp_path, scope, is_first):
    tests = f"""
        import app, pytest, time
        @pytest.fixture(scope={scope!r})
        def costly():
            with open({str(tmp_path / "log")!r}, "a") as log:
                log.write(".")
            time.sleep(0.05)
        {"" if is_first else "def test_other(): pass"}
        def test_size(costly): assert app.size() == 3
    """
    assert verdicts(tmp_path / "p", APP | {"test_app.py": tests}, *[GROW] * 8, jobs=1) == ["caught"] * 8
    assert (tmp_path / "log").read_text() == ".."  # the survey, and the one worker


def test_a_fixture_that_runs_the_mutant_is_set_up_with_it(tmp_path, monkeypatch):
    as_in_a_slow_suite(monkeypatch)
    tests = """
        import app, pytest
        @pytest.fixture(scope="session")
        def size(): return app.size()
        def test_other(): pass
        def test_size(size): assert size == 3
    """
    assert verdicts(tmp_path, APP | {"test_app.py": tests}, GROW, SAME) == ["caught", "missed"]


@pytest.mark.parametrize(
    ("opening", "adding", "counting"),
    [
        ("open('rows', 'a+')", "rows.write('.'); rows.flush()", "os.path.getsize('rows')"),
        ("tempfile.TemporaryFile()", "rows.write(b'.'); rows.flush()", "os.fstat(rows.fileno()).st_size"),
        (
            "database('delete')",
            "rows.execute('INSERT INTO t VALUES (1)')",
            "len([*rows.execute('SELECT * FROM t')])",
        ),
        (
            "database('wal')",
            "rows.execute('INSERT INTO t VALUES (1)')",
            "len([*rows.execute('SELECT * FROM t')])",
        ),
        ("database('wal')", "rows.execute('INSERT INTO t VALUES (1)'); rows.close()", "1"),
        ("multiprocessing.Value('i')", "rows.value += 1", "rows.value"),
    ],
    ids=["log", "nameless", "sqlite", "sqlite-wal", "sqlite-closed", "shared-memory"],
)
def test_what_a_run_adds_to_something_opened_at_import_is_gone_for_the_next(
    tmp_path, opening, adding, counting
):
    tests = f"""
        import app, multiprocessing, os, sqlite3, tempfile
        def database(mode):
            rows = sqlite3.connect("rows", isolation_level=None)
            rows.executescript(f"PRAGMA journal_mode = {{mode}}; CREATE TABLE t (x)")
            return rows
        rows = {opening}
        def test_adds():
            {adding}
            assert app.size() == 3 or {counting} > 1
    """
    changes = SAME, GROW, SAME, GROW
    assert verdicts(tmp_path, APP | {"test_app.py": tests}, *changes, jobs=1) == ["missed", "caught"] * 2


def test_a_file_that_a_mutant_fails_to_write_from_c_is_not_there_from_an_earlier_run(tmp_path):
    app = (
        "from lxml import etree\ndef export():\n    etree.ElementTree(etree.Element('a')).write('out.xml')\n"
    )
    tests = "import app, os\ndef test_export():\n    app.export()\n    assert os.path.exists('out.xml')"
    changes = ("'a'", "'b'"), (".write('out.xml')", "")
    assert verdicts(tmp_path, {"app.py": app, "test_app.py": tests}, *changes, jobs=1) == ["missed", "caught"]


def test_threads_that_tests_leave_running_cost_no_warm_fork(tmp_path, trials):
    tests = """
        import app, concurrent.futures
        pool = concurrent.futures.ThreadPoolExecutor(1)
        def test_starts(): pool.submit(int).result()
        def test_size(): assert pool.submit(app.size).result() == 3
    """
    assert verdicts(tmp_path, APP | {"test_app.py": tests}, GROW, SAME) == ["caught", "missed"]
    assert {trial.rung for trial in trials} == {Rung.WARM}


def test_a_thread_that_is_started_at_import_is_there_in_each_run(tmp_path):
    tests = """
        import app, concurrent.futures
        pool = concurrent.futures.ThreadPoolExecutor(1)
        pool.submit(int).result()
        def test_size(): assert pool.submit(app.size).result(5) == 3
    """
    assert verdicts(tmp_path, APP | {"test_app.py": tests}, GROW, SAME) == ["caught", "missed"]


def test_a_worker_that_warms_up_during_the_survey_does_not_disturb_it(tmp_path):
    conftest = f"""
        import os, time
        open({str(tmp_path / "busy")!r}, "x").close()
        time.sleep(0.3)
        os.remove({str(tmp_path / "busy")!r})
    """
    files = APP | {"conftest.py": conftest, "test_app.py": TEST_SIZE}
    results = audit(tmp_path / "p", files, GROW, GROW)
    assert ([mutant.verdict for mutant in results.mutants], results.notes) == (["caught"] * 2, ())


def test_a_worker_that_collects_in_another_order_sets_up_nothing_that_runs_the_mutant(tmp_path, monkeypatch):
    as_in_a_slow_suite(monkeypatch)
    conftest = """
        import app, os, pytest
        @pytest.fixture(scope="session")
        def size(): return app.size()
        @pytest.fixture(scope="session")
        def other(): pass
        def pytest_collection_modifyitems(items):
            if "REDPROOF_TRACING" not in os.environ:
                items.reverse()
    """
    tests = "def test_other(other): pass\ndef test_size(size): assert size == 3\n"
    results = audit(tmp_path, APP | {"conftest.py": conftest, "test_app.py": tests}, *[GROW] * 4)
    assert [mutant.guards for mutant in results.mutants] == [("test_app.py::test_size",)] * 4


def test_a_token_that_expires_at_a_checkpoint_earns_no_guard(tmp_path):
    tests = """
        import app, time
        expiry = time.monotonic() + 0.7
        def test_acts():
            app.size()
            began = time.monotonic()
            time.sleep(0.1)
            assert began < expiry
    """
    assert verdicts(tmp_path, APP | {"test_app.py": tests}, *[GROW] * 8, jobs=1) == ["missed"] * 8


@pytest.mark.parametrize("holding", ["None", "socket.socket()"], ids=["forkable", "unforkable"])
def test_a_fixture_that_holds_something_shared_is_always_torn_down(tmp_path, holding):
    tests = f"""
        import app, os, pytest, socket, time
        @pytest.fixture(scope="session")
        def schema():
            os.mkdir({str(tmp_path / "schema")!r})
            time.sleep(0.05)
            yield {holding}
            os.rmdir({str(tmp_path / "schema")!r})
        def test_size(schema): assert app.size() == 3
    """
    assert verdicts(tmp_path / "p", APP | {"test_app.py": tests}, GROW, SAME) == ["caught", "missed"]
    assert not (tmp_path / "schema").exists()


def test_the_usual_plugins_cost_no_warm_fork(tmp_path, monkeypatch, trials):
    monkeypatch.delenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
    assert verdicts(tmp_path, APP | {"test_app.py": TEST_SIZE}, GROW, SAME) == ["caught", "missed"]
    assert {trial.rung for trial in trials} == {Rung.WARM}


def test_a_cold_run_between_warm_ones_spoils_no_file_that_they_hold_open(tmp_path, trials):
    app = "import sqlite3\nrows = sqlite3.connect('rows')\nrows.execute('CREATE TABLE t (x)')\nLIMIT = 1\n"
    files = {"app.py": app + APP["app.py"], "test_app.py": TEST_SIZE}
    assert verdicts(tmp_path, files, ("= 1", ("= 2", "= 3")), GROW, GROW, jobs=2) == [
        "missed",
        "caught",
        "caught",
    ]
    assert {trial.rung for trial in trials if trial.edits and trial.mutants[0].id != "m0"} == {Rung.WARM}


def test_the_fixtures_of_a_skipped_test_are_never_set_up(tmp_path):
    tests = f"""
        import app, pytest
        @pytest.fixture(scope="session")
        def emptied(): open({str(tmp_path / "emptied")!r}, "w").close()
        @pytest.mark.skipif(True, reason="needs the real database")
        def test_live(emptied): pass
        def test_size(): assert app.size() == 3
    """
    assert verdicts(tmp_path / "p", APP | {"test_app.py": tests}, GROW, GROW) == ["caught"] * 2
    assert not (tmp_path / "emptied").exists()


def test_a_thread_that_only_a_fixture_stops_does_not_hold_up_the_warm_up(tmp_path):
    conftest = """
        import pytest, threading
        stopping = threading.Event()
        threading.Thread(target=stopping.wait).start()
        @pytest.fixture(scope="session", autouse=True)
        def server():
            yield
            stopping.set()
    """
    assert verdicts(tmp_path, APP | {"conftest.py": conftest, "test_app.py": TEST_SIZE}, GROW, SAME) == [
        "caught",
        "missed",
    ]
