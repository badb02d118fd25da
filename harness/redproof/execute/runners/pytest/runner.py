"""Runs trials for one worker: in a fork of a checkpoint, or by the project's own command."""

import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from math import inf
from time import monotonic

from msgspec.structs import replace

from redproof.execute.confinement.effects import Effects, shared_among
from redproof.execute.plan import Rung
from redproof.execute.runners.command.launcher import Launcher, kill
from redproof.execute.runners.command.monitor import Monitor, Usual
from redproof.execute.runners.command.runner import run_command
from redproof.execute.runners.command.transcript import END, Transcript
from redproof.execute.runners.pytest.checkpoints import Checkpoint, Checkpoints
from redproof.execute.runners.pytest.impact import Impacts
from redproof.execute.runners.pytest.probe.messages import Advance, Brief, Declined, Execute, Exited
from redproof.execute.runners.pytest.routes import COLLECTED, FIRST_FIXTURES, Router
from redproof.execute.runners.pytest.survey import Survey
from redproof.execute.suite import Run, Trial

# A cold fork makes nearly everything anew, so its control stands for this long.
_FRESH_SECONDS = 5
_DECLINED = Run(declined=True, complete=False)


@dataclass
class Shortcuts:
    """What a survey makes possible."""

    survey: Survey
    impacts: Impacts
    router: Router
    brief: Brief


@dataclass
class Findings:
    """What all of a suite's runners know. It is filled in after the survey."""

    usual: Usual | None = None
    shortcuts: Shortcuts | None = None
    unusable: list[Advance | None] = field(default_factory=lambda: [] if hasattr(os, "fork") else [None])
    # Gives out the ids of pytest-xdist, if workers are to have them.
    next_worker_id: Callable[[], str] = str
    # A wait for the turn has spoilt a run, so runs now wait before they start.
    waits_first: bool = False


class PytestRunner:
    def __init__(self, launcher: Launcher, findings: Findings, on_idle: Callable[[], None]) -> None:
        self.launcher = launcher
        self._sandbox = launcher.sandbox
        self._findings = findings
        self._on_idle = on_idle
        self._passed_at: dict[Hashable, dict[str, float]] = {}
        self._checkpoints = Checkpoints(launcher, findings.unusable)

    def warm_up(self) -> None:
        self._checkpoints.reach([COLLECTED, FIRST_FIXTURES], None, None)

    def set_up_seconds(self, tests: tuple[str, ...]) -> float:
        if not (tests and (shortcuts := self._findings.shortcuts)):
            return 0.0
        self._take_worker_id()
        route = shortcuts.router.route(Trial(rung=Rung.WARM, tests=tests)) or []
        checkpoint = self._checkpoints.reach(route, shortcuts.brief, self._findings.usual)
        reached = checkpoint and checkpoint.order
        return shortcuts.router.seconds_of(route[route.index(reached) + 1 :]) if reached else 0.0

    def run(self, trial: Trial) -> Run:
        findings = self._findings
        self._take_worker_id()
        if self._has_just_passed(trial):
            return Run()
        run, effects = self._run(trial, with_turn=findings.waits_first or self._is_sure_to_share(trial))
        if trial.rung is Rung.COLD and not (effects and effects.shared):
            passed = (
                run.passed
                if trial.tests is None
                else run.passed[:1]
                if trial.tests[:1] == run.passed[:1]
                else ()
            )
            self._passed_at.setdefault(_setting_of(trial), {}).update(dict.fromkeys(passed, monotonic()))
        if effects and effects.of("waiting") and (run.red or run.hang):  # a test may have timed the wait
            run, effects = self._run(trial, with_turn=True)
            findings.waits_first = True
        if run.red or not run.complete:
            self._sandbox.require_room()
        if effects and (trial.edits or trial.asides) and effects.size:
            is_green = not (run.red or any(run.asides.values()))
            return replace(run, refused=self._sandbox.refusal(effects, is_green=is_green))
        return run

    def close(self) -> None:
        self._checkpoints.close()

    def _take_worker_id(self) -> None:
        if not self.launcher.worker_id and (worker_id := self._findings.next_worker_id()):
            self.close()
            self.launcher.worker_id = worker_id

    def _is_sure_to_share(self, trial: Trial) -> bool:
        if (
            not (survey := self._findings.shortcuts and self._findings.shortcuts.survey)
            or not survey.sharing >> 1
        ):
            return False
        return trial.tests is None or any(
            survey.sharing >> survey.places[test] + 1 & 1 for test in trial.tests
        )

    def _has_just_passed(self, trial: Trial) -> bool:
        """For a control in a cold fork: its one test has, be it under another mutant."""
        if trial.rung is not Rung.COLD or trial.edits or len(trial.until or ()) != 1:
            return False
        passed_at = self._passed_at.get(_setting_of(trial), {})
        return all(monotonic() - passed_at.get(test, -inf) < _FRESH_SECONDS for test in trial.until or ())

    def _run(self, trial: Trial, *, with_turn: bool) -> tuple[Run, Effects | None]:
        usual, shortcuts = self._findings.usual, self._findings.shortcuts
        if trial.rung is Rung.REFERENCE:
            outcome = run_command(self.launcher, trial, usual, with_turn=with_turn)
            return outcome.run, outcome.effects
        if not shortcuts or (route := shortcuts.router.route(trial)) is None:
            return _DECLINED, None
        checkpoint = self._checkpoints.reach(route, shortcuts.brief, usual)
        if not checkpoint or (trial.rung is Rung.WARM and not checkpoint.order):
            return _DECLINED, None
        return self._fork(checkpoint, trial, shortcuts, with_turn=with_turn)

    def _fork(
        self, checkpoint: Checkpoint, trial: Trial, shortcuts: Shortcuts, *, with_turn: bool
    ) -> tuple[Run, Effects]:
        sandbox = self._sandbox
        sandbox.restore(checkpoint.files)
        transcript = Transcript(self.launcher.events_file, shortcuts.survey.names)
        with sandbox.running(
            trial.edits, trusted=not (trial.edits or trial.asides), with_turn=with_turn
        ) as effects:
            monitor = Monitor(self.launcher, transcript, effects, self._findings.usual, self._on_idle)
            order = self._order(trial, shortcuts)
            reply = checkpoint.ask(order, lambda: kill(transcript.pid) if monitor.has_just_hung() else None)
        self.launcher.take_output()
        if isinstance(reply, Declined):
            self._checkpoints.discard(checkpoint if reply.is_spoilt else None)
            return _DECLINED, effects
        run = transcript.as_run(
            reply.status if isinstance(reply, Exited) else None, monitor.hang, sandbox.root
        )
        # What a checkpoint holds, such as a token, may have expired.
        if run.problem or (run.red and not trial.edits and trial.tests is None):
            self.close()
        return run, effects

    def _order(self, trial: Trial, shortcuts: Shortcuts) -> Execute:
        places, changes = shortcuts.survey.places, shortcuts.impacts.changes
        return Execute(
            changes=changes(trial.edits) if trial.rung is Rung.WARM else [],
            tests=None if trial.tests is None else [places[test] for test in trial.tests],
            last=_last_of(trial.until, places),
            patience=trial.patience,
            budget=trial.budget,
            disregarded=list(trial.disregarded),
            asides=[
                (places[each.test], each.label, changes(each.edits))
                for each in trial.asides
                if each.test in places
            ],
            tears_down=bool(
                shortcuts.survey.opaque or shared_among(self._sandbox.workspace.allowance.effects)
            ),
        )


def _setting_of(trial: Trial) -> Hashable:
    """Where its cold fork starts, and whether a test has its place in the whole suite."""
    return tuple(mutant.path for mutant in trial.mutants), trial.tests is None


def _last_of(tests: frozenset[str] | None, places: dict[str, int]) -> int | None:
    """The place of the last of these; -1 if they all belong to collection; None for the very end."""
    if not tests or any(test == END or ("::" in test and test not in places) for test in tests):
        return None
    return max(places.get(test, -1) for test in tests)
