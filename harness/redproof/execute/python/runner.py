"""Runs trials for one worker: in forks of its trunk where it can, else in a fresh pytest."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from redproof.execute.python.interpreter import Interpreter
from redproof.execute.python.journal import Journal
from redproof.execute.python.knowledge import Knowledge
from redproof.execute.python.loops import may_be_endless
from redproof.execute.python.orders import briefing, order_for
from redproof.execute.python.outcomes import Ending
from redproof.execute.python.routes import START, Point, Route
from redproof.execute.python.session import Session, kill
from redproof.execute.sandbox import Sandbox
from redproof.execute.trials import PostponedError, Run, Trial
from redproof.execute.watchdog import Watchdog, time_limit
from redproof.model import Edit

_START_UP_SECONDS = 0.5
# After this many runs have had to be made again with real sleeps, the suite is taken to need them.
_MOST_SPOILT_SKIPS = 20
# A hang in a short run or a batch decides nothing: the mutant then gets a whole run, with the whole limit.
_SHORT_RUN_PATIENCE = 0.1


class PytestRunner:
    def __init__(
        self,
        sandbox: Sandbox,
        interpreter: Interpreter,
        args: Sequence[str],
        knowledge: Callable[[], Knowledge],
        on_idle: Callable[[], None],
    ) -> None:
        self.sandbox = sandbox
        self._start = partial(Session, sandbox, interpreter, args)
        self._knowledge = knowledge
        self._on_idle = on_idle
        self._trunk: Session | None = self._start()
        self._point: Point = START
        self.output = ""

    def ask(self, order: dict[str, Any]) -> dict[str, Any]:
        """A question that the trunk can answer wherever it is."""
        return self._any_trunk().ask(order) or {}

    def survey(self) -> tuple[Journal, int | None]:
        """There is no time limit, as nothing is known yet of how long the suite takes."""
        order = {"survey": self.sandbox.project.sources, "plain": False}
        return self._follow(order, (), lambda journal: "")[:2]

    def run_plainly(self) -> tuple[Journal, int | None]:
        return self._follow({"unchanged": True, "plain": True}, (), lambda journal: "")[:2]

    def run(self, trial: Trial) -> Run:
        known = self._knowledge()
        route = (
            Route(point=None)
            if trial.plain
            else known.planner.route(trial.mutant, may_be_short=trial.may_be_short)
        )
        if trial.may_be_short and trial.until and not trial.mutant:
            route = known.planner.shortened(route, known.outcomes.steps_of(trial.until))
        if route.idle:
            reply = self.ask({"compare": known.planner.changes(trial.edits, with_old=True)})
            return Run() if reply.get("alike") else self._postpone(trial)
        if route.point is not None and not self._go_to(route.point):
            return self.run(trial)
        ending = self._attempt(trial, route)
        if ending.unswappable:
            return self._postpone(trial)
        for mutant in (trial.members or filter(None, [trial.mutant])) if known.trails.is_on else ():
            shifted = set() if isinstance(route.point, int) else known.planner.shifted(trial.edits)
            known.trails.of(mutant).add(ending.journal, shifted)
        run = known.outcomes.run(ending, route.point, self.sandbox.root)
        if not route.short:
            return run
        if trial.stop_at_red and run.red and not trial.until:
            if _is_unbroken(ending.journal.started, route):
                return run
            later = range(known.outcomes.last_of(frozenset([run.red[-1].test])) or 0, len(known.survey.names))
            if not known.planner.is_slow(known.planner.route(trial.mutant), but=later):
                return self.run(replace(trial, may_be_short=False))
        return replace(
            run, unconfirmed=(*route.short, *(known.survey.names[each] for each in route.reaching))
        )

    def close(self) -> None:
        if self._trunk:
            self._trunk.close()
        self._trunk, self._point = None, START

    def _attempt(self, trial: Trial, route: Route) -> Ending:
        known, is_short = self._knowledge(), bool(route.short or trial.members)
        order = order_for(trial, route, known)
        if known.spoilt_skips < _MOST_SPOILT_SKIPS:
            limit = time_limit(self.sandbox.project.settings.timeout, known.survey.longest_seconds)
            ending = self._follow(order | {"sleep_limit": limit}, trial.edits, self._watch(is_short=is_short))
            if not ending.journal.needs_real_sleeps:
                return ending
            known.spoilt_skips += 1
            if route.point is not None and not self._go_to(route.point):
                return self._attempt(trial, Route(point=None))
        return self._follow(order, trial.edits, self._watch(is_short=is_short))

    def _postpone(self, trial: Trial) -> Run:
        assert trial.mutant
        self._knowledge().planner.needs_import(trial.mutant)
        raise PostponedError

    def _any_trunk(self) -> Session:
        if not self._trunk:
            self.sandbox.reset()
            self._trunk = self._start()
        return self._trunk

    def _go_to(self, point: Point) -> bool:
        known = self._knowledge()
        if known.planner.place(point) < known.planner.place(self._point):
            self.close()
        trunk = self._any_trunk()
        if point == self._point:
            return True
        journal, watch = Journal(trunk.journal_file), self._watch(trunk.pid)

        def on_wait() -> None:
            if watch(journal):
                kill(trunk.pid)

        reply = trunk.ask({"advance": point} | (briefing(known) if self._point == START else {}), on_wait)
        if not reply or not reply["paused"]:
            journal.catch_up()
            passed = [event.forkable_before for event in journal.events if event.forkable_before is not None]
            known.planner.distrust(point, last_good=passed[-1] if passed else self._point)
            self.close()
            self.sandbox.end_processes()
            self.sandbox.end_turn()
            return False
        if reply["wrote"]:
            self.sandbox.checkpoint()
        self._point = point
        return True

    def _follow(
        self, order: dict[str, Any], edits: Sequence[Edit], watch: Callable[[Journal], str]
    ) -> Ending:
        is_plain = order["plain"] or not hasattr(os, "fork")
        if is_plain and (self._point != START or edits):  # even pytest's own imports may be of edited files
            self.close()
            self.sandbox.reset()
        hang, reply = "", None

        def on_wait() -> None:
            nonlocal hang
            if not hang and (hang := watch(journal)):
                kill(journal.pid)

        if not is_plain:
            self._any_trunk()
        with self.sandbox.mutated(edits):
            session = self._trunk = self._trunk or self._start()
            journal = Journal(session.journal_file)
            if is_plain:
                reply = {"status": session.run_itself(order | {"plain": True}, on_wait)}
            else:
                reply = session.ask(order, on_wait)
        journal.catch_up()
        self.output = session.output() if not journal.complete or "survey" in order else ""
        self._clear_up(
            session, journal, keep_trunk=bool(reply) and not is_plain, thorough=not journal.complete
        )
        status = reply.get("status", 0) if reply else None
        return Ending(journal, status, hang, unswappable=bool(reply and reply.get("unswappable")))

    def _clear_up(self, session: Session, journal: Journal, *, keep_trunk: bool, thorough: bool) -> None:
        if journal.spawned or not keep_trunk:
            self.sandbox.end_processes(spared=session.pid if keep_trunk else None)
        if journal.shared or journal.queued:
            self.sandbox.end_turn()
        session.drop_output()
        may_have_written = journal.wrote or journal.spawned or thorough
        if not keep_trunk or (may_have_written and not self.sandbox.tidy()):
            self.close()

    def _is_looping(self, pid: int) -> bool:
        return bool(self._trunk and may_be_endless(self._trunk.stacks_of(pid), self.sandbox.root))

    def _watch(self, pid: int = 0, *, is_short: bool = False) -> Callable[[Journal], str]:
        survey = self._knowledge().survey
        timeout = self.sandbox.project.settings.timeout * (_SHORT_RUN_PATIENCE if is_short else 1)
        watchdog = Watchdog(timeout, survey.memory, self._is_looping)

        def complaint(journal: Journal) -> str:
            journal.catch_up()
            if journal.queued or not (pid or journal.pid):
                return ""
            current = journal.started[-1] if journal.started else None
            if isinstance(current, int) and not journal.complete:
                usual = survey.steps[current + 1].seconds
            else:
                usual = _START_UP_SECONDS + survey.longest_seconds
            said = watchdog.complaint(pid or journal.pid, journal.size, usual, alone=not journal.shared)
            if watchdog.is_idle and not journal.shared:
                self._on_idle()
            return said

        return complaint


def _is_unbroken(started: list[int | str], route: Route) -> bool:
    return isinstance(route.point, int) and started == list(range(route.point, route.point + len(started)))
