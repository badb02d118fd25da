"""A trunk goes back without collecting again, and one that sets out early leaves the survey alone."""

import pytest

from engine.trying import audit, verdicts
from redproof.execute.runners.pytest.session import Session
from redproof.execute.runners.pytest.trunk import Trunk

APP = {"app.py": "def size():\n    return 3\n"}
GROW = ("return 3", "return 4")
TEST_SIZE = "import app\ndef test_size(): assert app.size() == 3\n"


def test_going_back_restores_the_files_and_collects_nothing_again(tmp_path, monkeypatch):
    tests = """
        import app, os
        def test_writes(): open("made", "x").close()
        def test_size(): assert app.size() == 3 and os.path.exists("made")
    """
    points, advance = [], Trunk.advance
    monkeypatch.setattr(Trunk, "advance", lambda *given: points.append(given[1]) or advance(*given))
    starts, start = [], Session.__init__
    monkeypatch.setattr(Session, "__init__", lambda *given: starts.append(1) or start(*given))
    results = audit(tmp_path, APP | {"test_app.py": tests}, GROW, jobs=1)
    assert results.mutants[0].guards == ("test_app.py::test_size",)
    assert (points, len(starts), results.notes) == ([0, 1], 1, ())


def test_an_early_trunk_does_nothing_outside_and_keeps_no_turn(tmp_path):
    conftest = f"""
        import os, time
        open({str(tmp_path / "busy")!r}, "x").close()
        time.sleep(0.3)
        os.remove({str(tmp_path / "busy")!r})
    """
    files = APP | {"conftest.py": conftest, "test_app.py": TEST_SIZE}
    assert verdicts(tmp_path / "p", files, GROW, GROW) == ["caught"] * 2


def test_an_early_trunk_does_not_load_a_driver_that_connects_unseen(tmp_path):
    driver = f"""
        import ctypes, sys
        if "redproof_probe.survey" in sys.modules:
            import time
            time.sleep(1)
            open({str(tmp_path / "surveyed")!r}, "w").close()
        elif ctypes.CDLL(None).access({bytes(tmp_path / "surveyed")!r}, 0):
            ctypes.CDLL(None).mkdir({bytes(tmp_path / "disturbed")!r}, 0o700)
    """
    files = APP | {"psycopg.py": driver, "test_app.py": "import psycopg\n" + TEST_SIZE}
    assert verdicts(tmp_path / "p", files, GROW, GROW) == ["caught"] * 2
    assert not (tmp_path / "disturbed").exists()


def test_an_early_trunk_that_collects_in_another_order_is_not_used(tmp_path):
    conftest = """
        import sys
        def pytest_collection_modifyitems(items):
            if "redproof_probe.survey" not in sys.modules:
                items.reverse()
    """
    tests = TEST_SIZE + "def test_other(): pass\n"
    results = audit(tmp_path, APP | {"conftest.py": conftest, "test_app.py": tests}, *[GROW] * 4)
    assert [mutant.guards for mutant in results.mutants] == [("test_app.py::test_size",)] * 4


EXPIRING = """
    import app, pytest, time
    @pytest.fixture(scope="module")
    def expiry(): return time.monotonic() + {}
    def test_logs_in(expiry): pass
    def test_acts(expiry):
        app.size()
        began = time.monotonic()
        while time.monotonic() < began + 0.1: pass
        assert began < expiry
"""


@pytest.mark.parametrize(
    ("noticed_by", "limit"), [("outcomes._VOUCHING_SECONDS", 0.25), ("trunk._FRESH_SECONDS", 0.3)]
)
def test_a_token_that_expires_in_the_waiting_trunk_earns_no_guard(tmp_path, monkeypatch, noticed_by, limit):
    monkeypatch.setattr("redproof.execute.runners.pytest.outcomes._VOUCHING_SECONDS", 60)
    monkeypatch.setattr(f"redproof.execute.runners.pytest.{noticed_by}", limit)
    files = APP | {"test_app.py": EXPIRING.format(0.7)}
    assert verdicts(tmp_path, files, *[GROW] * 10, jobs=1) == ["missed"] * 10
