import asyncio

from base import Driver, record
from saq import Queue, Worker


async def task(context, **_):
    record(context["job"].key)


class Library(Driver):
    async def open(self, url):
        self.queue = Queue.from_url(url)
        self.values = {"job_or_func": "task"}
        self.awaiting_results = []

    def receivers(self, _):
        return [self.queue]

    def call(self, method, function, args, kwargs):
        result = function(*args, **kwargs)
        return self._started(result) if method == "apply" else result

    async def _started(self, result):
        """`apply` returns only once a worker has run the job."""
        self.awaiting_results.append(waiting := asyncio.ensure_future(result))
        while not waiting.done() and not await self.queue.count("queued"):
            await asyncio.sleep(0.01)

    async def work(self):
        worker = Worker(self.queue, [task], dequeue_timeout=0.1)
        while await self.queue.count("queued"):
            await worker.process()
        await asyncio.gather(*self.awaiting_results)

    def close(self):
        return self.queue.disconnect()
