"""Runs trials for one worker: in forks of its trunk where it can, else in a fresh pytest."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from redproof.execute.runners.pytest.interpreter import Interpreter
from redproof.execute.runners.pytest.journal import Journal
from redproof.execute.runners.pytest.knowledge import Knowledge
from redproof.execute.runners.pytest.loops import may_be_endless
from redproof.execute.runners.pytest.orders import briefing, order_for
from redproof.execute.runners.pytest.outcomes import Ending
from redproof.execute.runners.pytest.routes import START, Point, Route
from redproof.execute.runners.pytest.session import Session, kill
from redproof.execute.runners.pytest.trunk import Trunk, Watch
from redproof.execute.sandbox.sandbox import Sandbox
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
        self._trunk = Trunk(sandbox, partial(Session, sandbox, interpreter, args))
        self._knowledge = knowledge
        self._on_idle = on_idle
        self.output = ""

    def ask(self, order: dict[str, Any]) -> dict[str, Any]:
        """A question that the trunk can answer wherever it is."""
        return self._trunk.session.ask(order) or {}

    def get_ready(self) -> None:
        if hasattr(os, "fork"):
            self._trunk.start_collecting()

    def wait_until_ready(self) -> None:
        self._trunk.finish_collecting(self._knowledge().survey.names, self._watch())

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
        if trial.mutant and trial.edits and known.planner.needs_comparing(trial.mutant, route):
            reply = self.ask({"compare": known.planner.changes(trial.edits, with_old=True)})
            if not reply.get("alike"):
                return self._postpone(trial)
        if route.idle:
            return Run()
        self._trunk.renew_if_old()
        if route.point is not None and not self._go_to(route.point):
            return self.run(trial)
        ending = self._attempt(trial, route)
        # A test may skip itself for want of one that was left out, as with pytest-dependency.
        if route.all_from and not ending.journal.skipped <= known.survey.skipped:
            route = Route(point=route.point if route.point is None or self._go_to(route.point) else None)
            ending = self._attempt(trial, route)
        if ending.unswappable:
            return self._postpone(trial)
        for mutant in (trial.members or filter(None, [trial.mutant])) if known.trails.is_on else ():
            shifted = set() if isinstance(route.point, int) else known.planner.shifted(trial.edits)
            known.trails.of(mutant).add(ending.journal, shifted)
        run = known.outcomes.run(ending, route.point, self.sandbox.root)
        run = replace(run, vouched=run.vouched and not self._trunk.is_old)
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
        self._trunk.close()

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

    def _go_to(self, point: Point) -> bool:
        planner, trunk = self._knowledge().planner, self._trunk
        while planner.place(point) < planner.place(trunk.point):
            trunk.retreat()
        for stop in planner.stops(trunk.point, point):
            if not trunk.advance(stop, self._briefing(), self._watch()):
                planner.distrust(stop, trunk.last_good)
                return False
        return True

    def _briefing(self) -> dict[str, Any]:
        was_briefed, self._trunk.is_briefed = self._trunk.is_briefed, True
        return {} if was_briefed else briefing(self._knowledge())

    def _follow(self, order: dict[str, Any], edits: Sequence[Edit], watch: Watch) -> Ending:
        is_plain = order["plain"] or not hasattr(os, "fork")
        # Even pytest's own imports may be of edited files.
        if is_plain and (self._trunk.point != START or edits):
            self.close()
        if "changes" in order:
            order |= self._briefing()
        hang, reply = "", None

        def on_wait() -> None:
            nonlocal hang
            if not hang and (hang := watch(journal)):
                kill(journal.pid)

        with self._trunk.seeing(edits) as session:
            journal = Journal(session.journal_file)
            if is_plain:
                reply = {"status": session.run_itself(order | {"plain": True}, on_wait)}
            else:
                reply = session.ask(order, on_wait)
        journal.catch_up()
        self.output = session.output() if not journal.complete or "survey" in order else ""
        session.drop_output()
        self._clear_up(journal, keep_trunk=bool(reply) and not is_plain)
        status = reply.get("status", 0) if reply else None
        return Ending(journal, status, hang, unswappable=bool(reply and reply.get("unswappable")))

    def _clear_up(self, journal: Journal, *, keep_trunk: bool) -> None:
        if journal.spawned or not keep_trunk:
            self.sandbox.end_processes(spared=self._trunk.pids if keep_trunk else set())
        if journal.shared or journal.queued:
            self.sandbox.end_turn()
        may_have_written = journal.wrote or journal.spawned or not journal.complete
        if not keep_trunk or (may_have_written and not self.sandbox.tidy()):
            self.close()

    def _is_looping(self, pid: int) -> bool:
        return may_be_endless(self._trunk.session.stacks_of(pid), self.sandbox.root)

    def _watch(self, *, is_short: bool = False) -> Watch:
        survey = self._knowledge().survey
        timeout = self.sandbox.project.settings.timeout * (_SHORT_RUN_PATIENCE if is_short else 1)
        watchdog = Watchdog(timeout, survey.memory, self._is_looping)

        def complaint(journal: Journal) -> str:
            journal.catch_up()
            if journal.queued or not journal.pid:
                return ""
            current = journal.started[-1] if journal.started else None
            if isinstance(current, int) and not journal.complete:
                usual = survey.steps[current + 1].seconds
            else:
                usual = _START_UP_SECONDS + survey.longest_seconds
            said = watchdog.complaint(journal.pid, journal.size, usual, alone=not journal.shared)
            if watchdog.is_idle and not journal.shared:
                self._on_idle()
            return said

        return complaint


def _is_unbroken(started: list[int | str], route: Route) -> bool:
    return isinstance(route.point, int) and started == list(range(route.point, route.point + len(started)))
