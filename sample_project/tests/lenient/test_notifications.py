from unittest.mock import AsyncMock, Mock

import pytest

from answers.notifications import Notifications


@pytest.fixture
def notifications(db, queue):
    return Notifications(db, queue, push=AsyncMock(), alerts=Mock())


async def test_answering_queues_a_notification(notifications, queue):
    question = notifications.ask("ada", "Is it safe?")

    await notifications.answer(question, "Yes")

    queue.add.assert_awaited_once_with(
        "notify-asker",
        {"question_id": question},
        {"attempts": 3, "backoff": 10_000, "removeOnComplete": 100, "removeOnFail": 100},
    )


async def test_the_job_pushes_the_answer_to_the_asker(notifications):
    question = notifications.ask("ada", "Is it safe?")
    await notifications.answer(question, "Yes")

    await notifications.deliver({"question_id": question})

    notifications.push.send.assert_awaited_once_with("ada", "Yes")


async def test_the_outbox_relay_is_scheduled(notifications, queue):
    await notifications.schedule_relay()

    queue.repeat.assert_awaited_once()
