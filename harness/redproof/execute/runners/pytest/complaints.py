"""Why an audit cannot start: the suite is red, or it does not load the code that is to be mutated."""

import filecmp
import shlex
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from redproof.execute.runners.command.plugin.messages import NO_TESTS
from redproof.execute.runners.command.runner import Outcome
from redproof.execute.runners.pytest.survey import Survey
from redproof.execute.sandbox.sandbox import Sandbox
from redproof.model.errors import NothingJudgedError, RedSuiteError, UsageError
from redproof.project import Project

_PYTEST_USAGE_ERROR = 4
_RED_TESTS_LISTED = 20
_IF_A_MODULE_IS_MISSING = (
    "If that is not the project's Python, activate its environment, or name it with --python."
)
_IF_A_TEST_IS_RED = (
    "If it is green there, it needs .git, or a relative path out of the repository.\n"
    "To leave a test out: redproof run -- --deselect TEST"
)


def require_green(outcome: Outcome, sandbox: Sandbox, command: Sequence[str]) -> None:
    run, transcript = outcome.run, outcome.transcript
    if run.complete and not run.red:
        return
    sandbox.require_room()
    if transcript.failed and transcript.failed[0].message == NO_TESTS:
        raise RedSuiteError("pytest found no tests; name them after `--`, as you would for pytest")
    if transcript.failed:
        red = {
            each.test: f"{each.exception}: {each.message.strip().partition(chr(10))[0]}"
            for each in transcript.failed
        }
        lines = [f"  {test}: {how}".replace(str(sandbox.root), ".") for test, how in red.items()][
            :_RED_TESTS_LISTED
        ]
        lines += [f"  and {len(red) - len(lines)} more"] * (len(red) > len(lines))
        lines.append(f"To see it, run `{shlex.join(command)}` in {sandbox.project.root}.")
        raise RedSuiteError("\n".join(["the unchanged suite is red:", *lines, _advice(outcome)]))
    if outcome.status == _PYTEST_USAGE_ERROR and not transcript.started:
        raise UsageError(f"pytest refused its arguments or settings:\n{outcome.output}")
    during = f" in {transcript.started[-1]}" if transcript.started else ""
    raise RedSuiteError(
        f"the unchanged suite broke off{during}, with status {outcome.status}:\n{outcome.output}"
    )


def _advice(outcome: Outcome) -> str:
    if refused := outcome.effects.of("refused"):
        return (
            f"It was kept from writing to {refused[0]}, as mutants would then change your project too."
            " Have the tests take that path from the environment or `.env`, or make it relative."
        )
    lacks_a_module = any(failure.exception == "ModuleNotFoundError" for failure in outcome.run.red)
    return _IF_A_MODULE_IS_MISSING if lacks_a_module else _IF_A_TEST_IS_RED


def require_loaded(project: Project, survey: Survey, paths: Sequence[str]) -> None:
    by_name: dict[str, list[Path]] = {}
    for file in map(Path, survey.trace.modules):
        by_name.setdefault(file.name, []).append(file)
    for path in paths:
        for file in by_name.get(PurePosixPath(path).name, ()):
            if _stands_in_for(file, project.root / path, is_run=path in survey.files_run):
                raise NothingJudgedError(
                    f"the tests load {file}, and not redproof's copy of {path}, so no mutant would run."
                    " Look for an absolute path on sys.path or in the tests' settings"
                )
    loaded = survey.files_run.union(survey.trace.preloaded)
    if paths and not survey.opaque and loaded.isdisjoint((*project.sources, *paths)):
        raise NothingJudgedError(
            f"the tests load none of the code to be mutated, such as {paths[0]}."
            " Check the `sources` setting, and which tests are chosen"
        )


def _stands_in_for(file: Path, original: Path, *, is_run: bool) -> bool:
    if file.resolve() == original:
        return True
    return (
        not is_run
        and file.is_file()
        and original.stat().st_size > 0
        and filecmp.cmp(file, original, shallow=False)
    )
