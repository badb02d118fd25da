"""One run of the test script, whose framework may stay to take further orders."""

import os
import signal
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import psutil

from redproof.execute.runners.node.journal import Journal
from redproof.execute.runners.node.script import Script
from redproof.execute.sandbox.sandbox import Sandbox
from redproof.execute.watchdog import POLL_SECONDS

_GLANCES_PER_POLL = 10
_OUTPUT_LIMIT = 2**24
_OUTPUT_SHOWN = 3000
# Task runners must not answer from their caches, and package managers must not install.
_QUIET_TOOLS = {
    "TURBO_FORCE": "true",
    "NX_SKIP_NX_CACHE": "true",
    "NX_DAEMON": "false",
    "npm_config_update_notifier": "false",
    "npm_config_verify_deps_before_run": "false",
    "pnpm_config_verify_deps_before_run": "false",
}


class Order(msgspec.Struct, kw_only=True):
    sandbox: str
    args: list[str]
    # The test files to run; None for those that the script chooses.
    files: list[str] | None
    # Files that differ from the last order's.
    changed: list[str]
    warm: bool
    watch_reads: bool


class Ending(NamedTuple):
    journal: Journal
    # None while the process stays.
    status: int | None
    hang: str
    output: str


class Session:
    def __init__(self, sandbox: Sandbox, script: Script, desk: Path) -> None:
        self._sandbox = sandbox
        self._script = script
        self._desk = desk
        self._output = desk / "output"
        self._process: subprocess.Popen[bytes] | None = None
        self._bell = -1

    @property
    def is_open(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def pids(self) -> set[int]:
        """The framework that stays, with its workers."""
        with suppress(psutil.Error):
            if self._process:
                return {
                    self._process.pid,
                    *(each.pid for each in psutil.Process(self._process.pid).children(recursive=True)),
                }
        return set()

    def follow(self, order: Order, complaint: Callable[[int, Journal], str]) -> Ending:
        """The run is ended as soon as `complaint`, given the process and its journal, has one."""
        journal = Journal(self._desk / "journal")
        self._output.write_bytes(b"")
        (self._desk / "order").write_bytes(msgspec.json.encode(order))
        if self._process:
            os.write(self._bell, b"!")
        process = self._process = self._process or self._start()
        hang = ""
        while not hang and not self._ends_soon(process, journal):
            hang = complaint(process.pid, journal)
            if self._output.stat().st_size > _OUTPUT_LIMIT:
                os.truncate(self._output, 0)
        (self._desk / "order").unlink()
        output = self._output.read_bytes()[-_OUTPUT_SHOWN:].decode(errors="replace").strip()
        return Ending(journal, process.returncode, hang, output)

    def close(self) -> None:
        if not self._process:
            return
        if self._process.poll() is None:
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._process = None
        os.close(self._bell)
        self._sandbox.end_processes()

    def _ends_soon(self, process: subprocess.Popen[bytes], journal: Journal) -> bool:
        for _ in range(_GLANCES_PER_POLL):
            with suppress(subprocess.TimeoutExpired):
                process.wait(POLL_SECONDS / _GLANCES_PER_POLL)
            journal.catch_up()
            if process.returncode is not None or any(done.reusable for done in journal.of("done")):
                return True
        return False

    def _start(self) -> subprocess.Popen[bytes]:
        environment = self._environment()
        bell = self._desk / "bell"
        bell.unlink(missing_ok=True)
        os.mkfifo(bell)
        self._bell = os.open(bell, os.O_RDWR)
        with open(self._output, "ab") as output:
            return self._sandbox.start(
                ["sh", "-c", self._sandbox.localised(self._script.command)], environment, output
            )

    def _environment(self) -> dict[str, str]:
        """What `npm test` would give the script."""
        root, manifest = self._sandbox.root, self._script.manifest
        inherited = self._sandbox.environment()
        return {
            **inherited,
            **_QUIET_TOOLS,
            "PATH": os.pathsep.join([str(root / "node_modules" / ".bin"), inherited.get("PATH", "")]),
            "npm_config_logs_dir": str(self._desk / "logs"),  # npm prunes old logs, which a mutant may not
            "INIT_CWD": str(root),
            "npm_lifecycle_event": "test",
            "npm_package_json": str(root / "package.json"),
            "npm_package_name": manifest.name,
            "npm_package_version": manifest.version,
        }
