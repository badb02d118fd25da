"""A running service whose workers are stepped by hand, so that nothing waits or sleeps."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from unittest.mock import patch

from bullmq import Queue, Worker
from redis import ConnectionError as RedisConnectionError
from redis.asyncio import Redis

from answers.database import connect
from answers.service import Service
from answers.worker import create_worker
from testbed.providers import FakeAlerts, FakeSender, FakeSpeech
from testbed.server import private_redis

MOST_RETRIES = 5


class Testbed(Service):
    def __init__(self, db: sqlite3.Connection, redis: Redis, prefix: str) -> None:
        self.db, self.redis, self.prefix = db, redis, prefix
        self.push, self.mail, self.speech, self.alerts = (
            FakeSender(),
            FakeSender(),
            FakeSpeech(),
            FakeAlerts(),
        )
        self._workers: dict[str, Worker] = {}
        super().__init__(
            db,
            {"connection": redis, "prefix": prefix},
            push=self.push,
            mail=self.mail,
            speech=self.speech,
            alerts=self.alerts,
        )

    def queue(self, name: str) -> Queue:
        """BullMQ's own view of a queue."""
        return Queue(name, {"connection": self.redis, "prefix": self.prefix})

    async def work(self, queue_name: str) -> None:
        """Run the queue's jobs as if their delays had passed, and the retries of those that fail."""
        if queue_name not in self._workers:
            self._workers[queue_name] = create_worker(
                self, queue_name, {"connection": self.redis, "prefix": self.prefix, "autorun": False}
            )
        for _ in range(1 + MOST_RETRIES):
            if await self._run_round(self._workers[queue_name]):
                return

    async def _run_round(self, worker: Worker) -> bool:
        """Whether every job succeeded. Plain reads come first, as each Lua script costs far more."""
        keys = worker.backend.keys
        if await self.redis.exists(keys["delayed"]):
            await worker.backend.promoteJobs(1000)
        succeeded = True
        while await self.redis.exists(keys["wait"]):
            job = await worker.moveToActive("token")
            await worker.processJob(job, "token")
            succeeded &= job.failedReason is None
        return succeeded

    @contextmanager
    def redis_outage(self) -> Iterator[None]:
        """The connection drops whenever a job or a schedule is added."""

        async def drop(*args: object) -> None:
            raise RedisConnectionError("Connection closed by server.")

        with patch.multiple(Queue, add=drop, upsertJobScheduler=drop):
            yield


@asynccontextmanager
async def running_service() -> AsyncIterator[Testbed]:
    with closing(connect(":memory:")) as db:
        async with private_redis() as (redis, prefix):
            yield Testbed(db, redis, prefix)
