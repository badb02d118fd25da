"""Wires the probe together and hands over to pytest."""

import faulthandler
import json
import os
import signal
import sys

from .effects import Effects
from .journal import Journal
from .places import Places
from .plugin import Plugin
from .trunk import Trunk


def main() -> None:
    setup = json.loads(sys.argv[1])
    import pytest

    if hasattr(faulthandler, "register"):  # a signal that does nothing unless it is handled
        faulthandler.register(signal.SIGURG, os.open(setup["stacks"], os.O_WRONLY | os.O_APPEND))
    places = Places(setup)
    journal = Journal(setup["journal"])
    effects = Effects(places, journal, setup["lock"])
    trunk = Trunk(places, journal, effects)
    sys.argv = [os.path.join(os.path.dirname(pytest.__file__), "__main__.py"), *setup["args"]]
    trunk.serve()
    plugin = Plugin(trunk)
    status = pytest.main(setup["args"], plugins=[plugin, plugin.deferral])
    trunk.course.ended()
    sys.exit(status)
