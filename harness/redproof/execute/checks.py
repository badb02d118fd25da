"""Commands from the settings, such as a linter, run as guards."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from redproof.execute.sandbox.sandbox import Sandbox
from redproof.execute.scrub import scrubbed
from redproof.model import CHECK_PREFIX, Edit, Failure, Mutant
from redproof.model.errors import RedSuiteError, UsageError
from redproof.model.evidence import Evidence
from redproof.project.settings import Check

_TIME_LIMIT = 600


class UnfinishedError(Exception):
    """A check hung or was killed, which says nothing about the code."""


class Checks:
    def __init__(self, checks: Sequence[Check], programs: Path | None) -> None:
        """`programs` is the folder of the project's own tools."""
        self._checks = checks
        self._programs = [str(folder) for folder in (programs, Path(sys.executable).parent) if folder]
        self.names = tuple(CHECK_PREFIX + check.name for check in checks)

    def claiming(self, mutant: Mutant) -> list[Check]:
        return [check for check in self._checks if mutant.defect in check.classes]

    def require_green(self, sandbox: Sandbox, check: Check) -> None:
        try:
            failure = self._run(sandbox, check, ())
        except UnfinishedError as error:
            raise RedSuiteError(str(error)) from None
        if failure:
            raise RedSuiteError(f"{failure.test} is red on the unchanged code:\n{failure.message}")

    def added_to(self, evidence: Evidence, sandbox: Sandbox, mutant: Mutant) -> Evidence:
        for check in self.claiming(mutant):
            try:
                evidence = self._with_check(evidence, sandbox, mutant, check)
            except UnfinishedError as error:
                evidence = replace(evidence, problem=str(error))
        return evidence

    def _with_check(self, evidence: Evidence, sandbox: Sandbox, mutant: Mutant, check: Check) -> Evidence:
        failure = self._run(sandbox, check, mutant.edits)
        if not failure:
            return replace(evidence, green=(*evidence.green, CHECK_PREFIX + check.name))
        # A green twin shows that the check can still pass. Without a twin, the unchanged code must.
        harmless = self._run(sandbox, check, mutant.twin)
        if (harmless and not mutant.twin) or (not harmless and not self._run(sandbox, check, mutant.edits)):
            return replace(evidence, doubtful=(*evidence.doubtful, failure))
        twin_red = (*evidence.twin_red, harmless) if harmless else evidence.twin_red
        return replace(evidence, red=(*evidence.red, failure), twin_red=twin_red)

    def _run(self, sandbox: Sandbox, check: Check, edits: Sequence[Edit]) -> Failure | None:
        name = CHECK_PREFIX + check.name
        environment = sandbox.environment()
        local = str(sandbox.root / "node_modules" / ".bin")
        environment["PATH"] = os.pathsep.join([local, *self._programs, environment.get("PATH", "")])
        sandbox.restore(sandbox.fresh)  # a tool's cache may not tell one mutant from the next
        with tempfile.TemporaryFile(dir=sandbox.folder) as output:
            with sandbox.running(edits) as effects:
                status = _status_of(check, sandbox, environment, output)
            output.seek(0)
            message = scrubbed(output.read().decode(errors="replace"), sandbox.root)
        if status is None:
            raise UnfinishedError(f"{name} did not finish in {_TIME_LIMIT} s")
        if status < 0:
            raise UnfinishedError(f"{name} was killed by signal {-status}")
        if edits and (refused := sandbox.refusal(effects, is_green=not status)):
            raise UnfinishedError(f"{name} was kept from using {refused}")
        return Failure(test=name, exception="failed", message=message) if status else None


def _status_of(check: Check, sandbox: Sandbox, environment: dict[str, str], output: IO[bytes]) -> int | None:
    """None if it did not finish."""
    try:
        command = shlex.split(check.command) if isinstance(check.command, str) else list(check.command)
        process = sandbox.start([sandbox.localised(word) for word in command], environment, output)
    except (FileNotFoundError, ValueError, IndexError) as error:
        raise UsageError(f"cannot run {CHECK_PREFIX}{check.name}, `{check.command}`: {error}") from None
    try:
        return process.wait(_TIME_LIMIT)
    except subprocess.TimeoutExpired:
        sandbox.end_processes()
        process.wait()
        return None
