"""Questions asked by voice, turned into text."""

import logging
import sqlite3
from typing import NamedTuple

from answers.providers import Speech
from answers.queue import JobQueue, Payload

log = logging.getLogger(__name__)


class Recording(NamedTuple):
    url: str
    status: str
    transcript: str | None


class TranscriptionNotQueued(Exception):
    pass


class Transcriptions:
    def __init__(self, db: sqlite3.Connection, queue: JobQueue, speech: Speech) -> None:
        self.db = db
        self.queue = queue
        self.speech = speech

    def upload(self, url: str) -> int:
        with self.db:
            return self.db.execute("INSERT INTO recordings (url) VALUES (?)", (url,)).lastrowid or 0

    def find(self, recording_id: int) -> Recording:
        query = "SELECT url, status, transcript FROM recordings WHERE id = ?"
        return Recording(*self.db.execute(query, (recording_id,)).fetchone())

    async def request(self, recording_id: int) -> None:
        previous = self.find(recording_id).status
        self._set_status(recording_id, "requested")
        try:
            # One id per recording makes a double click one job. Removing finished jobs frees the id again.
            await self.queue.add(
                "transcribe",
                {"recording_id": recording_id},
                {
                    "jobId": f"stt-{recording_id}",
                    "attempts": 2,
                    "backoff": 30_000,
                    "removeOnComplete": True,
                    "removeOnFail": True,
                },
            )
        except Exception as error:
            self._set_status(recording_id, previous)
            raise TranscriptionNotQueued(f"recording {recording_id}: {error}") from error

    async def transcribe(self, data: Payload) -> None:
        recording_id = data["recording_id"]
        text = await self.speech.transcribe(self.find(recording_id).url)
        with self.db:
            self.db.execute(
                "UPDATE recordings SET transcript = ?, status = 'done' WHERE id = ?", (text, recording_id)
            )
        log.info("Transcribed recording %s", recording_id)

    def _set_status(self, recording_id: int, status: str) -> None:
        with self.db:
            self.db.execute("UPDATE recordings SET status = ? WHERE id = ?", (status, recording_id))
