"""Step 2: when the queue fails, the caller hears of it."""

from unittest.mock import AsyncMock, Mock

import pytest
from redis import RedisError

from answers.emails import EventEmails
from answers.notifications import Notifications
from answers.transcriptions import TranscriptionNotQueued, Transcriptions


@pytest.fixture
def broken_queue(queue):
    queue.add.side_effect = queue.repeat.side_effect = RedisError("Connection closed by server.")
    return queue


async def test_a_transcription_that_is_not_queued_fails(db, broken_queue):
    transcriptions = Transcriptions(db, broken_queue, speech=AsyncMock())

    with pytest.raises(TranscriptionNotQueued):
        await transcriptions.request(transcriptions.upload("question.ogg"))


async def test_an_email_that_is_not_queued_fails(db, broken_queue):
    emails = EventEmails(db, broken_queue, mail=AsyncMock())
    ada = emails.register("meetup", "ada@example.com")

    with pytest.raises(RedisError):
        await emails.send_ticket(ada)
    with pytest.raises(RedisError):
        await emails.announce("meetup", "New room")
    with pytest.raises(RedisError):
        await emails.set_reminder(ada, "Starts at six", delay_ms=1000)


async def test_a_relay_that_is_not_scheduled_fails(db, broken_queue):
    notifications = Notifications(db, broken_queue, push=AsyncMock(), alerts=Mock())

    with pytest.raises(RedisError):
        await notifications.schedule_relay()
