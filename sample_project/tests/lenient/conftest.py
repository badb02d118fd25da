"""Unit tests with a mock queue: quick, tidy, and the kind that the incident had."""

from contextlib import closing
from unittest.mock import AsyncMock

import pytest

from answers.database import connect


@pytest.fixture
def db():
    with closing(connect(":memory:")) as db:
        yield db


@pytest.fixture
def queue():
    return AsyncMock(name="queue")
