"""Step 4: the second email of each kind arrives too."""

import pytest

from testbed import running_service

SEND = {
    "ticket": lambda emails, ada: emails.send_ticket(ada),
    "announcement": lambda emails, ada: emails.announce("meetup", "New room"),
    "reminder": lambda emails, ada: emails.set_reminder(ada, "Starts at six", delay_ms=1000),
}


@pytest.mark.parametrize("kind", SEND)
async def test_an_email_can_be_sent_twice(kind):
    async with running_service() as app:
        ada = app.emails.register("meetup", "ada@example.com")
        for _ in range(2):
            await SEND[kind](app.emails, ada)
            await app.work("emails")

        assert len(app.mail.sent) == 2
