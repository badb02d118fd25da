"""Tests on the real queue. They assert what people receive, and never the text of a job id."""

import pytest

from testbed import running_service


@pytest.fixture
async def app():
    async with running_service() as app:
        yield app
