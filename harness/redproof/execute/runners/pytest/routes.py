"""Plans each mutant's run: where it branches off from the unchanged suite, and which tests follow."""

import os
from collections.abc import Container, Mapping
from typing import Any

from redproof.execute.runners.pytest.reach import Function, Reach, SourceMap
from redproof.execute.runners.pytest.survey import Survey, first_step, tests_in
from redproof.model import GENERIC, Edit, Mutant, Record

# Where the trunk can pause: at its start (""), before it first opens a file, or before a test.
Point = str | int
START = ""
# Watching for traces is worth it where it costs less than this, or less than the tests that it spares.
# A skipped test is also one that the cached verdict does not depend on.
_CHEAP_WATCH_SECONDS = 0.02
# A short run must be confirmed later, so it has to save at least this much.
WORTH_A_SHORT_RUN_SECONDS = 1.0


class Route(Record, frozen=True, kw_only=True):
    # None where no fork will do.
    point: Point | None
    # Every test from here on is run. Before it, only those that reach the edit or carry state.
    all_from: int = 0
    reaching: tuple[int, ...] = ()
    carriers: tuple[int, ...] = ()
    # No test can be affected, unless the edit acts without being run.
    idle: bool = False
    # Set where nothing is run but `reaching`: the functions that hold the edits.
    short: tuple[str, ...] = ()


class Planner:
    def __init__(self, survey: Survey, maps: Mapping[str, SourceMap]) -> None:
        self._survey = survey
        self._maps = maps
        points: dict[Point, bool] = {START: True}
        points.update(survey.opened.items())
        points |= {index: step.forkable_after for index, step in enumerate(survey.steps[:-1])}
        self._points = list(points)
        self._forkable = list(points.values())
        self._places = {point: place for place, point in enumerate(points)}
        self._unswappable: set[str] = set()
        self._reaches: dict[Edit, Reach] = {}

    def place(self, point: Point | None) -> int:
        return -1 if point is None else self._places[point]

    def stops(self, start: Point, end: Point) -> list[Point]:
        """A trunk pauses at the end of collection too, so that it can come back there."""
        passes_collection = isinstance(end, int) and self.place(start) < self._places[0] < self.place(end)
        if passes_collection and self._forkable[self._places[0]]:
            return [0, end]
        return [] if start == end else [end]

    def distrust(self, point: Point, last_good: Point) -> None:
        """The trunk did not get to `point` as the survey did."""
        first_bad = last_good + 1 if isinstance(last_good, int) else 0 if isinstance(point, int) else point
        place = max(1, min(self._places[point], self._places[first_bad]))
        self._forkable[place:] = [False] * (len(self._forkable) - place)

    def needs_import(self, mutant: Mutant) -> None:
        self._unswappable.add(mutant.id)

    def running(self, mutant: Mutant) -> int:
        steps = 0
        for edit in mutant.edits:
            steps |= self._reach(edit).running if edit.path in self._maps else self._survey.everything
            # A test that runs a `try` and never makes it fail has missed the defect in its handler.
            if mutant.defect != GENERIC and edit.path in self._maps:
                steps |= self._maps[edit.path].protected(edit, self._survey)
        return steps

    def rank(self, mutant: Mutant) -> int:
        affected = self.affected(mutant)
        return self.place(self._point(mutant, affected)) if affected else len(self._points)

    def route(self, mutant: Mutant | None, *, may_be_short: bool = False) -> Route:
        route = self._whole_route(mutant)
        if not (mutant and may_be_short and isinstance(route.point, int)):
            return route
        functions = [(edit.path, self._reach(edit).function) for edit in mutant.edits]
        outermost = [f"{path}:{self._maps[path].outermost(each).first}" for path, each in functions if each]
        if len(outermost) < len(functions):
            return route
        return self.shortened(route, self._seen_to_run(mutant), tuple(outermost))

    def shortened(self, route: Route, steps: int, holders: tuple[str, ...] = ("",)) -> Route:
        """A route of these steps alone, if that is worth it."""
        survey, tests = self._survey, tuple(tests_in(steps))
        if not isinstance(route.point, int):
            return route
        if not self.is_slow(route, but=set(tests)):
            return route
        point = self._forkable_by(tests[0]) if tests else route.point
        return Route(point=point, all_from=len(survey.names), reaching=tests, short=holders)

    def is_slow(self, route: Route, *, but: Container[int]) -> bool:
        """Whether the tests that a whole route is sure to run, but for these, are worth leaving out."""
        start = route.point if isinstance(route.point, int) else 0
        tests = {
            *route.reaching,
            *route.carriers,
            *range(max(start, route.all_from), len(self._survey.names)),
        }
        seconds = sum(self._survey.steps[index + 1].seconds for index in tests if index not in but)
        return seconds >= WORTH_A_SHORT_RUN_SECONDS

    def _whole_route(self, mutant: Mutant | None) -> Route:
        if mutant is None:
            return Route(point=self._forkable_by(0) if hasattr(os, "fork") else None)
        survey, affected = self._survey, self.affected(mutant)
        if not affected:
            return Route(point=None, idle=True)
        point = self._point(mutant, affected)
        start = point if isinstance(point, int) else 0
        leaking = affected & (survey.carriers | survey.opaque)
        all_from = max(0, first_step(leaking) - 1) if leaking else len(survey.names)
        window = (1 << all_from + 1) - (1 << min(start, all_from) + 1)
        carriers = survey.carriers & window & ~affected
        if not leaking:  # what comes after the last affected test matters only if that leaves a trace
            carriers &= (1 << affected.bit_length()) - 1
        skipped = [survey.steps[index + 1].seconds for index in tests_in(window & ~affected & ~carriers)]
        if not skipped or survey.watch_seconds > max(_CHEAP_WATCH_SECONDS, sum(skipped)):
            return Route(point=point)
        return Route(
            point=point,
            all_from=all_from,
            reaching=tuple(tests_in(affected & window)),
            carriers=tuple(tests_in(carriers)),
        )

    def changes(self, edits: tuple[Edit, ...], *, with_old: bool) -> list[dict[str, Any]]:
        """For the probe: the new text of each outermost function that differs."""
        by_function: dict[tuple[str, int], tuple[Function, list[Edit]]] = {}
        for edit in edits:
            if function := self._reach(edit).function:
                outer = self._maps[edit.path].outermost(function)
                by_function.setdefault((edit.path, outer.first), (outer, []))[1].append(edit)
        return [
            {"path": path, "line": line, "new": self._maps[path].unit_text(outer, own)}
            | ({"old": self._maps[path].unit_text(outer, ())} if with_old else {})
            for (path, line), (outer, own) in by_function.items()
        ]

    def needs_comparing(self, mutant: Mutant, route: Route) -> bool:
        """Whether tests are left out with no swap, which would tell if the edits act without being run."""
        is_loaded = all(edit.path in self._survey.opened for edit in mutant.edits)
        is_known = mutant.id in self._unswappable or (isinstance(route.point, int) and is_loaded)
        return route.idle or (route.all_from > 0 and not is_known)

    def shifted(self, edits: tuple[Edit, ...]) -> set[str]:
        """The files whose lines these edits move."""
        return {edit.path for edit in edits if edit.path in self._maps and self._reach(edit).added_lines}

    def _reach(self, edit: Edit) -> Reach:
        if edit not in self._reaches:
            self._reaches[edit] = self._maps[edit.path].reach(edit, self._survey)
        return self._reaches[edit]

    def affected(self, mutant: Mutant) -> int:
        return self._seen_to_run(mutant) | self._survey.opaque

    def self_contained(self, mutant: Mutant | None) -> tuple[int, ...]:
        """The tests whose children use nothing shared, and do so whether or not the mutant is there."""
        steps = self._survey.self_contained
        return tuple(tests_in(steps & ~self._seen_to_run(mutant) if steps and mutant else steps))

    def _seen_to_run(self, mutant: Mutant) -> int:
        survey, steps = self._survey, 0
        for edit in (*mutant.edits, *mutant.twin):
            if edit.path not in self._maps or edit.path in survey.preloaded:
                return survey.everything
            reach, readers = self._reach(edit), survey.reading(edit.path)
            steps |= reach.affected | readers
            # Swapped code leaves the line numbers of its neighbours as they were.
            if mutant.id in self._unswappable or (reach.added_lines and (readers or not reach.function)):
                steps |= survey.running(edit.path, 0, self._maps[edit.path].line_count)
        return steps

    def _point(self, mutant: Mutant, affected: int) -> Point | None:
        paths = {edit.path for edit in (*mutant.edits, *mutant.twin)}
        if paths & self._survey.preloaded or not hasattr(os, "fork"):
            return None
        if self._survey.opaque & 1 or not paths <= self._maps.keys():
            return START
        if not affected & 1:
            point = self._forkable_by(first_step(affected) - 1)
            if isinstance(point, int):
                return point
        opened = [path for path in self._survey.opened if path in paths]
        return self._forkable_by(opened[0] if opened else 0)

    def _forkable_by(self, point: Point) -> Point:
        place = self._places[point]
        while not self._forkable[place]:
            place -= 1
        return self._points[place]
