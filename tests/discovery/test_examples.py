"""Runs every class's examples on a model of the queue: the mutant causes the fault, and the twin does not."""

import asyncio
import contextlib
import inspect
import textwrap

import pytest

from discovery.helpers import applied, found
from redproof.defects import built_in
from redproof.languages import languages
from redproof.queues import profiles
from redproof.settings import load_settings
from redproof.sites import Sites

EXAMPLES = [(defect, example) for defect in built_in() for example in defect.examples]
# Python has no library with the rules of BullMQ for Node, so a project declares that it follows them.
HEADS = {
    "arq": "from arq import ArqRedis as Queue",
    "bullmq-node": "from node import Queue",
    "bullmq": "from bullmq import Queue",
    "rq": "from rq import Queue",
}
DECLARED = '[[queues]]\ncall = "node.Queue.add"\ncontract = "bullmq-node"'


class RefusedError(Exception):
    pass


class ModelQueue:
    """Keeps to a profile, which the contract tests hold to the real library. Each job finishes at once."""

    def __init__(self, example):
        self.profile = profiles()[example.library]
        self.outage = example.outage
        self.kept = set()
        self.jobs = []

    def _put(self, task, job_id, attempts=1, frees_id=False):
        if self.outage:
            raise ConnectionError
        if job_id is not None and self.profile.id.refusal(job_id):
            raise RefusedError
        if job_id is None or job_id not in self.kept or self.profile.duplicates.finished == "runs":
            self.jobs.append((task, attempts))
        if not frees_id:
            self.kept.add(job_id)

    def enqueue(self, task, *args, job_id=None, retry=None):
        self._put(task, job_id, 1 + (retry.max if retry else 0))

    async def enqueue_job(self, task, *args, _job_id=None):
        self._put(task, _job_id)

    async def add(self, name, data, opts):
        frees_id = opts.get("removeOnComplete") in (True, {"count": 0})
        self._put(name, opts.get("jobId"), opts.get("attempts", 1), frees_id)

    async def remove(self, job_id):
        self.kept.discard(job_id)


def is_retried(task, attempts):
    with contextlib.suppress(Exception):
        if callable(task):
            task()
            return False
    return attempts > 1


def faults(code, example):
    """What is seen when the same work is done twice."""
    names = {"Queue": object, "__name__": "app"}
    exec(code.split(b"\n", 1)[1], names)
    queue = ModelQueue(example)
    try:
        for _ in range(2):
            if inspect.iscoroutine(result := names["act"](queue)):
                asyncio.run(result)
    except RefusedError:
        return {"refused"}
    except (ConnectionError, RuntimeError):
        return set()
    seen = {0: {"silent"}, 1: {"dropped"}, 2: set()}[len(queue.jobs)]
    return seen if all(is_retried(*job) for job in queue.jobs) else seen | {"single attempt"}


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.parametrize(("defect", "example"), EXAMPLES, ids=[example.title for _, example in EXAMPLES])
def test_an_example_shows_what_it_says(tmp_path, defect, example):
    code = HEADS[example.library] + textwrap.dedent(example.code).replace("act(queue", "act(queue: Queue")
    files = {"app.py": code, "redproof.toml": DECLARED if example.library == "bullmq-node" else ""}

    mutants = found(tmp_path, files, defect.name).mutants

    if example.kind is None:
        assert mutants == ()
        return
    (language,) = languages(["app.py"])
    sites = Sites(tmp_path, language, load_settings(tmp_path))
    change = next(each for each in defect.changes(sites) if each.kind == example.kind)
    assert example.fault not in faults(code.encode(), example)
    assert example.fault in faults(applied(tmp_path, change.edits)["app.py"], example)
    if change.twin:
        assert example.fault not in faults(applied(tmp_path, change.twin)["app.py"], example)


@pytest.mark.parametrize("defect", built_in(), ids=lambda defect: defect.name)
def test_every_class_shows_a_fault_and_code_to_leave_alone(defect):
    assert {example.kind is None for example in defect.examples} == {True, False}
