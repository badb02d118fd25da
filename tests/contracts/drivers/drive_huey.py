from base import Driver, record
from huey import RedisHuey


def task(task, **_):
    record(task.id)


class Library(Driver):
    def open(self, url):
        self.huey = RedisHuey(url=url, blocking=False)
        self.task = self.huey.task(context=True)(task)

    def receivers(self, _):
        return [self.task, self.huey]

    def call(self, method, function, args, kwargs):
        return function(*args, **kwargs, **({"delay": -9} if method == "schedule" else {}))

    def work(self):
        while job := self.huey.dequeue():
            self.huey.execute(job)
