"""Step 1: the mock refuses what the real queue refuses."""

from contextlib import closing
from unittest.mock import AsyncMock

import pytest

from answers.database import connect
from answers.ids import validate_job_id


@pytest.fixture
def db():
    with closing(connect(":memory:")) as db:
        yield db


@pytest.fixture
def queue():
    def add(name, data, opts):
        if "jobId" in opts:
            validate_job_id(opts["jobId"])

    queue = AsyncMock(name="queue")
    queue.add.side_effect = add
    return queue
