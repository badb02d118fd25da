import dramatiq
from base import Driver, record
from dramatiq.brokers.redis import RedisBroker
from dramatiq.middleware import CurrentMessage


def task():
    record(CurrentMessage.get_current_message().message_id)


class Library(Driver):
    def open(self, url):
        self.broker = RedisBroker(url=url, middleware=[CurrentMessage()])
        self.actor = dramatiq.actor(task, broker=self.broker)

    def receivers(self, _):
        return [self.broker, self.actor, self.actor.message()]

    def work(self):
        worker = dramatiq.Worker(self.broker, worker_threads=1, worker_timeout=20)
        worker.start()
        self.broker.join(self.actor.queue_name, interval=20)
        worker.stop()
