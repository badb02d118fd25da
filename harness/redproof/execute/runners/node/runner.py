"""Runs trials for one worker: in a framework that stays where that is safe, else by the whole script."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from redproof.execute.confinement.effects import Effects
from redproof.execute.plan import Rung
from redproof.execute.runners.node.journal import Journal
from redproof.execute.runners.node.modules import link_modules
from redproof.execute.runners.node.outcomes import (
    Lineups,
    as_surveyed,
    file_of,
    joined,
    lineups,
    relative,
    run_of,
)
from redproof.execute.runners.node.reach import Reach
from redproof.execute.runners.node.script import Script
from redproof.execute.runners.node.session import Ending, Order, Session
from redproof.execute.runners.node.stores import Stores
from redproof.execute.sandbox.sandbox import Sandbox
from redproof.execute.suite import Run, Trial
from redproof.execute.watchdog import Watchdog
from redproof.model import Edit


@dataclass
class Knowledge:
    """What all of a suite's runners know. It starts out as careful as can be."""

    files: set[str] = field(default_factory=set)
    lineups: Lineups = field(default_factory=dict)
    # Test files that use a port, a service or a file that all workers have in common. "" stands for any.
    shared: set[str] = field(default_factory=lambda: {""})
    # Without it, every mutant gets every test file.
    reach: Reach | None = None
    warm: bool = False
    # The longest that the unchanged suite went without news. None while there is no time limit.
    usual_seconds: float | None = None

    def shares(self, files: set[str] | None) -> bool:
        return bool(self.shared if files is None else self.shared & {*files, ""})


class NodeRunner:
    def __init__(
        self, sandbox: Sandbox, script: Script, stores: Stores, args: Sequence[str], known: Knowledge
    ) -> None:
        self.sandbox = sandbox
        self._args = [sandbox.localised(arg) for arg in args]
        self._known = known
        self._desk = sandbox.folder / "desk"
        (self._desk / "cache").mkdir(parents=True)
        self._session = Session(sandbox, script, self._desk)
        self._last_edited: set[str] = set()
        link_modules(sandbox, stores, self._desk)
        sandbox.note_writes()
        sandbox.rewrite({}, "packages")
        sandbox.residents = self._session.pids

    def warm_up(self) -> None:
        pass

    def set_up_seconds(self, tests: tuple[str, ...]) -> float:
        return 0.0

    def run(self, trial: Trial) -> Run:
        if trial.rung is Rung.REFERENCE:
            return replace(self._run(trial.edits, None, warm=False), isolated=False)
        files, known = self._files(trial), self._known
        if files is None:
            return self._run(trial.edits, None, warm=known.warm)
        # Files that need no turn are run apart, so that other workers do not wait for them.
        groups = [files - known.shared, files & known.shared] if known.warm else [files]
        return joined([self._run(trial.edits, group, warm=known.warm) for group in groups if group])

    def follow(
        self, edits: Sequence[Edit], files: set[str] | None, *, warm: bool, watch_reads: bool = False
    ) -> Ending:
        if not warm or not self._session.is_open:
            self.close()
        self.sandbox.restore(self.sandbox.fresh)
        root, edited = self.sandbox.root, {edit.path for edit in edits}
        order = Order(
            sandbox=str(self.sandbox.folder),
            args=self._args,
            files=None if files is None else [str(root / file) for file in sorted(files)],
            changed=[str(root / path) for path in edited | self._last_edited if self._session.is_open],
            warm=warm,
            watch_reads=watch_reads,
        )
        self._last_edited = edited
        # The turn is taken before the run starts, since a wait inside a test would use up its time limit.
        with self.sandbox.running(
            edits, trusted=watch_reads or not edits, with_turn=self._known.shares(files)
        ) as effects:
            ending = self._session.follow(order, self._watch(effects))
            if ending.status is not None or ending.hang or ending.journal.of("spawned"):
                self.close()
        self._effects = effects
        return ending

    def sharing(self, journal: Journal) -> set[str]:
        return {relative(event.file, self.sandbox.root) for event in journal.of("shared", "spawned")}

    def close(self) -> None:
        self._session.close()

    def _run(self, edits: Sequence[Edit], files: set[str] | None, *, warm: bool) -> Run:
        shares, was_open = self._known.shares(files), warm and self._session.is_open
        ending = self.follow(edits, files, warm=warm)
        journal, root = ending.journal, self.sandbox.root
        run = as_surveyed(run_of(ending, root), lineups(journal, root), self._known.lineups)
        if edits and (refused := self.sandbox.refusal(self._effects, is_green=not run.red)):
            return replace(run, refused=refused)
        if not shares and (sharing := self.sharing(journal)):
            self._known.shared |= {"", *sharing} if files and sharing.isdisjoint(files) else sharing
            # It ran out of turn. A red will be repeated anyway.
            return run if run.red else self._run(edits, files, warm=warm)
        if run.problem:
            self.close()  # a compiler may remember the broken file
            return self._run(edits, files, warm=warm) if was_open else run
        # The script's own workers may outlive a crash.
        if (warm or files is not None) and not journal.complete and not run.hang:
            return self._run(edits, None, warm=False)
        is_apart = not shares and all(done.clean_slate for done in journal.of("done"))
        is_timely = run.complete and not any("timed out" in failure.message for failure in run.red)
        return replace(run, isolated=is_apart and is_timely)

    def _files(self, trial: Trial) -> set[str] | None:
        known = self._known
        if not known.reach:
            return None
        awaited = {file_of(test) for test in trial.until or ()}
        if awaited and awaited <= known.files:
            return awaited
        return known.reach.files(trial.mutants[0]) if trial.mutants else None

    def _watch(self, effects: Effects) -> Callable[[int, Journal], str]:
        usual, watchdog = self._known.usual_seconds, Watchdog(self.sandbox.project.settings.timeout)
        if usual is None:
            return lambda pid, journal: ""
        return lambda pid, journal: (
            ""
            if effects.is_waiting
            else watchdog.complaint(pid, (journal.size, effects.of("resumed")), usual, alone=False)
        )
