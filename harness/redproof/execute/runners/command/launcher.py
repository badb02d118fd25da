"""Starts the project's Python in a sandbox, with what our plugins need to know."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from redproof.execute.runners.command.interpreter import Interpreter
from redproof.execute.runners.command.plugin.messages import SETUP_VARIABLE, Setup
from redproof.execute.sandbox import janitor
from redproof.execute.sandbox.sandbox import Sandbox
from redproof.execute.watchdog import POLL_SECONDS

_OUTPUT_SHOWN = 4000


class Launcher:
    def __init__(self, sandbox: Sandbox, interpreter: Interpreter, args: Sequence[str]) -> None:
        self.sandbox = sandbox
        self.args = [sandbox.localised(arg) for arg in args]
        # Set for a suite that is written for pytest-xdist.
        self.worker_id = ""
        self.events_file = sandbox.folder / "events"
        self._interpreter = interpreter
        self._output = sandbox.folder / "output"
        self._stacks = sandbox.folder / "stacks"
        for file in (self.events_file, self._output, self._stacks):
            file.touch()

    def start(
        self,
        arguments: Sequence[str],
        *,
        only: Sequence[str] | None = None,
        stop_at_red: bool = False,
        variables: dict[str, str] | None = None,
        stdin: Any = subprocess.DEVNULL,
    ) -> subprocess.Popen[bytes]:
        sandbox, workspace = self.sandbox, self.sandbox.workspace
        setup = Setup(
            events_file=str(self.events_file),
            stacks_file=str(self._stacks),
            databases_file=str(sandbox.folder / janitor.DATABASES),
            database_prefix=f"redproof_{workspace.token}_",
            sandbox=str(sandbox.folder),
            site=str(workspace.site),
            import_roots=[str(sandbox.root / root) for root in self._interpreter.import_roots],
            worker_id=self.worker_id,
            only=None if only is None else list(only),
            stop_at_red=stop_at_red,
        )
        environment = self._environment(setup) | {SETUP_VARIABLE: json.dumps(setup)} | (variables or {})
        with open(self._output, "ab") as output:
            return sandbox.start([str(self._interpreter.program), *arguments], environment, output, stdin)

    def take_output(self) -> str:
        if not (size := self._output.stat().st_size):
            return ""
        with open(self._output, "r+b") as stream:
            stream.seek(max(0, size - _OUTPUT_SHOWN))
            text = stream.read().decode(errors="replace").strip()
            stream.truncate(0)
        return text.replace(str(self.sandbox.root), ".")

    def stacks_of(self, pid: int) -> str:
        """Where each thread of a run is just now."""
        with suppress(OSError, AttributeError):
            os.truncate(self._stacks, 0)
            os.kill(pid, signal.SIGURG)
            time.sleep(POLL_SECONDS)
        return self._stacks.read_text(errors="replace")

    def _environment(self, setup: Setup) -> dict[str, str]:
        environment = self.sandbox.environment()
        # Bytecode is always cached in the copy. The policy keeps it from anywhere that the user would not.
        for name in ("PYTHONPYCACHEPREFIX", "PYTHONDONTWRITEBYTECODE", "PYTEST_CURRENT_TEST"):
            environment.pop(name, None)
        site, *inherited = environment["PYTHONPATH"].split(os.pathsep)
        environment["PYTHONPATH"] = os.pathsep.join([site, *setup.import_roots, *inherited])
        if self.worker_id:
            environment["PYTEST_XDIST_WORKER"] = self.worker_id
            environment["PYTEST_XDIST_WORKER_COUNT"] = str(os.cpu_count())
            environment["PYTEST_XDIST_TESTRUNUID"] = self.sandbox.workspace.token
        # Every process must order its sets alike, and a pool of maths threads would rule out forking.
        return {"PYTHONHASHSEED": "1", "OPENBLAS_NUM_THREADS": "1", **environment}


def kill(leader: int) -> None:
    assert leader > 1, "0 and 1 would name our own group, and every process"
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)
