from datetime import UTC, datetime, timedelta

import rq
import rq.decorators
from base import Driver, record
from redis import Redis
from rq.scheduler import RQScheduler

PAST = datetime(2020, 1, 1, tzinfo=UTC)


def task(**_):
    record(rq.get_current_job().id)


class Worker(rq.SimpleWorker):
    def subscribe(self):
        """No commands are sent to it, and leaving their channel can block for a minute."""


class Library(Driver):
    def open(self, url):
        self.queue, self.decorated = self.connect(url)
        self.values = {"f": task, "func": task, "datetime": PAST, "time_delta": timedelta(seconds=-9)}

    def connect(self, url):
        queue = rq.Queue(connection=Redis.from_url(url))
        return queue, rq.decorators.job(queue, connection=queue.connection)(task)

    def receivers(self, _):
        return [self.queue, self.decorated, rq.job.Job]

    def call(self, method, function, args, kwargs):
        needed = {"create_job": {"func": task}, "schedule_job": {"datetime": PAST}}
        needed["create"] = {"func": task, "connection": self.queue.connection}
        return function(*args, **kwargs, **needed.get(method, {}))

    def jobs(self, jobs, _):
        return [self.queue.prepare_data(**job) for job in jobs]

    def work(self):
        scheduler = RQScheduler([self.queue], self.queue.connection)
        scheduler.acquire_locks()
        scheduler.enqueue_scheduled_jobs()
        Worker([self.queue], connection=self.queue.connection).work(burst=True, logging_level="ERROR")

    def remove(self, method, job_id):
        getattr(self.queue.fetch_job(job_id), method)()
