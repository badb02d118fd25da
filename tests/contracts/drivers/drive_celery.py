import django
from base import Driver, record
from celery import Celery
from celery.worker.request import Request
from django.conf import settings

# The `_on_commit` calls belong to Celery's task class for Django.
settings.configure(DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}})
django.setup()


class Library(Driver):
    def open(self, url):
        self.app = Celery(broker=url, backend=url, task_cls="celery.contrib.django.task:DjangoTask")
        self.app.set_default()

        @self.app.task(name="task", bind=True, shared=False, ignore_result=True)
        def task(self):
            record(self.request.id)

        self.task = task
        self.values = {"name": "task", "args": [], "kwargs": {}}

    def receivers(self, _):
        return [self.task, self.app]

    def work(self):
        with self.app.connection_for_read() as connection:
            queue = self.app.amqp.queues["celery"](connection.default_channel)
            while message := queue.get(no_ack=True, accept=["application/json"]):
                Request(message, app=self.app, task=self.task).execute()

    def close(self):
        self.app.close()
