from datetime import UTC, datetime, timedelta

from base import Driver, record
from docket import Docket, TaskKey, Worker

KEY = TaskKey()
MOMENT = timedelta(milliseconds=10)


async def task(key: str = KEY):
    record(key)


class Library(Driver):
    async def open(self, url):
        self.docket = await Docket(url=url).__aenter__()
        self.values = {"function": task, "when": datetime(2020, 1, 1, tzinfo=UTC)}

    def receivers(self, _):
        return [self.docket]

    def call(self, method, function, args, kwargs):
        needed = {"when": self.values["when"]} if method == "replace" and not args else {}
        return function(*args, **kwargs, **needed)

    def complete(self, scheduler):
        return scheduler()

    async def work(self):
        async with Worker(self.docket, minimum_check_interval=MOMENT, scheduling_resolution=MOMENT) as worker:
            await worker.run_until_finished()

    def close(self):
        return self.docket.__aexit__(None, None, None)
