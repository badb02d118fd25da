"""A project's pytest suite: its survey, and the plans that follow from it."""

import itertools
import shutil
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path
from time import monotonic

from redproof.execute.cache.fingerprints import Dependencies, Outside
from redproof.execute.cache.surveys import SurveyStore
from redproof.execute.confinement.effects import shared_among
from redproof.execute.plan import Attempt, Plan, Rung
from redproof.execute.runners.command.interpreter import Interpreter
from redproof.execute.runners.command.launcher import Launcher
from redproof.execute.runners.command.monitor import Usual
from redproof.execute.runners.command.runner import run_command
from redproof.execute.runners.pytest.change import affected_by
from redproof.execute.runners.pytest.complaints import require_green, require_loaded
from redproof.execute.runners.pytest.impact import Impacts
from redproof.execute.runners.pytest.planner import Planner
from redproof.execute.runners.pytest.probe.messages import Brief
from redproof.execute.runners.pytest.reach import SourceMap
from redproof.execute.runners.pytest.resurvey import brought_up_to_date
from redproof.execute.runners.pytest.routes import Router
from redproof.execute.runners.pytest.runner import Findings, PytestRunner, Shortcuts
from redproof.execute.runners.pytest.survey import Survey, Trace
from redproof.execute.runners.pytest.surveying import traced_run
from redproof.execute.runners.pytest.usage import Usage
from redproof.execute.runners.pytest.xdist import has_resources_per_worker
from redproof.execute.sandbox.sandbox import Sandbox
from redproof.execute.sandbox.workspace import Workspace
from redproof.execute.suite import Runner, Trial
from redproof.model import Double, Mutant, Note, Test

_SETTINGS_ABOVE = ("conftest.py", "pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg")
_START_UP_SECONDS = 0.5
_QUICK_START_SECONDS = 2


class PytestSuite:
    def __init__(
        self,
        workspace: Workspace,
        interpreter: Interpreter,
        args: Sequence[str],
        cache: Path | None,
        before: Mapping[str, bytes | None] | None,
        jobs: int,
    ) -> None:
        """`before` has the old content of each changed file, for a run that is to follow a change."""
        self._workspace = workspace
        self._project = workspace.project
        self._interpreter = interpreter
        self._args = args
        self._jobs = jobs
        options = interpreter.program, tuple(args), sorted(workspace.template.linked)
        self._store = SurveyStore(cache, self._project, options, Trace)
        self._before = before and {path: old for path, old in before.items() if not path.startswith("../")}
        self._findings = Findings()
        self._survey: Survey | None = None
        self._earlier: Future[Trace | None] = Future()
        self.tests: tuple[Test, ...] = ()
        self.notes: tuple[Note, ...] = ()
        self.seconds: Mapping[str, float] = {}
        self.starts_quickly = False
        for place, built in interpreter.built_files.items():
            shutil.copy2(built, workspace.pristine / place)

    def runner(self, sandbox: Sandbox, on_idle: Callable[[], None]) -> Runner:
        return PytestRunner(self._launcher(sandbox), self._findings, on_idle)

    def survey(self, runner: Runner) -> set[str]:
        assert isinstance(runner, PytestRunner)
        flaky: set[str] = set()
        earlier = self._store.load(self._before) if self._before else None
        if self._before and not earlier:
            self._earlier = self._workspace.in_background(self._survey_earlier, self._before)
        else:
            self._earlier.set_result(earlier)
        trace = self._store.load() or (earlier and self._resurvey(runner.launcher, earlier))
        if not trace:
            trace, flaky = self._survey_in_full(runner.launcher)
        if trace:
            self._survey = survey = Survey(trace)
            self._workspace.allowance.learn(trace.effects)
            self.tests = tuple(_test(survey, place) for place in range(len(survey.names)))
        return flaky

    def prepare(self, runner: Runner, mutants: Sequence[Mutant]) -> None:
        if not (survey := self._survey):
            return
        edited = {edit.path for mutant in mutants for edit in (*mutant.edits, *mutant.twin)}
        paths = sorted(path for path in edited if path.endswith(".py"))
        require_loaded(self._project, survey, paths)
        impacts = Impacts(survey, {path: SourceMap(path, self._read(path) or b"") for path in paths})
        router = Router(survey, impacts)
        seconds = router.warm_seconds()
        self.seconds = dict(zip(survey.names, seconds, strict=True))
        self._planner = Planner(survey, impacts, seconds)
        self._findings.shortcuts = Shortcuts(survey, impacts, router, Brief(survey.names))
        self._findings.usual = usual = _usual(survey)
        self.starts_quickly = sum(step.seconds for step in survey.steps) - sum(seconds) < _QUICK_START_SECONDS
        would_take_turns = mutants and self._jobs > 1 and shared_among(self._workspace.allowance.effects)
        if would_take_turns and has_resources_per_worker(self._workspace, survey, usual, self._launcher):
            self._findings.next_worker_id = map("gw{}".format, itertools.count()).__next__
            self.starts_quickly = False

    def plan(self, mutant: Mutant, *, needs_one_red: bool) -> Plan:
        if self._survey:
            return self._planner.plan(mutant, needs_one_red=needs_one_red)
        return Plan(
            reaching=tuple(self.seconds),
            attempts=(Attempt(Rung.REFERENCE, seconds=sum(self.seconds.values())),),
        )

    def affected_by(self, before: Mapping[str, bytes | None], mutants: Sequence[Mutant]) -> Sequence[Mutant]:
        earlier, shortcuts, own = self._earlier.result(), self._findings.shortcuts, self._before or {}
        neighbours = {str((self._project.root / path).resolve()) for path in before.keys() - own}
        if (
            not shortcuts
            or not neighbours.isdisjoint(self._outside_paths(shortcuts.survey.trace))
            or (own and not earlier)
        ):
            return mutants
        if not earlier:
            return ()
        then = Usage(Survey(earlier), lambda path: own[path] if path in own else self._read(path), {})
        return affected_by(
            own, self._read, then, Usage(shortcuts.survey, self._read, shortcuts.impacts.maps), mutants
        )

    def dependencies(self) -> Dependencies | None:
        if not self._survey:
            return None
        return Dependencies(
            list(filter(self._survey.may_need, self._project.files)), self._outside(self._survey.trace)
        )

    def _survey_in_full(self, launcher: Launcher) -> tuple[Trace | None, set[str]]:
        """Also gives the tests that were red only at first."""
        first, trace = traced_run(launcher)
        if trace and not first.run.red:
            self._store.save(trace, self._outside(trace))
            return trace, set()
        began, plain = monotonic(), run_command(launcher, Trial(), None, with_turn=True)
        require_green(plain, launcher.sandbox, [str(self._interpreter.program), "-m", "pytest", *self._args])
        seconds, names = monotonic() - began, plain.transcript.started
        second, trace = traced_run(launcher)
        if trace and not second.run.red:
            return trace, {failure.test for failure in first.run.red}
        culprit = second.run.red[0].test if second.run.red else "the suite"
        self.notes += (
            Note(
                kind="run",
                message=f"{culprit} fails while it is traced, so every mutant gets the whole suite",
            ),
        )
        self.tests = tuple(Test(name=name) for name in names)
        self.seconds = dict.fromkeys(names, seconds / max(1, len(names)))
        self._findings.usual = Usual({}, seconds)
        return None, set()

    def _resurvey(self, launcher: Launcher, earlier: Trace) -> Trace | None:
        def retrace(tests: tuple[str, ...]) -> Trace | None:
            outcome, trace = traced_run(launcher, tests)
            return None if outcome.run.red else trace

        return brought_up_to_date(Survey(earlier), self._before or {}, self._read, retrace)

    def _survey_earlier(self, before: Mapping[str, bytes | None]) -> Trace | None:
        with closing(Sandbox(self._workspace)) as sandbox:
            sandbox.rewrite({sandbox.root / path: content for path, content in before.items()}, "earlier")
            return traced_run(self._launcher(sandbox), with_turn=False)[1]

    def _outside(self, trace: Trace) -> Outside:
        return Outside.of(self._outside_paths(trace), trace.variables_read)

    def _outside_paths(self, trace: Trace) -> set[str]:
        project, interpreter = self._project, self._interpreter
        above = [folder for folder in project.root.parents if folder.is_relative_to(project.top)]
        paths = {interpreter.program, *interpreter.search_path} - {
            project.root / each for each in interpreter.import_roots
        }
        paths.update(folder / name for folder in above for name in _SETTINGS_ABOVE)
        return {*map(str, paths), *trace.modules, *trace.read_elsewhere}

    def _launcher(self, sandbox: Sandbox) -> Launcher:
        return Launcher(sandbox, self._interpreter, self._args)

    def _read(self, path: str) -> bytes | None:
        file = self._workspace.pristine / path
        return file.read_bytes() if file.is_file() else None


def _test(survey: Survey, place: int) -> Test:
    doubles = (
        Double(name=name, path=path, line=line) for name, path, line in survey.steps[place + 1].doubles
    )
    return Test(name=survey.names[place], doubles=tuple(doubles))


def _usual(survey: Survey) -> Usual:
    steps = survey.steps
    seconds = {
        name: sum(steps[each].seconds for each in (place + 1, *survey.fixtures_of(place)))
        for place, name in enumerate(survey.names)
    }
    return Usual(seconds, _START_UP_SECONDS + max(steps[0].seconds, *seconds.values()), survey.trace.memory)
