"""Chooses the checkpoints on the way to a run: the set-up that it needs and its mutants cannot affect."""

from collections.abc import Sequence

from redproof.execute.plan import Rung
from redproof.execute.runners.pytest.impact import Impacts
from redproof.execute.runners.pytest.probe.messages import Advance, Collect, PauseAtImport, SetUp
from redproof.execute.runners.pytest.survey import Survey
from redproof.execute.runners.pytest.tracing.messages import Step
from redproof.execute.suite import Trial

COLLECTED = Collect("collected")
# Those of the session that the first test needs. The whole suite begins so, and no run can tell.
FIRST_FIXTURES = SetUp("first", None)
# A fixture that takes less is set up in each run.
COSTLY_SECONDS = 0.03
_MOST_OVERHEAD = 0.003
# Even an empty test takes about this long, and a large suite has many of them.
_LEAST_SECONDS = 0.0003


class Router:
    def __init__(self, survey: Survey, impacts: Impacts) -> None:
        self._survey = survey
        self._impacts = impacts
        steps, tests = survey.steps, range(len(survey.names))
        self._session = [
            sum(1 << each for each in survey.fixtures_of(test) if steps[each].kind == "session")
            for test in tests
        ]
        self._wide = [
            sum(1 << each for each in survey.fixtures_of(test) if steps[each].kind != "class")
            for test in tests
        ]
        self._first_users = {each: test for test in reversed(tests) for each in survey.fixtures_of(test)}
        self._costly = sum(1 << number for number, step in enumerate(steps) if step.seconds >= COSTLY_SECONDS)
        # With all that is set up by the first test to use each other costly fixture of the session.
        self._late = self._first = self._session[0]
        for test in tests:
            if self._session[test] & self._costly & ~self._late:
                self._late |= self._session[test]

    def warm_seconds(self) -> list[float]:
        """The usual time of each test. A fixture that is not set up ahead is spread over its users."""
        survey = self._survey
        traced = [step.seconds for step in survey.steps[1 : len(survey.names) + 1]]
        overhead = min(*traced, _MOST_OVERHEAD) * 0.95  # of tracing and of pytest, which a warm run is spared
        seconds = [max(each - overhead, _LEAST_SECONDS) for each in traced]
        users: dict[int, list[int]] = {}
        for test in range(len(seconds)):
            for fixture in survey.fixtures_of(test):
                users.setdefault(fixture, []).append(test)
        for fixture, tests in users.items():
            for test in tests if not self._first >> fixture & 1 else ():
                seconds[test] += survey.steps[fixture].seconds / len(tests)
        return seconds

    def route(self, trial: Trial) -> list[Advance] | None:
        """None if the trial's rung cannot take it."""
        survey = self._survey
        paths = {edit.path for mutant in trial.mutants for edit in (*mutant.edits, *mutant.twin)}
        if not paths.isdisjoint(survey.trace.preloaded):
            return None
        if trial.rung is Rung.COLD:
            opened = [path for path in survey.trace.opened if path in paths]
            is_known = opened and paths <= self._impacts.maps.keys() and not survey.opaque & 1
            return [PauseAtImport("import", opened[0])] if is_known else []
        touched = 0
        for impact in map(self._impacts.of, trial.mutants):
            touched |= impact.acting | impact.reading
        if touched & self._first:
            return [COLLECTED]
        route: list[Advance] = [COLLECTED]
        if self._first & self._costly:
            route.append(FIRST_FIXTURES._replace(fixtures=self._named(self._first)))
        return route + self._ahead_of([survey.places[test] for test in trial.tests or ()], touched)

    def seconds_of(self, route: Sequence[Advance]) -> float:
        """The time of the fixtures that are set up along it."""
        names = {name for order in route if isinstance(order, SetUp) for _, name in order.fixtures or ()}
        fixtures = self._survey.steps[len(self._survey.names) + 1 :]
        return sum({step.name: step.seconds for step in fixtures if _name_of(step) in names}.values())

    def _ahead_of(self, tests: list[int], touched: int) -> list[Advance]:
        """For a run of only these tests."""
        route: list[Advance] = []
        done = self._first
        if not touched & self._late and any(self._session[test] & self._costly & ~done for test in tests):
            route.append(SetUp("session", self._named(self._late & ~done)))
            done = self._late
        wide = self._wide[tests[0]] if tests else 0
        if wide & self._costly & ~done and not wide & touched:
            route.append(SetUp("module", self._named(wide & ~done, self._wide.index(wide)), "module"))
        return route

    def _named(self, fixtures: int, test: int | None = None) -> list[tuple[int, str]]:
        """Each with this test, or else with the first that uses it."""
        steps = self._survey.steps
        return [
            (self._first_users[number] if test is None else test, _name_of(steps[number]))
            for number in range(len(self._survey.names) + 1, len(steps))
            if fixtures >> number & 1
        ]


def _name_of(fixture: Step) -> str:
    return fixture.name.partition(" ")[0]
