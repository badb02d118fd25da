from base import Driver, record
from procrastinate import App
from procrastinate.testing import InMemoryConnector


def task(context):
    record(context.job.queueing_lock)


class Library(Driver):
    def open(self, _):
        self.app = App(connector=InMemoryConnector())
        self.task = self.app.task(pass_context=True)(task)

    def receivers(self, _):
        return [self.task]

    def call(self, method, function, args, kwargs):
        return function({}) if method.startswith("batch_") else function(*args, **kwargs)

    def work(self):
        return self.app.run_worker_async(wait=False, listen_notify=False, install_signal_handlers=False)
