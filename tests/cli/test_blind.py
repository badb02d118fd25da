"""What the gate should have judged and could not see ends in exit 4, with the remedy."""

import pytest

from discovery.helpers import found
from support import read_results, redproof, write_project

JOBS = """
from rq import Queue

def send(queue: Queue, order):
    queue.enqueue("tasks.send", order, job_id=f"send-{order}")
"""
OTHER = "def parse(text):\n    try: return int(text)\n    except ValueError: raise\n"
GREEN = {"test_it.py": "import other\ndef test_it(): pass", "other.py": OTHER}


@pytest.fixture(autouse=True)
def quick_start(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


@pytest.mark.parametrize(
    ("files", "cause", "remedy"),
    [
        ({"jobs.py": "import celery\napp = celery.Celery()"}, "uses Celery", "under `queues`"),
        (
            {"jobs.py": "import tasktiger\ntasktiger.TaskTiger().delay(print)"},
            "`tasktiger`",
            "under `queues`",
        ),
        ({"jobs.py": "from acme_jobqueue import push\npush(1)"}, "`acme_jobqueue`", "under `queues`"),
        ({"jobs.py": JOBS, "broken.py": "def broken(:"}, "broken.py", "`exclude`"),
        ({"redproof.toml": "gate = ['colon-job-id']"}, "has no site", "stop gating"),
    ],
    ids=["no enqueue", "no profile", "unheard of", "unreadable", "expected"],
)
def test_a_blind_gate_fails(tmp_path, files, cause, remedy):
    write_project(tmp_path, GREEN | files)
    run = redproof("run", cwd=tmp_path)
    told = " ".join(run.stdout.split())
    assert (run.returncode, cause in told, remedy in told) == (4, True, True), told


def test_a_project_without_a_queue_is_not_blind(tmp_path):
    write_project(tmp_path, GREEN | {"jobs.py": "import queue\nqueue.Queue().put(1)"})
    assert redproof("run", cwd=tmp_path).returncode == 0


def test_a_class_that_loses_the_sites_of_its_baseline_is_blind_until_that_is_renewed(tmp_path):
    gate = "run", "--baseline", "baseline.json"
    write_project(tmp_path, GREEN | {"jobs.py": JOBS})
    assert redproof(*gate, "--update-baseline", cwd=tmp_path).returncode == 0
    write_project(tmp_path, {"jobs.py": ""})
    blind = redproof(*gate, cwd=tmp_path)
    assert (blind.returncode, "closed" in blind.stdout) == (4, False)
    assert redproof(*gate, "--update-baseline", cwd=tmp_path).returncode == 0


def test_sources_limit_what_is_mutated_and_not_what_is_traced(tmp_path):
    files = {
        "infra/queues.py": "import rq\ndef submit(name, key): rq.Queue().enqueue(name, job_id=key)",
        "shop/orders.py": "from infra.queues import submit\ndef pay(n): submit('pay', f'pay-{n}')",
        "redproof.toml": "sources = ['shop']",
    }
    mutants = found(tmp_path, files).mutants
    assert {each.path for each in mutants} == {"shop/orders.py"}
    assert "colon-job-id" in {each.defect for each in mutants}


def test_a_projects_own_decorator_is_followed_to_the_librarys(tmp_path):
    code = """
        from huey.contrib.djhuey import HUEY as huey

        def task(retries=5):
            def decorator(function):
                return huey.task(retries=retries)(function)
            return decorator

        @task()
        def archive(pk): ...

        def save(bookmark):
            archive(bookmark.pk)
    """
    assert [each.function for each in found(tmp_path, code, "swallowed-catch").mutants] == ["save"]


def test_queue_code_in_a_second_language_is_audited_or_the_gate_is_blind(tmp_path):
    node = """
        import { Queue } from "bullmq";
        export const send = (n) => new Queue("q").add("t", {}, { jobId: `t-${n}` });
    """
    write_project(tmp_path, GREEN | {"worker/send.js": node})
    run = redproof("run", cwd=tmp_path)
    assert (run.returncode, "second language" in run.stdout) == (4, True)
    assert {each["path"] for each in read_results(tmp_path)["mutants"]} == {"other.py"}
