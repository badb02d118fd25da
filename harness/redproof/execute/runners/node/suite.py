"""A project's vitest or jest suite: its baseline, and which shortcuts are safe for it."""

from collections.abc import Callable, Mapping, Sequence
from time import monotonic

from redproof.execute.plan import Attempt, Plan, Rung
from redproof.execute.runners.node.loading import require_loaded
from redproof.execute.runners.node.marks import Marks
from redproof.execute.runners.node.outcomes import failures, file_of, lineups, run_of
from redproof.execute.runners.node.reach import Reach
from redproof.execute.runners.node.runner import Knowledge, NodeRunner
from redproof.execute.runners.node.script import Script
from redproof.execute.runners.node.session import Ending
from redproof.execute.runners.node.stores import Stores
from redproof.execute.sandbox.sandbox import Sandbox
from redproof.execute.sandbox.workspace import Workspace
from redproof.execute.suite import Run, Runner
from redproof.model import Mutant, Note, Test
from redproof.model.errors import RedSuiteError, UsageError

_RED_TESTS_LISTED = 20


class NodeSuite:
    def __init__(self, workspace: Workspace, args: Sequence[str]) -> None:
        self._script = Script(workspace.project)
        self._stores = Stores(workspace.project, self._script, workspace.folder / "packages")
        self._args = args
        self._known = Knowledge()
        self.tests: tuple[Test, ...] = ()
        self.notes: tuple[Note, ...] = ()
        self.seconds: Mapping[str, float] = {}
        self.starts_quickly = False

    def runner(self, sandbox: Sandbox, on_idle: Callable[[], None]) -> Runner:
        return NodeRunner(sandbox, self._script, self._stores, self._args, self._known)

    def survey(self, runner: Runner) -> set[str]:
        assert isinstance(runner, NodeRunner)
        root = runner.sandbox.root
        began, ending = monotonic(), runner.follow((), None, warm=False)
        seconds = monotonic() - began
        first = run = run_of(ending, root)
        if run.red:
            ending = runner.follow((), None, warm=False)
            run = run_of(ending, root)
        self._require_green(run, ending, runner.sandbox)
        self.tests = tuple(Test(name=name) for name in run.passed)
        self.seconds = dict.fromkeys(run.passed, seconds / len(run.passed))
        self._known.files = {file_of(name) for name in run.passed}
        self._known.lineups = lineups(ending.journal, root)
        self._known.usual_seconds = ending.journal.longest_silence
        self._known.warm = self._script.is_one_run
        return {failure.test for failure in first.red}

    def prepare(self, runner: Runner, mutants: Sequence[Mutant]) -> None:
        assert isinstance(runner, NodeRunner)
        known, sandbox = self._known, runner.sandbox
        edits = [edit for mutant in mutants for edit in (*mutant.edits, *mutant.twin)]
        marks = Marks(sandbox.pristine, edits)
        ending, is_green = self._run_marked(runner, marks)
        if known.warm and not is_green:
            known.warm = False
            ending, is_green = self._run_marked(runner, marks)
        journal = ending.journal
        self._reach = Reach(marks, journal, sandbox.root, [test.name for test in self.tests])
        self._is_reach_known = run_of(ending, sandbox.root).complete
        if self._is_reach_known:
            require_loaded(edits, self._reach, journal, sandbox)

        known.warm &= not self._reach.runs_outside_test_files
        if is_green and self._script.is_one_run:  # what other steps of a script use is out of our sight
            known.shared = runner.sharing(journal)
        done = journal.of("done")
        if is_green and len(done) == 1 and done[0].separable:
            known.reach = self._reach
        if not is_green:
            message = "the suite fails while its lines are traced, so every mutant gets the whole of it"
            self.notes += (Note(kind="run", message=message),)

    def plan(self, mutant: Mutant, *, needs_one_red: bool) -> Plan:
        """Test files are kept apart by their framework, so running those that matter is a whole run."""
        reaching = tuple(self._reach.tests(mutant) if self._is_reach_known else self.seconds)
        seconds = sum(self.seconds.get(test, 0.0) for test in reaching)
        return Plan(
            reaching=reaching, attempts=(Attempt(Rung.WARM, seconds=seconds), Attempt(Rung.REFERENCE))
        )

    def affected_by(self, before: Mapping[str, bytes | None], mutants: Sequence[Mutant]) -> Sequence[Mutant]:
        return mutants if before else ()

    def dependencies(self) -> None:
        return None

    def _run_marked(self, runner: NodeRunner, marks: Marks) -> tuple[Ending, bool]:
        ending = runner.follow(marks.edits(), None, warm=self._known.warm, watch_reads=True)
        run = run_of(ending, runner.sandbox.root)
        return ending, run.complete and not run.red

    def _require_green(self, run: Run, ending: Ending, sandbox: Sandbox) -> None:
        journal, command = ending.journal, f"`{self._script.command}`"
        output = ending.output.replace(str(sandbox.root), ".")
        if red := failures(journal, sandbox.root):
            lines = [
                f"  {failure.test}: {failure.exception}: {failure.message.partition(chr(10))[0]}"
                for failure in red[:_RED_TESTS_LISTED]
            ]
            more = f"\n  and {len(red) - len(lines)} more" if len(red) > len(lines) else ""
            raise RedSuiteError(f"the unchanged suite is red with {command}:\n" + "\n".join(lines) + more)
        if refused := journal.of("refused"):
            message = refused[0].message.replace(str(sandbox.root), ".")
            raise UsageError(f"{command} refused its arguments or settings:\n{message}")
        if not journal.of("hello") and not ending.status:
            raise UsageError(f"the test script, {command}, runs neither vitest nor jest")
        if not journal.complete:
            raise RedSuiteError(f"{command} broke off on the unchanged code:\n{output}")
        if not run.passed:
            raise RedSuiteError(f"{command} found no tests; name them after `--`, as you would for npm")
