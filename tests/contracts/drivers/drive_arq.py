import arq.worker
from arq.connections import RedisSettings, create_pool
from base import Driver, record


async def task(context, **_):
    record(context["job_id"])


class Library(Driver):
    async def open(self, url):
        self.settings = RedisSettings.from_dsn(url)
        self.pool = await create_pool(self.settings)
        self.values = {"function": "task"}
        self.configure("Worker", {})

    def receivers(self, _):
        return [self.pool]

    def configure(self, place, options):
        self.place, self.options = place, options

    def work(self):
        quick = {"burst": True, "poll_delay": 0.01, "handle_signals": False}
        settings = {"functions": [task], "redis_settings": self.settings, **quick}
        if self.place == "run_worker":
            return arq.worker.run_worker(settings, **self.options)
        return self._work(settings)

    async def _work(self, settings):
        if self.place == "create_worker":
            worker = arq.worker.create_worker(settings, **self.options)
        elif self.place == "Worker":
            worker = arq.worker.Worker(**settings, **self.options)
        else:
            function = getattr(arq.worker, self.place)(task, **self.options)
            worker = arq.worker.Worker(**settings | {"functions": [function]})
        await worker.main()
        await worker.close()

    def remove(self, method, job_id):
        return getattr(self.pool, method)(f"arq:result:{job_id}")

    def close(self):
        return self.pool.aclose()
