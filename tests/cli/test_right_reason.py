"""Had the author written the bug, and the test to match, would that test be red?"""

import pytest

from support import read_results, redproof, write_project

JOBS = """
    from rq import Queue

    def send(queue: Queue, order):
        try:
            queue.enqueue("receipt", order, job_id=f"receipt-{order}")
        except Exception:
            pass
"""
HEAD = """
from unittest.mock import Mock
import jobs

def queued(validates):
    ids = []
    def enqueue(*args, job_id):
        if validates and ":" in job_id:
            raise ValueError
        ids.append(job_id)
    jobs.send(Mock(enqueue=enqueue), 7)
    return ids
"""
PINS = {
    "exact": 'queued(False) == ["receipt-7"]',
    "prefix": 'queued(False)[0].startswith("receipt-")',
    "suffix": 'queued(False)[0].endswith("-7")',
    "split": 'queued(False)[0].split("-")[-1] == "7"',
}
GUARDS = {"any_job": "queued(True)", "this_job": 'queued(True) == ["receipt-7"]'}


@pytest.fixture(autouse=True)
def quick_start(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


@pytest.mark.parametrize("guard", [None, *GUARDS])
def test_only_a_test_that_notices_the_harm_is_a_guard(tmp_path, guard):
    asserts = PINS | ({guard: GUARDS[guard]} if guard else {})
    tests = "".join(f"def test_{name}():\n    assert {text}\n" for name, text in asserts.items())
    write_project(tmp_path, {"jobs.py": JOBS, "test_jobs.py": HEAD + tests})
    redproof("run", "--class", "colon-job-id", "--full-matrix", cwd=tmp_path)
    (mutant,) = read_results(tmp_path)["mutants"]
    assert len(mutant["red"]) == len(asserts)
    assert (mutant["verdict"], mutant["guards"]) == (
        ("caught", [f"test_jobs.py::test_{guard}"]) if guard else ("pinned", [])
    )


def test_a_mocks_arguments_do_not_guard_a_tasks_name_or_a_claim(tmp_path):
    code = """
        import rq
        def receipt(redis, order):
            return redis.set(order, 1, nx=True)
        def send(queue: rq.Queue):
            queue.enqueue("jobs.receipt", 7)
    """
    tests = """
        from unittest.mock import Mock
        import jobs
        def test_arguments():
            jobs.send(queue := Mock())
            jobs.receipt(redis := Mock(), 7)
            assert queue.enqueue.call_args.args == ("jobs.receipt", 7)
        def test_claim():
            jobs.receipt(redis := Mock(), 7)
            redis.set.assert_called_with(7, 1, nx=True)
    """
    write_project(tmp_path, {"jobs.py": code, "test_jobs.py": tests})
    redproof("run", "--class", "unknown-task", "--class", "unclaimed-work", cwd=tmp_path)
    assert [each["verdict"] for each in read_results(tmp_path)["mutants"]] == ["pinned"] * 2
