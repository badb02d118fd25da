"""Makes a survey: the project's own command, with the tracing plugin added."""

import json
from collections.abc import Iterable
from pathlib import Path

import msgspec

from redproof.execute.confinement.effects import Effects
from redproof.execute.runners.command.launcher import Launcher
from redproof.execute.runners.command.runner import Outcome, run_command
from redproof.execute.runners.pytest.survey import Trace, joined
from redproof.execute.runners.pytest.tracing import messages
from redproof.execute.runners.pytest.tracing.messages import Order, Step, Summary
from redproof.execute.sandbox.sandbox import Sandbox
from redproof.execute.sandbox.site import PACKAGE
from redproof.execute.suite import Trial


def traced_run(
    launcher: Launcher, tests: tuple[str, ...] | None = None, *, with_turn: bool = True
) -> tuple[Outcome, Trace | None]:
    """There is no trace unless every test was collected and run. There is no time limit."""
    sandbox = launcher.sandbox
    folder = sandbox.folder / "survey"
    folder.mkdir(exist_ok=True)
    for name in (messages.STEPS, messages.SUMMARY, messages.CHILD_LINES):
        (folder / name).write_bytes(b"")
    (folder / messages.SOURCES).write_text(json.dumps(sandbox.project.sources))

    def require_own_files(effects: Effects) -> None:
        sandbox.workspace.template.require_no_write_through_a_link(effects.of("refused"))

    outcome = run_command(
        launcher,
        Trial(tests=tests),
        None,
        with_turn=with_turn,
        plugins=[f"{PACKAGE}.runners.pytest.tracing.entry"],
        variables={
            messages.ORDER_VARIABLE: json.dumps(Order(str(sandbox.root), str(folder), str(sandbox.log_file)))
        },
        on_poll=require_own_files,
    )
    require_own_files(outcome.effects)
    if not (
        outcome.transcript.is_finished and outcome.run.complete and (folder / messages.SUMMARY).stat().st_size
    ):
        return outcome, None
    summary = Summary(*json.loads((folder / messages.SUMMARY).read_bytes()))
    pieces = (
        msgspec.convert(json.loads(line), Step)
        for line in (folder / messages.STEPS).read_bytes().splitlines()
    )
    inside = f"{sandbox.root}/"
    return outcome, Trace(
        steps=joined(pieces),
        preloaded=summary.preloaded,
        opened=summary.opened,
        read=[path.removeprefix(inside) for path in summary.read if path.startswith(inside)],
        modules=_originals(sandbox, (path for path in summary.loaded if not path.startswith(inside))),
        read_elsewhere=_originals(sandbox, summary.read),
        variables_read=summary.variables_read,
        memory=summary.memory,
        effects=list(outcome.effects.seen),
    )


def _originals(sandbox: Sandbox, paths: Iterable[str]) -> list[str]:
    """The sandbox also mirrors the project's neighbours, and keeps its links."""
    mirror, passing = f"{sandbox.top}/", (f"{sandbox.workspace.folder}/", "/proc/", "/sys/", "/dev/")
    own = {str(sandbox.project.root / path) for path in sandbox.project.files}
    originals = []
    for path in paths:
        if not path.startswith(mirror):
            originals += [] if path.startswith(passing) else [path]
        elif (original := str(Path(sandbox.project.top, path.removeprefix(mirror)))) not in own:
            originals.append(original)
    return originals
