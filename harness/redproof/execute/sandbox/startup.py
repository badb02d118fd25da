"""Runs first in each Python that is started in a sandbox, as its `sitecustomize`."""

import importlib
import os
import sys

# Names a further module of ours, whose `start` is called.
HOOK_VARIABLE = "REDPROOF_STARTUP"
_OLDEST = (3, 10)


def start() -> None:
    from ..confinement.messages import AUDIT_VARIABLE

    ours, path = sys.modules.pop("sitecustomize"), sys.path[:]
    sys.path[:] = [entry for entry in path if entry != os.path.dirname(str(ours.__file__))]
    try:
        importlib.import_module("sitecustomize")  # the one that ours hides
    except ImportError:
        sys.modules["sitecustomize"] = ours
    if sys.version_info >= _OLDEST and AUDIT_VARIABLE in os.environ:
        from ..confinement import audit

        audit.watch()
    if sys.version_info >= _OLDEST and HOOK_VARIABLE in os.environ:
        importlib.import_module(os.environ[HOOK_VARIABLE]).start()
