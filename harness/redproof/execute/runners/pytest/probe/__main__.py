"""Pauses with pytest imported and nothing of the project, and hands each fork over to pytest."""

import json
import os
import sys
from typing import Any

import pytest

from ...command.plugin.events import EventWriter
from ...command.plugin.isolation import Isolation
from ...command.plugin.messages import SETUP_VARIABLE, Setup
from ...command.plugin.recorder import Recorder
from ..tracing.paths import Paths
from .channel import Channel
from .forking import Forking
from .loop import Loop
from .messages import PauseAtImport
from .server import Server
from .swap import Swapper


def main(pristine: str, *args: str) -> int:
    setup = Setup(*json.loads(os.environ.pop(SETUP_VARIABLE)))
    channel, events, isolation = Channel(), EventWriter(setup.events_file), Isolation(setup)
    paths, recorder = Paths(os.getcwd()), Recorder(events)
    forking = Forking(setup.sandbox, channel.descriptor)
    server = Server(channel, forking, isolation.databases, events, lambda: Swapper(paths, pristine))
    loop = Loop(server, events, recorder)
    sys.argv = [os.path.join(os.path.dirname(pytest.__file__), "__main__.py"), *args]
    loop.follow(server.pause())
    if isinstance(loop.order, PauseAtImport):
        _pause_at_import(loop.order.path, paths, server, loop)
    status = pytest.main(list(args), plugins=[isolation, recorder, loop])
    if not server.is_in_a_run:  # no test has run that might have stopped its threads
        os._exit(status)
    return status


def _pause_at_import(path: str, paths: Paths, server: Server, loop: Loop) -> None:
    awaited = [path]

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        is_open = event == "open" and awaited and not isinstance(arguments[0], int)
        if is_open and paths.source_of(os.path.abspath(os.fsdecode(arguments[0]))) in awaited:
            awaited.clear()
            loop.follow(server.pause())

    sys.addaudithook(on_event)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
