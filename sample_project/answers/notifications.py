"""Answers, and the push notification that tells the asker about one."""

import logging
import sqlite3

from redis import RedisError

from answers.providers import Alerts, Sender
from answers.queue import JobQueue, Payload

log = logging.getLogger(__name__)


class Notifications:
    def __init__(self, db: sqlite3.Connection, queue: JobQueue, push: Sender, alerts: Alerts) -> None:
        self.db = db
        self.queue = queue
        self.push = push
        self.alerts = alerts

    def ask(self, asker: str, text: str) -> int:
        with self.db:
            cursor = self.db.execute("INSERT INTO questions (asker, text) VALUES (?, ?)", (asker, text))
        return cursor.lastrowid or 0

    async def answer(self, question_id: int, text: str) -> None:
        """Answering again is safe, and is how an admin retries a notification that failed."""
        with self.db:
            self.db.execute("UPDATE questions SET answer = ? WHERE id = ?", (text, question_id))
            self.db.execute("INSERT INTO outbox (question_id) VALUES (?)", (question_id,))
        await self.relay_outbox()

    async def schedule_relay(self) -> None:
        # Under another id, a deploy would leave the old schedule running beside the new one.
        await self.queue.repeat("outbox-relay", "relay-outbox", every_ms=60_000)

    async def relay_outbox(self) -> None:
        entries = self.db.execute("SELECT id, question_id FROM outbox ORDER BY id").fetchall()
        for entry_id, question_id in entries:
            if not await self._enqueue(question_id):
                return
            with self.db:
                self.db.execute("DELETE FROM outbox WHERE id = ?", (entry_id,))

    async def _enqueue(self, question_id: int) -> bool:
        try:
            # No custom id: finished jobs are kept, and BullMQ drops an add whose id it still holds.
            await self.queue.add(
                "notify-asker",
                {"question_id": question_id},
                {"attempts": 3, "backoff": 10_000, "removeOnComplete": 100, "removeOnFail": 100},
            )
        except RedisError as error:
            log.warning("The notification for question %s stays in the outbox", question_id)
            self.alerts.capture_exception(error)
            return False
        return True

    async def deliver(self, data: Payload) -> None:
        question_id = data["question_id"]
        with self.db:
            claim = self.db.execute(
                "UPDATE questions SET notified = 1 WHERE id = ? AND notified = 0", (question_id,)
            )
        if claim.rowcount == 0:
            return
        asker, answer = self.db.execute(
            "SELECT asker, answer FROM questions WHERE id = ?", (question_id,)
        ).fetchone()
        try:
            await self.push.send(asker, answer)
        except Exception:
            self._release_claim(question_id)
            raise

    def _release_claim(self, question_id: int) -> None:
        with self.db:
            self.db.execute("UPDATE questions SET notified = 0 WHERE id = ?", (question_id,))
