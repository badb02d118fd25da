from typing import Annotated

from base import Driver, record
from redis.asyncio import Redis
from taskiq import Context, TaskiqDepends
from taskiq.receiver import Receiver
from taskiq_redis import ListQueueBroker


async def task(context: Annotated[Context, TaskiqDepends()]):
    record(context.message.task_id)


class Library(Driver):
    def open(self, url):
        self.broker = ListQueueBroker(url)
        self.task = self.broker.register_task(task, "task")
        return self.broker.startup()

    def receivers(self, _):
        return [self.task.kicker()]

    async def work(self):
        async with Redis(connection_pool=self.broker.connection_pool) as redis:
            while message := await redis.rpop(self.broker.queue_name):
                await Receiver(self.broker).callback(message)

    def close(self):
        return self.broker.shutdown()
