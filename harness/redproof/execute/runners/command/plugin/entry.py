"""What the command line names with `-p`."""

import json
import os

import pytest

from .events import EventWriter
from .isolation import Isolation
from .messages import SETUP_VARIABLE, Began, Setup
from .recorder import PlainLoop, Recorder


def pytest_addoption(pluginmanager: pytest.PytestPluginManager) -> None:
    setup = Setup(*json.loads(os.environ.pop(SETUP_VARIABLE)))
    events = EventWriter(setup.events_file)
    events.write(Began(os.getpid()))
    recorder = Recorder(events)
    for plugin in (Isolation(setup), recorder, PlainLoop(events, recorder, setup.only)):
        pluginmanager.register(plugin)
