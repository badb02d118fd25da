from base import Driver, record
from bullmq import FlowProducer, Queue, Worker


async def process(job, _):
    record(job.id)


class Library(Driver):
    async def open(self, url):
        self.url = url
        self.options = {"Queue": {}, "Worker": {}}
        self.queue = Queue("jobs", {"connection": url})
        self.flows = FlowProducer(url)
        self.values = {"name": "task", "job_name": "task", "data": {}, "repeat_opts": {"every": 60_000}}

    def receivers(self, parameters):
        return [self.flows if parameters == ["flow"] else self.queue]

    def call(self, method, function, args, kwargs):
        if method == "addBulk" and args and "children" in args[0][0]:
            function = self.flows.addBulk
        return function(*args, **kwargs)

    def jobs(self, jobs, parameter):
        def whole(job):
            children = {"children": list(map(whole, job["children"]))} if "children" in job else {}
            return job | {"data": {}, "queueName": "jobs"} | children

        return whole(jobs[0]) if parameter == "flow" else list(map(whole, jobs))

    async def configure(self, place, options):
        self.options[place] = options
        await self.queue.close()
        self.queue = Queue("jobs", {"connection": self.url, "defaultJobOptions": self.options["Queue"]})

    async def work(self):
        worker = Worker("jobs", process, {"connection": self.url, "autorun": False, **self.options["Worker"]})
        while job := await worker.moveToActive("token"):
            await worker.processJob(job, "token")
        await worker.close(force=True)

    async def schedules(self):
        return [scheduler["key"] for scheduler in await self.queue.getJobSchedulers()]

    def remove(self, method, job_id):
        return getattr(self.queue, method)(job_id)

    async def close(self):
        await self.queue.close()
        await self.flows.close()
