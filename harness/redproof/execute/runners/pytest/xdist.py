"""Finds out whether a suite gives each worker of pytest-xdist its own ports, files and databases."""

import re
from collections.abc import Callable
from contextlib import closing

from redproof.execute.runners.command.launcher import Launcher
from redproof.execute.runners.command.monitor import Usual
from redproof.execute.runners.command.runner import Outcome, run_command
from redproof.execute.runners.pytest.survey import Survey
from redproof.execute.sandbox.sandbox import Sandbox
from redproof.execute.sandbox.workspace import Workspace
from redproof.execute.suite import Trial

_ASKS_FOR_ITS_ID = re.compile(rb"PYTEST_XDIST_WORKER|get_xdist_worker_id|\bworkerinput\b")


def has_resources_per_worker(
    workspace: Workspace, survey: Survey, usual: Usual, new_launcher: Callable[[Sandbox], Launcher]
) -> bool:
    """It must ask for the worker's id, and then pass in two workers at once, on other files and ports."""
    has_fixture = any(step.name.startswith("worker_id ") for step in survey.steps)
    texts = (
        (workspace.pristine / path).read_bytes()
        for path in survey.files_run
        if (workspace.pristine / path).is_file()
    )
    if not (has_fixture or any(map(_ASKS_FOR_ITS_ID.search, texts))):
        return False
    tests = tuple(survey.names[each] for each in survey.tests_in(survey.sharing)) or tuple(survey.names[:1])

    def run_as(worker_id: str) -> Outcome:
        with closing(Sandbox(workspace)) as sandbox:
            launcher = new_launcher(sandbox)
            launcher.worker_id = worker_id
            return run_command(launcher, Trial(tests=tests), usual)

    workspace.allowance.takes_turns = False
    one, other = [
        each.result() for each in [workspace.in_background(run_as, name) for name in ("gw0", "gw1")]
    ]
    is_green = all(each.run.complete and set(each.run.passed) == set(tests) for each in (one, other))
    workspace.allowance.takes_turns = not (is_green and _exclusive(one).isdisjoint(_exclusive(other)))
    return not workspace.allowance.takes_turns


def _exclusive(outcome: Outcome) -> set[str]:
    """A server can keep workers apart by itself. A port or a file cannot."""
    return set(outcome.effects.of("listen", "write", "made"))
