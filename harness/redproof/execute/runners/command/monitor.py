"""Looks at a pytest run now and then, to see whether it has hung."""

from collections.abc import Callable, Mapping

from redproof.execute.confinement.effects import Effects
from redproof.execute.runners.command.launcher import Launcher
from redproof.execute.runners.command.loops import may_be_endless
from redproof.execute.runners.command.transcript import Transcript
from redproof.execute.watchdog import Watchdog
from redproof.model import Record


class Usual(Record, frozen=True):
    """What the unchanged suite takes."""

    # By test, with the wide fixtures that it may have to set up.
    seconds: Mapping[str, float]
    # For anything else: start-up, the end, and a test of another name.
    longest: float
    memory: int = 0


class Monitor:
    def __init__(
        self,
        launcher: Launcher,
        transcript: Transcript,
        effects: Effects,
        usual: Usual | None,
        on_idle: Callable[[], None] = lambda: None,
    ) -> None:
        """With no `usual` there is no time limit, as nothing is known yet of the suite."""
        self._transcript = transcript
        self._effects = effects
        self._usual = usual
        self._on_idle = on_idle
        self._watchdog = Watchdog(
            launcher.sandbox.project.settings.timeout,
            usual.memory if usual else 0,
            lambda pid: may_be_endless(launcher.stacks_of(pid), launcher.sandbox.root),
        )
        self.hang = ""

    def has_just_hung(self) -> bool:
        transcript, effects = self._transcript, self._effects
        transcript.catch_up()
        if self.hang or effects.is_waiting or not transcript.pid or not self._usual:
            return False
        usual = self._usual.seconds.get(transcript.current, self._usual.longest)
        step = len(transcript.started), len(transcript.retried), transcript.is_finished, effects.of("resumed")
        is_alone = not effects.of("spawn", "connect", "database")
        self.hang = self._watchdog.complaint(transcript.pid, step, usual, alone=is_alone)
        if self._watchdog.is_idle and is_alone and not effects.shared:
            self._on_idle()
        return bool(self.hang)
