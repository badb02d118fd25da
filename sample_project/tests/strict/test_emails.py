import pytest
from redis import RedisError

from answers.emails import AlreadyRegistered

ADA = "ada@example.com"
AN_HOUR = 3_600_000


@pytest.fixture
def ada(app):
    return app.emails.register("meetup", ADA)


def test_an_address_registers_once(app, ada):
    with pytest.raises(AlreadyRegistered):
        app.emails.register("meetup", ADA)


async def test_a_ticket_can_be_sent_again(app, ada):
    await app.emails.send_ticket(ada)
    await app.emails.send_ticket(ada)
    await app.work("emails")

    assert app.mail.sent == [(ADA, "Here is your ticket")] * 2


async def test_every_announcement_arrives(app, ada):
    await app.emails.announce("meetup", "New room")
    await app.emails.announce("meetup", "New time")
    await app.work("emails")

    assert app.mail.sent == [(ADA, "New room"), (ADA, "New time")]


async def test_a_new_reminder_replaces_the_one_that_waits(app, ada):
    await app.emails.set_reminder(ada, "Starts at six", AN_HOUR)
    await app.emails.set_reminder(ada, "Starts at seven", 2 * AN_HOUR)
    await app.work("emails")

    assert app.mail.sent == [(ADA, "Starts at seven")]


async def test_a_new_reminder_follows_the_one_that_was_sent(app, ada):
    await app.emails.set_reminder(ada, "Starts at six", AN_HOUR)
    await app.work("emails")

    await app.emails.set_reminder(ada, "Moved to Friday", AN_HOUR)
    await app.work("emails")

    assert app.mail.sent == [(ADA, "Starts at six"), (ADA, "Moved to Friday")]


async def test_a_failed_email_is_retried(app, ada):
    app.mail.fail_once = True

    await app.emails.send_ticket(ada)
    await app.work("emails")

    assert app.mail.sent == [(ADA, "Here is your ticket")]


async def test_a_redis_outage_reaches_the_caller(app, ada):
    with app.redis_outage():
        with pytest.raises(RedisError):
            await app.emails.send_ticket(ada)
        with pytest.raises(RedisError):
            await app.emails.announce("meetup", "New room")
        with pytest.raises(RedisError):
            await app.emails.set_reminder(ada, "Starts at six", AN_HOUR)
