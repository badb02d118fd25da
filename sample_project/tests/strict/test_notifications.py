import sqlite3

import pytest
from redis import RedisError


@pytest.fixture
def question(app):
    return app.notifications.ask("ada", "Is it safe?")


async def test_duplicate_jobs_notify_the_asker_once(app, question):
    await app.notifications.answer(question, "Yes")
    await app.notifications.answer(question, "Yes")
    await app.work("notifications")

    assert app.push.sent == [("ada", "Yes")]


async def test_a_failed_push_is_retried(app, question):
    app.push.fail_once = True

    await app.notifications.answer(question, "Yes")
    await app.work("notifications")

    assert app.push.sent == [("ada", "Yes")]


async def test_answering_again_notifies_after_every_attempt_failed(app, question):
    app.push.down = True
    await app.notifications.answer(question, "Yes")
    await app.work("notifications")
    app.push.down = False

    await app.notifications.answer(question, "Yes")
    await app.work("notifications")

    assert app.push.sent == [("ada", "Yes")]


async def test_a_redis_outage_raises_an_alert(app, question):
    with app.redis_outage():
        await app.notifications.answer(question, "Yes")

    assert len(app.alerts.errors) == 1


async def test_the_relay_sends_what_an_outage_left_in_the_outbox(app, question):
    with app.redis_outage():
        await app.notifications.answer(question, "Yes")

    await app.notifications.schedule_relay()
    await app.work("notifications")

    assert app.push.sent == [("ada", "Yes")]


async def test_nothing_is_queued_when_the_commit_fails(app):
    with pytest.raises(sqlite3.IntegrityError):
        await app.notifications.answer(404, "There is no such question")

    assert await app.queue("notifications").getWaitingCount() == 0


async def test_the_relay_keeps_the_schedule_id_that_is_deployed(app):
    await app.notifications.schedule_relay()

    schedules = await app.queue("notifications").getJobSchedulers()
    assert [schedule["key"] for schedule in schedules] == ["outbox-relay"]


async def test_a_failure_to_schedule_the_relay_reaches_the_caller(app):
    with app.redis_outage(), pytest.raises(RedisError):
        await app.notifications.schedule_relay()
