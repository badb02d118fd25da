"""The three features, wired to their queues and providers."""

import sqlite3

from bullmq.types import QueueBaseOptions

from answers.emails import EventEmails
from answers.notifications import Notifications
from answers.providers import Alerts, Sender, Speech
from answers.queue import JobQueue
from answers.transcriptions import Transcriptions


class Service:
    def __init__(
        self,
        db: sqlite3.Connection,
        options: QueueBaseOptions,
        *,
        push: Sender,
        mail: Sender,
        speech: Speech,
        alerts: Alerts,
    ) -> None:
        self.notifications = Notifications(db, JobQueue("notifications", options), push, alerts)
        self.transcriptions = Transcriptions(db, JobQueue("transcriptions", options), speech)
        self.emails = EventEmails(db, JobQueue("emails", options), mail)
