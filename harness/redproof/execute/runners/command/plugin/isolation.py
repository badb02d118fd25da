"""Makes one pytest process a worker: it runs its tests in one order, by itself, on resources of its own."""

import faulthandler
import functools
import itertools
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

import pytest

from .databases import Databases
from .messages import Setup
from .recorder import Wrapper

_FILE_SIZE_LIMIT = 2**31
_OPTIONS = {"numprocesses": 0, "dist": "no", "tx": [], "no_cov": True, "usepdb": False}
_OPTIONS |= {"stepwise": False, "lf": False, "looponfail": False, "testmon": False}
_PYTHON_FLAGS = re.compile(r"-[bBdEiIOPqsSuvx]*[cm]?")  # those that take no value, and then -c or -m


class Isolation:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.databases = Databases(setup)
        _pass_on_import_path(setup)
        if sys.platform != "win32":
            import resource

            # A signal that does nothing unless it is handled.
            faulthandler.register(signal.SIGURG, os.open(setup.stacks_file, os.O_WRONLY | os.O_APPEND))
            # Captured output goes to a file, so a mutant that prints without end would fill the disk.
            with suppress(ValueError):
                resource.setrlimit(resource.RLIMIT_FSIZE, (_FILE_SIZE_LIMIT, _FILE_SIZE_LIMIT))
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Wrapper:
        early_config.known_args_namespace.no_cov = True
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Wrapper:
        for option, value in (_OPTIONS | {"maxfail": int(self._setup.stop_at_red)}).items():
            if hasattr(config.option, option):
                setattr(config.option, option, value)
        if getattr(config.option, "randomly_seed", None) in ("default", "last"):
            config.option.randomly_seed = 0
        if worker_id := self._setup.worker_id:
            vars(config)["workerinput"] = {
                "workerid": worker_id,
                "workercount": int(os.environ["PYTEST_XDIST_WORKER_COUNT"]),
                "testrunuid": os.environ["PYTEST_XDIST_TESTRUNUID"],
                "mainargv": sys.argv,
            }
            vars(config)["workeroutput"] = {}
        self.databases.take_over()
        yield

    def pytest_collection_finish(self) -> None:
        self.databases.take_over()


def _pass_on_import_path(setup: Setup) -> None:
    """A child must load the copy and not the installed project, whatever environment it is given."""
    folders = [setup.site, *setup.import_roots]
    ours = {name: value for name, value in os.environ.items() if name.startswith("REDPROOF_")}
    start: Any = subprocess.Popen.__init__

    @functools.wraps(start)
    def starting(self: Any, args: Any, *more: Any, env: Any = None, **kwargs: Any) -> None:
        env = dict(os.environ if env is None else env)
        if setup.import_roots and (opened := _without_isolation(args)):
            args, env = opened, {name: env[name] for name in env if not name.startswith("PYTHON")}
        path = dict.fromkeys(filter(None, [*folders, *env.get("PYTHONPATH", "").split(os.pathsep)]))
        start(self, args, *more, env={**ours, **env, "PYTHONPATH": os.pathsep.join(path)}, **kwargs)

    subprocess.Popen.__init__ = starting  # type: ignore[method-assign]


def _without_isolation(command: Any) -> list[Any] | None:
    """With `-I` or `-E`, Python would ignore PYTHONPATH."""
    if not isinstance(command, list | tuple) or not command or command[0] != sys.executable:
        return None
    flags = list(itertools.takewhile(_PYTHON_FLAGS.fullmatch, map(str, command[1:])))
    letters = "".join(flags).replace("-", "")
    kept = letters.replace("E", "").replace("I", "sP" if sys.version_info >= (3, 11) else "s")
    return (
        [command[0], *(f"-{each}" for each in kept), *command[1 + len(flags) :]] if kept != letters else None
    )
