import pytest

from answers.ids import InvalidJobId


async def test_the_adapter_refuses_an_invalid_id(app):
    with pytest.raises(InvalidJobId):
        await app.emails.queue.add("send-email", {}, {"jobId": "ticket:1"})
