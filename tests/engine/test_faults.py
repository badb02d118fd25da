"""Suites and mutants that misbehave."""

import socket

import pytest

from engine.trying import audit, processes_in, verdicts
from redproof.model.errors import NothingJudgedError, RedSuiteError, UsageError

pytestmark = pytest.mark.slow

APP = {"app.py": "def size():\n    return 3\n"}
GROW = ("return 3", "return 4")
SIZE_TEST = "import app\ndef test_size(): assert app.size() == 3\n"
IMPATIENT = {"redproof.toml": "timeout = 1"}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def test_a_red_suite_is_refused_by_name(tmp_path):
    with pytest.raises(RedSuiteError, match=r"test_app.py::test_broken: AssertionError"):
        audit(tmp_path, APP | {"test_app.py": SIZE_TEST + "def test_broken(): assert 0"}, GROW)


def test_a_suite_that_cannot_be_collected_is_red(tmp_path):
    with pytest.raises(RedSuiteError, match="ModuleNotFoundError"):
        audit(tmp_path, APP | {"test_app.py": "import nowhere"}, GROW)


def test_an_empty_suite_is_refused(tmp_path):
    with pytest.raises(RedSuiteError, match="no tests"):
        audit(tmp_path, APP, GROW)


def test_arguments_that_pytest_refuses_are_a_usage_error(tmp_path):
    with pytest.raises(UsageError, match="--no-such-option"):
        audit(tmp_path, APP | {"test_app.py": SIZE_TEST}, GROW, test_args=("--no-such-option",))


def test_tests_that_never_load_the_code_judge_nothing(tmp_path):
    with pytest.raises(NothingJudgedError, match="load none of the code"):
        audit(tmp_path, APP | {"test_app.py": "def test_nothing(): pass"}, GROW)


def test_tests_that_load_the_original_by_its_absolute_path_judge_nothing(tmp_path):
    files = APP | {"test_app.py": f"import sys\nsys.path.insert(0, {str(tmp_path)!r})\n{SIZE_TEST}"}
    with pytest.raises(NothingJudgedError, match="not redproof's copy"):
        audit(tmp_path, files, GROW)


@pytest.mark.parametrize("period", [2, 3])
def test_a_flaky_test_earns_no_guard(tmp_path, period):
    flaky = f"""
        import app, os
        def test_flaky():
            app.size()
            with open({str(tmp_path / "runs")!r}, "a") as runs:
                runs.write(".")
                assert runs.tell() % {period} == 1
    """
    assert verdicts(tmp_path / "p", APP | {"test_app.py": flaky}, *[GROW] * 3) in (
        [each, other, third]
        for each in ("flaky", "missed")
        for other in ("flaky", "missed")
        for third in ("flaky", "missed")
    )


def test_a_true_guard_behind_a_flaky_test_is_still_found(tmp_path):
    tests = f"""
        import app
        def test_flaky():
            app.size()
            with open({str(tmp_path / "runs")!r}, "a") as runs:
                runs.write(".")
                assert runs.tell() % 2
        def test_size(): assert app.size() == 3
    """
    (mutant,) = audit(tmp_path / "p", APP | {"test_app.py": tests}, GROW).mutants
    assert mutant.guards == ("test_app.py::test_size",)


def test_a_test_that_fails_only_while_traced_gets_every_mutant_the_whole_suite(tmp_path):
    tests = SIZE_TEST + "\nimport os\ndef test_hurried(): assert 'REDPROOF_TRACING' not in os.environ"
    results = audit(tmp_path, APP | {"test_app.py": tests}, GROW)
    assert results.mutants[0].verdict == "caught"
    assert "test_hurried fails while it is traced" in results.notes[0].message


def test_a_test_that_needs_an_earlier_one_earns_no_guard(tmp_path):
    tests = """
        import app
        ready = []
        def test_prepares(): ready.append(1)
        def test_between(): pass
        def test_uses(): assert app.size() and ready
    """
    assert verdicts(tmp_path, APP | {"test_app.py": tests}, GROW) == ["missed"]


@pytest.mark.parametrize(
    "claim",
    [
        "socket.create_server(('127.0.0.1', {port}))",
        "claimed({folder!r} + '/lock')",
        "database({folder!r} + '/db.sqlite')",
    ],
)
def test_workers_take_turns_at_what_they_share(tmp_path, claim):
    tests = f"""
        import app, contextlib, os, socket, sqlite3, time
        @contextlib.contextmanager
        def claimed(path):
            yield open(path, "x").close()
            os.remove(path)
        def database(path):
            connection = sqlite3.connect(path, timeout=0)
            connection.execute("BEGIN EXCLUSIVE")
            return contextlib.closing(connection)
        def test_alone():
            with {claim.format(port=free_port(), folder=str(tmp_path))}:
                time.sleep(0.05 * bool(app.size()))
    """
    assert verdicts(tmp_path / "p", APP | {"test_app.py": tests}, *[GROW] * 6, jobs=3) == ["missed"] * 6


def test_a_service_that_dies_earns_no_guard(tmp_path):
    tests = f"""
        import app
        def test_with_service():
            app.size()
            with open({str(tmp_path / "calls")!r}, "a") as calls:
                calls.write(".")
                assert calls.tell() < 3, "connection refused"
    """
    results = audit(tmp_path / "p", APP | {"test_app.py": tests}, *[GROW] * 4)
    assert {mutant.verdict for mutant in results.mutants} <= {"missed", "flaky"}
    assert "test_with_service was red on the unchanged code" in results.notes[0].message


def test_a_suite_that_stops_starting_gives_its_own_error(tmp_path):
    conftest = f"""
        with open({str(tmp_path / "starts")!r}, "a") as starts:
            starts.write(".")
            assert starts.tell() == 1, "no empty database is left"
    """
    files = APP | {"test_app.py": SIZE_TEST, "conftest.py": conftest}
    (mutant,) = audit(tmp_path / "p", files, GROW).mutants
    assert mutant.verdict == "error"
    assert "no empty database is left" in mutant.reason


@pytest.mark.parametrize(
    ("harm", "verdict"),
    [
        ("while True: pass", "timeout"),
        ("while True: __import__('time').sleep(1)", "timeout"),
        ("__import__('threading').Event().wait()", "timeout"),
        ("while True: print('x' * 10_000)", "timeout"),
        ("[bytearray(10**7) for _ in iter(int, 1)]", "timeout"),
        ("__import__('os')._exit(1)", "caught"),
        ("__import__('os')._exit(0)", "missed"),
        ("__import__('ctypes').string_at(0)", "caught"),
        ("raise KeyboardInterrupt", "caught"),
        ("raise SystemExit", "caught"),
    ],
)
def test_a_violent_mutant_is_judged_and_spares_the_next(tmp_path, harm, verdict):
    files = APP | IMPATIENT | {"test_app.py": SIZE_TEST}
    changes = ("return 3", harm), GROW, ("return 3", "return 3 + 0")
    assert verdicts(tmp_path, files, *changes, jobs=1) == [verdict, "caught", "missed"]


def test_a_slow_computation_that_must_end_gets_the_whole_time_limit(tmp_path):
    slow = (
        "import time; end = time.process_time() + 1.2; any(time.process_time() > end for _ in range(10**9))"
    )
    files = APP | {"redproof.toml": "timeout = 6", "test_app.py": SIZE_TEST}
    changes = ("return 3", f"{slow}; return 3"), ("return 3", "while True: pass")
    slow, endless = audit(tmp_path, files, *changes).mutants
    assert (slow.verdict, endless.verdict) == ("missed", "timeout")
    assert "still in a loop" in endless.reason


def test_children_that_a_mutant_leaves_are_ended(tmp_path):
    sleeper = f"[sys.executable, '-c', 'import time; time.sleep(99)', {str(tmp_path / 'mark')!r}]"
    harm = f"import subprocess, sys; subprocess.Popen({sleeper}, start_new_session=True, env={{}}); return 3"
    assert verdicts(tmp_path / "p", APP | {"test_app.py": SIZE_TEST}, ("return 3", harm)) == ["missed"]
    assert processes_in(tmp_path / "mark") == []


def test_a_mutant_that_wrecks_its_folder_spares_the_next_and_the_project(tmp_path):
    files = APP | {
        "data.txt": "3",
        "test_app.py": SIZE_TEST + "def test_data(): assert app.size() and open('data.txt').read()",
    }
    wreck = ("return 3", "import os; os.remove('data.txt'); return 3")
    reach_out = ("return 3", f"import os; os.remove({str(tmp_path / 'data.txt')!r}); return 3")
    found = verdicts(tmp_path, files, wreck, reach_out, ("return 3", "return 3 + 0"), jobs=1)
    assert found == ["caught", "error", "missed"]
    assert (tmp_path / "data.txt").read_text() == "3"


def test_without_fork_every_mutant_runs_the_plain_way(tmp_path, monkeypatch):
    monkeypatch.delattr("os.fork")
    no_fork = {"site/sitecustomize.py": "import os\ndel os.fork"}
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    files = (
        APP
        | no_fork
        | {"test_app.py": SIZE_TEST + "def test_no_fork(): assert not hasattr(__import__('os'), 'fork')"}
    )
    assert verdicts(tmp_path, files, GROW, ("return 3", "return 3 + 0")) == ["caught", "missed"]


@pytest.mark.parametrize(
    "breakage",
    [
        "del _pytest.logging.catching_logs",
        "pytest.Session._setupstate = property(None, None)",
        "os._exit(7)",
    ],
    ids=["direct-calls", "every-fork", "start-up"],
)
def test_a_pytest_that_the_shortcuts_do_not_know_is_judged_by_its_own_command(tmp_path, breakage):
    conftest = f"""
        import os, sys, _pytest.logging, pytest
        def pytest_collection_finish():
            if "probe" in sys.modules["__main__"].__spec__.name:
                {breakage}
    """
    files = APP | {"conftest.py": conftest, "test_app.py": SIZE_TEST}
    assert verdicts(tmp_path, files, GROW, ("return 3", "return 3 + 0")) == ["caught", "missed"]


def test_a_file_that_no_test_imports_is_unreached_whatever_its_layout(tmp_path):
    tokens = "class Tokens(\n    dict[str, str]\n):\n    def number(self):\n        return 1\n"
    files = APP | {"tokens.py": tokens, "test_app.py": SIZE_TEST}
    assert verdicts(tmp_path, files, ("tokens.py", "return 1", "return 2")) == ["unreached"]


def test_waiting_for_the_turn_fails_no_test_that_has_a_time_limit(tmp_path):
    tests = f"""
        import app, time
        def test_uses_a_service():
            open({str(tmp_path / "service")!r}, "w").close()
            time.sleep(0.4 * bool(app.size()))
    """
    files = APP | {"test_app.py": tests, "pytest.ini": "[pytest]\naddopts = -p pytest_timeout\ntimeout = 1"}
    results = audit(tmp_path / "p", files, *[GROW] * 4, jobs=4)
    assert ([mutant.verdict for mutant in results.mutants], results.notes) == (["missed"] * 4, ())


@pytest.mark.parametrize("verify", [False, True])
def test_a_plugin_that_reruns_failures_hides_no_guard(tmp_path, verify):
    tests = "import app\ndef test_size():\n    assert app.size() == 3\n"
    change = ("return 3", ("raise ValueError", "return 4"))
    arguments = ("-p", "pytest_rerunfailures", "--reruns", "1")
    (mutant,) = audit(
        tmp_path, APP | {"test_app.py": tests}, change, test_args=arguments, verify=verify
    ).mutants
    assert (mutant.verdict, mutant.red[0].exception, mutant.red[0].line) == ("caught", "ValueError", 3)


@pytest.mark.parametrize("fixture", ["", "@pytest.mark.usefixtures('tmp_path')"], ids=["direct", "protocol"])
def test_a_later_subtest_that_only_the_mutant_fails_is_a_guard(tmp_path, fixture):
    tests = f"""
        import app, pytest, unittest
        {fixture}
        class Case(unittest.TestCase):
            def test_size(self):
                for most in (3, 5):
                    with self.subTest(most):
                        self.assertLessEqual(app.size(), most)
    """
    changes = ("return 3", ("return 9", "return 4")), ("return 3", ("return 5", "return 4"))
    caught, pinned = audit(tmp_path, APP | {"test_app.py": tests}, *changes).mutants
    assert (caught.guards, [each.subtest for each in caught.red]) == (
        ("test_app.py::Case::test_size",),
        [1, 2],
    )
    assert pinned.verdict == "pinned"


def test_a_sleep_takes_as_long_as_it_says(tmp_path):
    app = "import time\ndef pause():\n    time.sleep(0)\n"
    tests = """
        import app, time
        def test_is_quick():
            began = time.monotonic()
            app.pause()
            assert time.monotonic() - began < 0.5
    """
    assert verdicts(tmp_path, {"app.py": app, "test_app.py": tests}, ("(0)", "(0.6)")) == ["caught"]


def test_an_endless_loop_of_failing_subtests_is_ended(tmp_path):
    tests = """
        import app, itertools, time, unittest
        class Case(unittest.TestCase):
            def test_pages(self):
                for _ in itertools.repeat(0) if app.size() > 3 else ():
                    with self.subTest():
                        self.assertTrue(time.sleep(0.01))
    """
    assert verdicts(tmp_path, APP | IMPATIENT | {"test_app.py": tests}, GROW) == ["caught"]
