"""Chooses the test framework of a project."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from redproof.execute.checks import Checks
from redproof.execute.sandbox.workspace import Workspace
from redproof.execute.suite import Suite


def suite_and_checks(
    workspace: Workspace,
    args: Sequence[str],
    *,
    python: str | None = None,
    cache: Path | None = None,
    before: Mapping[str, bytes | None] | None = None,
    jobs: int = 1,
) -> tuple[Suite, Checks]:
    project = workspace.project
    if project.is_for_node:
        from redproof.execute.runners.node.suite import NodeSuite

        return NodeSuite(workspace, args), Checks(project.settings.checks, None)
    from redproof.execute.runners.command.interpreter import Interpreter
    from redproof.execute.runners.pytest.suite import PytestSuite

    interpreter = Interpreter(project, python)
    checks = Checks(project.settings.checks, interpreter.program.parent)
    return PytestSuite(workspace, interpreter, args, cache, before, jobs), checks
