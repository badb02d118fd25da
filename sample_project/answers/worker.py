"""The consumer: which method runs each kind of job."""

import logging
from collections.abc import Awaitable, Callable

from bullmq import Job, Worker
from bullmq.types import WorkerOptions

from answers.queue import Payload
from answers.service import Service

log = logging.getLogger(__name__)


def create_worker(service: Service, queue_name: str, options: WorkerOptions) -> Worker:
    handlers: dict[str, Callable[[Payload], Awaitable[None]]] = {
        "notify-asker": service.notifications.deliver,
        "relay-outbox": lambda _: service.notifications.relay_outbox(),
        "transcribe": service.transcriptions.transcribe,
        "send-email": service.emails.deliver,
    }

    async def process(job: Job, token: str) -> None:
        try:
            await handlers[job.name](job.data)
        except Exception as error:
            log.warning("Job %s failed: %r", job.name, error)
            # BullMQ retries only a job whose processor raises.
            raise

    # BullMQ annotates the processor as returning a Future, but it awaits any coroutine.
    return Worker(queue_name, process, options)  # type: ignore[arg-type]
