"""The service's only door to BullMQ's queues."""

from typing import Any

from bullmq import Queue
from bullmq.types import JobOptions, QueueBaseOptions

from answers.ids import validate_job_id

Payload = dict[str, Any]


class JobQueue:
    """BullMQ for Python checks no ids, so `add` enforces the rules of BullMQ for Node."""

    def __init__(self, name: str, options: QueueBaseOptions) -> None:
        self._queue = Queue(name, options)

    async def add(self, name: str, data: Payload, opts: JobOptions) -> None:
        if "jobId" in opts:
            validate_job_id(opts["jobId"])
        await self._queue.add(name, data, opts)

    async def remove(self, job_id: str) -> None:
        await self._queue.remove(job_id)

    async def repeat(self, schedule_id: str, name: str, every_ms: int) -> None:
        await self._queue.upsertJobScheduler(schedule_id, {"every": every_ms}, name)
