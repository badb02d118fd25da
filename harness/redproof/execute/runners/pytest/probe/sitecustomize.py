"""Records the project's lines in processes that the tests start, and whether those use anything shared.

A copy is put on PYTHONPATH for the survey, in a folder that sits beside the project's copy.
"""

import importlib
import marshal
import os
import sys
import threading
from types import FrameType, SimpleNamespace
from typing import Any

LOG = "child-lines"
SETUP = "setup"
# In the log, in place of a file's name.
WATCHED, SHARING = b"<watched>", b"<sharing>"


def _log(private_folder: str, line: int, name: bytes) -> None:
    with open(os.path.join(private_folder, LOG), "ab") as file:
        file.write(b"%d %s\n" % (line, name))


def watch_effects(folder: str) -> None:
    """Only in the survey's own Python, since another may be too old for the probe."""
    with open(os.path.join(folder, SETUP), "rb") as file:
        python, setup = marshal.load(file)
    if python == sys.executable and os.path.isdir(os.path.join(folder, "redproof_probe")):
        places = importlib.import_module("redproof_probe.places").Places(setup)
        no_journal = SimpleNamespace(note=lambda **event: None)
        effects = importlib.import_module("redproof_probe.effects").Effects(places, no_journal, None)
        effects.shuns_native_clients = True
        effects.before_sharing = lambda: _log(places.private, 0, SHARING)
        _log(places.private, 0, WATCHED)


def record_lines(private_folder: str) -> None:
    seen: set[tuple[str, int]] = set()

    def on_line(frame: FrameType, event: str, arg: Any) -> Any:
        place = frame.f_code.co_filename, frame.f_lineno
        if event == "line" and place not in seen:
            seen.add(place)
            _log(private_folder, place[1], os.fsencode(os.path.abspath(place[0])))
        return on_line

    def on_call(frame: FrameType, event: str, arg: Any) -> Any:
        name = frame.f_code.co_filename
        is_ours = name.startswith(private_folder) or not (os.path.isabs(name) or name.startswith("<"))
        return on_line if is_ours else None

    threading.settrace(on_call)
    sys.settrace(on_call)


if __name__ == "sitecustomize":
    folder = os.path.dirname(__file__)
    watch_effects(folder)
    sys.path[:] = [entry for entry in sys.path if entry != folder]
    ours = sys.modules.pop(__name__)
    try:
        importlib.import_module(__name__)  # the one that this copy hides
    except ImportError:
        sys.modules[__name__] = ours
    record_lines(os.path.dirname(folder))
