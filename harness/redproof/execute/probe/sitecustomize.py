"""Records the project's lines in processes that the tests start.

A copy is put on PYTHONPATH for the survey, in a folder that sits beside the project's copy.
"""

import importlib
import os
import sys
import threading
from types import FrameType
from typing import Any

LOG = "child-lines"


def record_lines(private_folder: str) -> None:
    seen: set[tuple[str, int]] = set()
    log = os.path.join(private_folder, LOG)

    def on_line(frame: FrameType, event: str, arg: Any) -> Any:
        place = frame.f_code.co_filename, frame.f_lineno
        if event == "line" and place not in seen:
            seen.add(place)
            with open(log, "ab") as file:
                file.write(b"%d %s\n" % (place[1], os.fsencode(os.path.abspath(place[0]))))
        return on_line

    def on_call(frame: FrameType, event: str, arg: Any) -> Any:
        name = frame.f_code.co_filename
        is_ours = name.startswith(private_folder) or not (os.path.isabs(name) or name.startswith("<"))
        return on_line if is_ours else None

    threading.settrace(on_call)
    sys.settrace(on_call)


if __name__ == "sitecustomize":
    folder = os.path.dirname(__file__)
    sys.path[:] = [entry for entry in sys.path if entry != folder]
    ours = sys.modules.pop(__name__)
    try:
        importlib.import_module(__name__)  # the one that this copy hides
    except ImportError:
        sys.modules[__name__] = ours
    record_lines(os.path.dirname(folder))
