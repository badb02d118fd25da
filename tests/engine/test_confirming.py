"""Short runs that share a process, and confirmations that share a run."""

from engine.trying import as_in_a_slow_suite, audit, verdicts

COUNTING = "left = []\n" + "".join(f"def f{n}():\n    return {n}\n" for n in range(8))


def with_a_helper_thread(log):
    return f"""
        import concurrent.futures, pytest, time
        @pytest.fixture(scope="session", autouse=True)
        def helper():
            with concurrent.futures.ThreadPoolExecutor(1) as pool, open({str(log)!r}, "a") as log:
                log.write(".")
                log.flush()
                pool.submit(time.sleep, 0.1).result()
                yield pool
    """


def test_a_fixture_that_no_fork_can_copy_is_shared_by_a_mutant_its_twin_and_its_repeat(tmp_path, monkeypatch):
    as_in_a_slow_suite(monkeypatch)
    tests = "import app\n" + "".join(f"def test_{n}(): assert app.f{n}() < 9\n" for n in range(8))
    files = {"app.py": COUNTING, "test_app.py": tests, "conftest.py": with_a_helper_thread(tmp_path / "log")}
    changes = [(f"return {n}", ("return 9", "return 8")) for n in range(8)]
    results = audit(tmp_path / "p", files, *changes, jobs=1, full_matrix=True)
    assert [mutant.guards for mutant in results.mutants] == [(f"test_app.py::test_{n}",) for n in range(8)]
    assert len((tmp_path / "log").read_text()) < 2 * len(changes)


def test_what_a_screened_mutant_leaves_earns_the_next_no_guard(tmp_path, monkeypatch):
    as_in_a_slow_suite(monkeypatch)
    tests = """
        import app
        def test_both():
            found, app.left[:] = list(app.left), []
            app.f1(), app.f2()
            assert not found
    """
    files = {"app.py": COUNTING, "test_app.py": tests, "conftest.py": with_a_helper_thread(tmp_path / "log")}
    changes = ("return 1", "left.append(1) or 1 / 0"), ("return 2", "return 9")
    assert verdicts(tmp_path / "p", files, *changes, jobs=1, full_matrix=True) == ["caught", "missed"]


def test_a_screened_mutant_that_is_refused_earns_no_guard(tmp_path, monkeypatch):
    as_in_a_slow_suite(monkeypatch)
    tests = "import app\ndef test_1(): app.f1()\ndef test_2(): app.f2()\n"
    files = {"app.py": COUNTING, "test_app.py": tests, "conftest.py": with_a_helper_thread(tmp_path / "log")}
    (kept := tmp_path / "kept").write_text("kept")
    changes = ("return 1", f"open({str(kept)!r}, 'w')"), ("return 2", "return 9")
    assert verdicts(tmp_path / "p", files, *changes, jobs=1, full_matrix=True) == ["error", "missed"]
    assert kept.read_text() == "kept"


def test_one_whole_run_confirms_both_a_gap_and_a_guard(tmp_path, monkeypatch, trials):
    as_in_a_slow_suite(monkeypatch)
    tests = "import app\ndef test_1(): app.f1()\ndef test_2(): assert app.f2() < 9\n"
    changes = ("return 1", ("return 9", "return 8")), ("return 2", ("return 9", "return 8"))
    assert verdicts(tmp_path, {"app.py": COUNTING, "test_app.py": tests}, *changes) == ["missed", "caught"]
    assert sum(trial.tests is None for trial in trials) == 1


def test_confirming_a_guard_does_not_hide_what_a_gap_leaves_for_it(tmp_path, monkeypatch):
    as_in_a_slow_suite(monkeypatch)
    tests = """
        import app
        def test_1(): app.f1()
        def test_2():
            found, app.left[:] = list(app.left), []
            assert app.f2() < 9 and not found
    """
    changes = ("return 1", ("left.append(1)", "return 8")), ("return 2", ("return 9", "return 8"))
    assert verdicts(tmp_path, {"app.py": COUNTING, "test_app.py": tests}, *changes) == ["caught", "caught"]


def test_a_test_that_an_earlier_one_turns_against_the_twin_too_only_pins(tmp_path, monkeypatch):
    as_in_a_slow_suite(monkeypatch)
    tests = """
        import app
        most = 8
        def test_tightens():
            global most
            most = 1
        def test_1(): assert app.f1() <= most
    """
    change = "return 1", ("return 9", "return 8")
    assert verdicts(tmp_path, {"app.py": COUNTING, "test_app.py": tests}, change) == ["pinned"]
