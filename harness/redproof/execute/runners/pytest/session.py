"""One process of the probe, and the orders that it takes."""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from redproof.execute.runners.pytest.interpreter import PROBE, Interpreter
from redproof.execute.sandbox.sandbox import Sandbox
from redproof.execute.watchdog import POLL_SECONDS


class Session:
    def __init__(self, sandbox: Sandbox, interpreter: Interpreter, args: Sequence[str]) -> None:
        self.journal_file = sandbox.folder / "journal"
        self._output = sandbox.folder / "output"
        self._stacks = sandbox.folder / "stacks"
        for file in (self.journal_file, self._output, self._stacks):
            file.write_bytes(b"")
        roots = [str(sandbox.root / root) for root in interpreter.import_roots]
        setup = {
            "args": [sandbox.localised(arg) for arg in args],
            "journal": str(self.journal_file),
            "stacks": str(self._stacks),
            "private": str(sandbox.folder),
            "pristine": str(sandbox.pristine),
            "original": str(sandbox.project.top),
            "import_roots": roots,
            "lock": sandbox.lock,
        }
        with open(self._output, "ab") as output:
            self._process = subprocess.Popen(
                [interpreter.program, PROBE / "__main__.py", msgspec.json.encode(setup)],
                cwd=sandbox.root,
                env=_environment(sandbox, roots),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=output,
                start_new_session=True,
                pass_fds=[] if sandbox.lock is None else [sandbox.lock],
            )
        self.pid = self._process.pid

    def ask(self, order: dict[str, Any], on_wait: Callable[[], None] = lambda: None) -> dict[str, Any] | None:
        """None if the process has ended. `on_wait` is called now and then until it replies."""
        self.tell(order)
        return self.hear(on_wait)

    def tell(self, order: dict[str, Any]) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has ended, as `hear` will say
            self._process.stdin.write(msgspec.json.encode(order) + b"\n")
            self._process.stdin.flush()

    def hear(self, on_wait: Callable[[], None]) -> dict[str, Any] | None:
        replies = self._process.stdout
        assert replies
        while sys.platform != "win32" and not select.select([replies], [], [], POLL_SECONDS)[0]:
            on_wait()
        line = replies.readline()
        return msgspec.json.decode(line, type=dict[str, Any]) if line else None

    def run_itself(self, order: dict[str, Any], on_wait: Callable[[], None]) -> int:
        """The process follows the order with no fork, and ends. Returns its exit status."""
        self.tell(order)
        while True:
            try:
                return self._process.wait(POLL_SECONDS)
            except subprocess.TimeoutExpired:
                on_wait()

    def output(self) -> str:
        with open(self._output, "rb") as stream:
            stream.seek(max(0, self._output.stat().st_size - 4000))
            return stream.read().decode(errors="replace").strip()

    def stacks_of(self, pid: int) -> str:
        """Where each thread of a run is just now."""
        with suppress(OSError, AttributeError):
            os.truncate(self._stacks, 0)
            os.kill(pid, signal.SIGURG)
            time.sleep(POLL_SECONDS)
        return self._stacks.read_text(errors="replace")

    def drop_output(self) -> None:
        os.truncate(self._output, 0)

    def close(self) -> None:
        if self._process.returncode is None:
            kill(self.pid)
        with suppress(OSError), self._process:
            pass


def kill(leader: int) -> None:
    assert leader > 1, "0 and 1 would name our own group, and every process"
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def _environment(sandbox: Sandbox, roots: list[str]) -> dict[str, str]:
    environment = sandbox.environment()
    for name in ("PYTHONPYCACHEPREFIX", "PYTEST_CURRENT_TEST"):
        environment.pop(name, None)
    if "PYTEST_ADDOPTS" in environment:
        environment["PYTEST_ADDOPTS"] = sandbox.localised(environment["PYTEST_ADDOPTS"])
    if path := list(filter(None, [*roots, environment.get("PYTHONPATH")])):
        environment["PYTHONPATH"] = os.pathsep.join(path)
    # Every process must order its sets alike, and a pool of maths threads would rule out forking.
    return {"PYTHONHASHSEED": "1", "OPENBLAS_NUM_THREADS": "1", **environment}
