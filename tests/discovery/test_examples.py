"""Runs every class's examples on a model of the queue: the mutant causes the fault, and the twin does not."""

import asyncio
import contextlib
import inspect
import json
import pickle
import sqlite3
from dataclasses import replace
from typing import NamedTuple
from unittest.mock import Mock

import pytest

from redproof.defects import built_in
from redproof.discover.entries import changes_in, entry
from redproof.queues import profiles

EXAMPLES = [(defect, example) for defect in built_in() for example in defect.examples]
FOR_GUARDS = {"asyncio": asyncio, "sqlite3": sqlite3, "Mock": Mock, "suppress": contextlib.suppress}


class Job(NamedTuple):
    task: object
    attempts: int


class RefusedError(Exception):
    pass


class ModelQueue:
    """Keeps to a profile, which the contract tests hold to the real library. Each job finishes at once."""

    def __init__(self, example):
        self.profile = profiles()[example.library]
        self.outage = example.outage
        self.kept = set()
        self.jobs = []
        self.schedules = set()

    def _put(self, task, data, job_id, attempts=1, frees_id=False):
        if self.outage:
            raise ConnectionError
        try:
            {"json": json, "pickle": pickle}[self.profile.serialiser].dumps(data)
        except TypeError:
            raise RefusedError from None
        if job_id is not None and self.profile.id.refusal(job_id):
            raise RefusedError
        if job_id is None or job_id not in self.kept or self.profile.duplicates.finished == "runs":
            self.jobs.append(Job(task, attempts))
        if not frees_id:
            self.kept.add(job_id)

    def enqueue(self, task, *args, job_id=None, retry=None):
        self._put(task, args, job_id, 1 + (retry.max if retry else 0))

    async def enqueue_job(self, task, *args, _job_id=None):
        self._put(task, args, _job_id)

    async def add(self, name, data, opts):
        frees_id = opts.get("removeOnComplete") in (True, {"count": 0})
        self._put(name, data, opts.get("jobId"), opts.get("attempts", 1), frees_id)

    async def upsertJobScheduler(self, schedule_id, repeat, name):
        self.schedules.add(schedule_id)

    async def remove(self, job_id):
        self.kept.discard(job_id)


def is_retried(task, attempts):
    with contextlib.suppress(Exception):
        if callable(task):
            task()
            return False
    return attempts > 1


def is_faulty(shown, code, example):
    queue = ModelQueue(example)
    names = {"Queue": object, "__name__": "app", "queue": queue} | FOR_GUARDS
    exec(code.split("\n", 1)[1], names)
    if not shown.guard:
        return example.fault in faults(names, queue)
    try:
        exec(shown.guard, names)
    except AssertionError:
        return True
    return False


def faults(names, queue):
    """What is seen when the same work is done twice."""
    try:
        for _ in range(2):
            if inspect.iscoroutine(result := names["act"](queue)):
                asyncio.run(result)
    except RefusedError:
        return {"refused"}
    except ConnectionError, RuntimeError:
        return set()
    seen = {0: {"silent"}, 1: {"dropped"}, 2: set()}[len(queue.jobs)]
    return seen if all(is_retried(*job) for job in queue.jobs) else seen | {"single attempt"}


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.parametrize(("defect", "example"), EXAMPLES, ids=[example.title for _, example in EXAMPLES])
def test_an_example_shows_what_it_says(defect, example):
    (shown,) = entry(replace(defect, examples=(example,))).examples

    if example.kind is None:
        assert changes_in(defect, example) == []
        return
    assert not is_faulty(shown, shown.code, example)
    assert is_faulty(shown, shown.mutant, example)
    assert defect.twin or not shown.twin
    assert not (shown.twin and is_faulty(shown, shown.twin, example))


@pytest.mark.parametrize("defect", built_in(), ids=lambda defect: defect.name)
def test_every_class_shows_a_fault_and_code_to_leave_alone(defect):
    assert {example.kind is None for example in defect.examples} == {True, False}
