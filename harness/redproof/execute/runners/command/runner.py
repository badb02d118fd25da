"""Runs the project's pytest command from start to end, with no shortcut."""

import subprocess
from collections.abc import Callable, Sequence
from typing import NamedTuple

from redproof.execute.confinement.effects import Effects
from redproof.execute.runners.command.launcher import Launcher, kill
from redproof.execute.runners.command.monitor import Monitor, Usual
from redproof.execute.runners.command.transcript import Transcript
from redproof.execute.sandbox.site import PACKAGE
from redproof.execute.suite import Run, Trial
from redproof.execute.watchdog import POLL_SECONDS

_PLUGIN = f"{PACKAGE}.runners.command.plugin.entry"


class Outcome(NamedTuple):
    run: Run
    transcript: Transcript
    effects: Effects
    status: int | None
    output: str


def run_command(
    launcher: Launcher,
    trial: Trial,
    usual: Usual | None,
    *,
    with_turn: bool = False,
    plugins: Sequence[str] = (),
    variables: dict[str, str] | None = None,
    on_poll: Callable[[Effects], None] = lambda effects: None,
) -> Outcome:
    sandbox = launcher.sandbox
    sandbox.restore(sandbox.fresh)
    transcript = Transcript(launcher.events_file)
    options = [word for plugin in (*plugins, _PLUGIN) for word in ("-p", plugin)]
    with sandbox.running(trial.edits, with_turn=with_turn) as effects:
        process = launcher.start(
            ["-m", "pytest", *options, *launcher.args],
            only=trial.tests,
            stop_at_red=trial.patience == 0 and not trial.disregarded,
            variables=variables,
        )
        monitor = Monitor(launcher, transcript, effects, usual)
        try:
            while not _ends_soon(process):
                if monitor.has_just_hung():
                    kill(process.pid)
                on_poll(effects)
        finally:
            kill(process.pid)
            process.wait()
    run = transcript.as_run(process.returncode, monitor.hang, sandbox.root)
    return Outcome(run, transcript, effects, process.returncode, launcher.take_output())


def _ends_soon(process: subprocess.Popen[bytes]) -> bool:
    try:
        process.wait(POLL_SECONDS)
    except subprocess.TimeoutExpired:
        return False
    return True
