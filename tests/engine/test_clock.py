"""Sleeps are skipped only where no test can tell."""

import pytest

from engine.trying import audit, verdicts
from redproof.execute.runners.pytest.journal import Journal

APP = {"app.py": "from time import sleep\n\ndef pause():\n    sleep(0)\n"}
LONGER = ("sleep(0)", "sleep(1.1)")


@pytest.fixture
def skips(monkeypatch):
    """For each run that skipped a sleep, whether it had to be made again."""
    seen, needs_real_sleeps = [], Journal.needs_real_sleeps.fget

    def noted(journal):
        seen.extend(needs_real_sleeps(journal) for event in journal.events if event.skipped_sleep)
        return needs_real_sleeps(journal)

    monkeypatch.setattr(Journal, "needs_real_sleeps", property(noted))
    return seen


def test_a_sleep_that_nothing_times_is_skipped(tmp_path, skips):
    tests = """
        import app, datetime, pickle, time
        def test_pauses(): app.pause(), datetime.datetime.now(), time.time()
        def test_sleep_is_still_itself(): assert app.sleep is time.sleep
    """
    assert verdicts(tmp_path, APP | {"test_app.py": tests}, ("sleep(0)", "sleep(25)")) == ["missed"]
    assert skips == [False]


@pytest.mark.parametrize(
    "clock",
    [
        "time.monotonic()",
        "time.time_ns() / 1e9",
        "captured()",
        "datetime.datetime.now().timestamp()",
        "datetime.datetime.utcnow().timestamp()",
        "os.times().elapsed",
        "sqlite3.connect(':memory:').execute('SELECT julianday() * 86400').fetchone()[0]",
    ],
)
def test_a_test_that_times_the_sleep_still_catches_it(tmp_path, clock):
    tests = f"""
        import app, datetime, os, sqlite3, time
        from time import perf_counter as captured
        def test_quick():
            began = {clock}
            app.pause()
            assert {clock} - began < 1
    """
    assert verdicts(tmp_path, APP | {"test_app.py": tests}, LONGER) == ["caught"]


def test_polling_for_ever_is_a_timeout_at_once_and_polling_to_a_deadline_is_not(tmp_path):
    files = APP | {"test_app.py": "import app\ndef test_pauses(): app.pause()"}
    until = "import time; end = time.time() + 20\n    while time.time() < end: sleep(1)"
    endless, bounded = audit(
        tmp_path, files, ("sleep(0)", "while True: sleep(1)"), ("sleep(0)", until)
    ).mutants
    assert (endless.verdict, bounded.verdict) == ("timeout", "missed")
    assert "would have slept" in endless.reason


def test_sleep_can_still_be_sent_to_another_process(tmp_path):
    tests = """
        import app, pickle, time
        def test_pickled(): assert app.pause() or b"probe" not in pickle.dumps(time.sleep)
    """
    results = audit(tmp_path, APP | {"test_app.py": tests}, ("sleep(0)", "sleep(0.0)"))
    assert (results.mutants[0].verdict, results.notes) == ("missed", ())


def test_a_clock_inside_a_partial_sees_the_sleep(tmp_path):
    tests = """
        import app, datetime, functools
        now = functools.partial(datetime.datetime.now, datetime.timezone.utc)
        def test_quick():
            began = now()
            app.pause()
            assert (now() - began).total_seconds() < 1
    """
    assert verdicts(tmp_path, APP | {"test_app.py": tests}, LONGER) == ["caught"]
