"""Emails to the people who attend a live event."""

import logging
import sqlite3
from datetime import UTC, datetime
from uuid import uuid4

from bullmq.types import JobOptions

from answers.ids import build_job_id
from answers.providers import Sender
from answers.queue import JobQueue, Payload

log = logging.getLogger(__name__)


class AlreadyRegistered(Exception):
    pass


def delivery_options() -> JobOptions:
    return {"attempts": 3, "backoff": 60_000, "removeOnComplete": 1000, "removeOnFail": 1000}


class EventEmails:
    def __init__(self, db: sqlite3.Connection, queue: JobQueue, mail: Sender) -> None:
        self.db = db
        self.queue = queue
        self.mail = mail

    def register(self, event: str, address: str) -> int:
        try:
            with self.db:
                cursor = self.db.execute(
                    "INSERT INTO attendees (event, address) VALUES (?, ?)", (event, address)
                )
        except sqlite3.IntegrityError as error:
            raise AlreadyRegistered(address) from error
        return cursor.lastrowid or 0

    async def send_ticket(self, attendee_id: int) -> str:
        """Returns a reference by which support can find the job."""
        reference = uuid4().hex
        await self.queue.add(
            "send-email",
            {"attendee_id": attendee_id, "text": "Here is your ticket"},
            {**delivery_options(), "jobId": reference},
        )
        return reference

    async def announce(self, event: str, text: str) -> None:
        sent_at = datetime.now(UTC).isoformat()
        for (attendee_id,) in self.db.execute(
            "SELECT id FROM attendees WHERE event = ?", (event,)
        ).fetchall():
            await self.queue.add(
                "send-email",
                {"attendee_id": attendee_id, "text": text},
                {**delivery_options(), "jobId": build_job_id("news", event, attendee_id, sent_at)},
            )

    async def set_reminder(self, attendee_id: int, text: str, delay_ms: int) -> None:
        """An attendee has one reminder: a new one replaces the old, sent or not."""
        job_id = build_job_id("reminder", attendee_id)
        await self.queue.remove(job_id)
        await self.queue.add(
            "send-email",
            {"attendee_id": attendee_id, "text": text},
            {**delivery_options(), "jobId": job_id, "delay": delay_ms},
        )

    async def deliver(self, data: Payload) -> None:
        (address,) = self.db.execute(
            "SELECT address FROM attendees WHERE id = ?", (data["attendee_id"],)
        ).fetchone()
        await self.mail.send(address, data["text"])
        log.info("Sent an email to attendee %s", data["attendee_id"])
