"""A project's pytest suite: its baseline, and the proof that it loads the code to be mutated."""

import filecmp
import shlex
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path, PurePosixPath

import msgspec

from redproof.execute.cache.fingerprints import digest
from redproof.execute.runners.pytest.change import affected_by
from redproof.execute.runners.pytest.interpreter import Interpreter
from redproof.execute.runners.pytest.journal import Journal
from redproof.execute.runners.pytest.knowledge import Knowledge
from redproof.execute.runners.pytest.memory import PytestMemory
from redproof.execute.runners.pytest.reach import Outline, SourceMap
from redproof.execute.runners.pytest.runner import PytestRunner
from redproof.execute.runners.pytest.survey import Survey, tests_in
from redproof.execute.runners.pytest.usage import Usage
from redproof.execute.sandbox.sandbox import Sandbox
from redproof.execute.sandbox.workspace import Workspace
from redproof.execute.trials import Memory, Runner
from redproof.model import Mutant, Note, Test
from redproof.model.errors import NothingJudgedError, RedSuiteError, UsageError

_PYTEST_USAGE_ERROR = 4
_RED_TESTS_LISTED = 20
_IF_A_MODULE_IS_MISSING = (
    "If that is not the project's Python, activate its environment, or name it with --python."
)
_IF_A_TEST_IS_RED = (
    "If it is green there, it needs .git, or a relative path out of the repository.\n"
    "To leave a test out: redproof run -- --deselect TEST"
)
_SETTINGS_ABOVE = ("conftest.py", "pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg")


class PytestSuite:
    def __init__(self, workspace: Workspace, interpreter: Interpreter, args: Sequence[str]) -> None:
        self._project = workspace.project
        self._pristine = workspace.pristine
        self._interpreter = interpreter
        self._args = args
        self.tests: tuple[Test, ...] = ()
        self.notes: tuple[Note, ...] = ()
        self._earlier: Survey | None = None
        for place, built in interpreter.built_files.items():
            shutil.copy2(built, workspace.pristine / place)

    def runner(self, sandbox: Sandbox, on_idle: Callable[[], None]) -> Runner:
        return PytestRunner(sandbox, self._interpreter, self._args, lambda: self.knowledge, on_idle)

    def survey(self, runner: Runner) -> set[str]:
        assert isinstance(runner, PytestRunner)
        journal, status = runner.survey()
        flaky = {failure.test for failure in journal.red}
        if flaky or not journal.complete:
            self._require_green(runner, *runner.run_plainly())
            journal, status = runner.survey()
        self._survey = Survey(journal)
        self._surveyed_root = runner.sandbox.root
        if not journal.complete or any(failure.collecting for failure in journal.red):
            raise NothingJudgedError(
                f"the suite passes, but not while its lines are traced (status {status}):\n{runner.output}"
            )
        if journal.red:
            flaky.clear()
            self._survey.distrust()
            message = f"{journal.red[0].test} fails while it is traced, so every mutant gets the whole suite"
            self.notes += (Note(kind="run", message=message),)
        steps = self._survey.steps[1:]
        self.tests = tuple(
            Test(name=name, doubles=step.doubles)
            for name, step in zip(self._survey.names, steps, strict=True)
        )
        return flaky

    def prepare(self, runner: Runner, mutants: Sequence[Mutant]) -> None:
        assert isinstance(runner, PytestRunner)
        edited = {edit.path for mutant in mutants for edit in (*mutant.edits, *mutant.twin)}
        paths = sorted(path for path in edited if path.endswith(".py"))
        self._require_loaded(paths)
        outlines = msgspec.convert(runner.ask({"outline": paths})["outlines"], dict[str, Outline])
        maps = {path: SourceMap(path, self._pristine / path, outlines[path]) for path in paths}
        self.knowledge = Knowledge(self._survey, maps, self._read)

    def reaching(self, mutant: Mutant) -> Sequence[str]:
        steps, names = self.knowledge.planner.running(mutant), self._survey.names
        return names if steps & 1 else [names[index] for index in tests_in(steps)]

    def rank(self, mutant: Mutant) -> float:
        return self.knowledge.planner.rank(mutant)

    def inputs(self) -> list[str]:
        project, survey = self._project, self._survey
        above = [folder for folder in project.root.parents if folder.is_relative_to(project.top)]
        own = {project.root / path for path in (*project.files, *self._interpreter.import_roots)}
        paths = {self._interpreter.program, *self._interpreter.search_path}
        paths.update(folder / name for folder in above for name in _SETTINGS_ABOVE)
        paths.update(map(self._original, {*survey.loaded, *survey.all_read}))
        passing = (f"{self._pristine.parent}/", "/proc/", "/sys/", "/dev/")
        return [path for path in map(str, paths - own) if not path.startswith(passing)]

    def _original(self, path: str) -> Path:
        """The sandbox also mirrors the project's neighbours, and keeps its links."""
        depth = len(self._project.root.relative_to(self._project.top.parent).parts)
        mirror = self._surveyed_root.parents[depth - 1]
        is_mirrored = Path(path).is_relative_to(mirror)
        return self._project.top.parent / Path(path).relative_to(mirror) if is_mirrored else Path(path)

    def memory(self, folder: Path, *, full_matrix: bool) -> Memory:
        file = folder / f"evidence-{digest(self._args)}"
        options = self._interpreter.program, tuple(self._args)
        return PytestMemory(
            file, self._project, self.knowledge, self.inputs(), options, full_matrix=full_matrix
        )

    def survey_earlier(self, runner: Runner) -> None:
        assert isinstance(runner, PytestRunner)
        journal, _ = runner.survey()
        if journal.complete and not any(failure.collecting for failure in journal.red):
            self._earlier = Survey(journal)

    def affected_by(self, before: Mapping[str, bytes | None], mutants: Sequence[Mutant]) -> Sequence[Mutant]:
        neighbours = {str((self._project.root / path).resolve()) for path in before if path.startswith("../")}
        if not self._earlier or not neighbours.isdisjoint(self.inputs()):
            return mutants
        own = {path: content for path, content in before.items() if not path.startswith("../")}
        earlier = Usage(self._earlier, lambda path: own[path] if path in own else self._read(path), {})
        return affected_by(own, self._read, earlier, self.knowledge.usage, mutants)

    def _read(self, path: str) -> bytes | None:
        file = self._pristine / path
        return file.read_bytes() if file.is_file() else None

    def _require_green(self, runner: PytestRunner, journal: Journal, status: int | None) -> None:
        if journal.red and journal.red[0].message == "no tests were collected":
            raise RedSuiteError("pytest found no tests; name them after `--`, as you would for pytest")
        if journal.red:
            lines = [
                f"  {failure.test}: {failure.exception}: {failure.message.strip().partition(chr(10))[0]}"
                for failure in journal.red[:_RED_TESTS_LISTED]
            ]
            if len(journal.red) > len(lines):
                lines.append(f"  and {len(journal.red) - len(lines)} more")
            listing = "\n".join(lines).replace(str(runner.sandbox.root), ".")
            command = shlex.join([str(self._interpreter.program), "-m", "pytest", *self._args])
            lacks_a_module = any(failure.exception == "ModuleNotFoundError" for failure in journal.red)
            raise RedSuiteError(
                f"the unchanged suite is red:\n{listing}\nTo see it, run `{command}` in {self._project.root}."
                f"\n{_IF_A_MODULE_IS_MISSING if lacks_a_module else _IF_A_TEST_IS_RED}"
            )
        if status == _PYTEST_USAGE_ERROR and not journal.started:
            raise UsageError(f"pytest refused its arguments or settings:\n{runner.output}")
        if not journal.complete:
            during = f" in {journal.started[-1]}" if journal.started else ""
            raise RedSuiteError(
                f"the unchanged suite broke off{during}, with status {status}:\n{runner.output}"
            )

    def _require_loaded(self, paths: list[str]) -> None:
        elsewhere = [
            Path(file) for file in self._survey.loaded if not Path(file).is_relative_to(self._surveyed_root)
        ]
        by_name: dict[str, list[Path]] = {}
        for file in elsewhere:
            by_name.setdefault(file.name, []).append(file)
        for path in paths:
            for file in by_name.get(PurePosixPath(path).name, ()):
                if self._stands_in_for(file, path):
                    raise NothingJudgedError(
                        f"the tests load {file}, and not redproof's copy of {path}, so no mutant would run."
                        " Look for an absolute path on sys.path or in the tests' settings"
                    )
        run = self._survey.files_run()
        if paths and not self._survey.opaque and run.isdisjoint((*self._project.sources, *paths)):
            raise NothingJudgedError(
                f"the tests load none of the code to be mutated, such as {paths[0]}."
                " Check the `sources` setting, and which tests are chosen"
            )

    def _stands_in_for(self, file: Path, path: str) -> bool:
        original = self._project.root / path
        if file.resolve() == original:
            return True
        is_copy = (
            file.is_file() and original.stat().st_size > 0 and filecmp.cmp(file, original, shallow=False)
        )
        return is_copy and path not in self._survey.files_run()
