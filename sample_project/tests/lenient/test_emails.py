from unittest.mock import ANY, AsyncMock

import pytest

from answers.emails import EventEmails


@pytest.fixture
def emails(db, queue):
    return EventEmails(db, queue, mail=AsyncMock())


@pytest.fixture
def ada(emails):
    return emails.register("meetup", "ada@example.com")


async def test_a_ticket_is_queued(emails, queue, ada):
    await emails.send_ticket(ada)

    queue.add.assert_awaited_once_with("send-email", {"attendee_id": ada, "text": "Here is your ticket"}, ANY)


async def test_an_announcement_is_queued_for_each_attendee(emails, queue, ada):
    bob = emails.register("meetup", "bob@example.com")

    await emails.announce("meetup", "New room")

    assert [call.args[1]["attendee_id"] for call in queue.add.await_args_list] == [ada, bob]


async def test_a_reminder_is_queued_with_its_delay(emails, queue, ada):
    await emails.set_reminder(ada, "Starts at six", delay_ms=3_600_000)

    opts = queue.add.await_args.args[2]
    assert opts["jobId"] == f"reminder-{ada}"
    assert opts["delay"] == 3_600_000


async def test_the_job_sends_the_email(emails, ada):
    await emails.deliver({"attendee_id": ada, "text": "New room"})

    emails.mail.send.assert_awaited_once_with("ada@example.com", "New room")
