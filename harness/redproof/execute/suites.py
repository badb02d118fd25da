"""Chooses the test framework of a project."""

from collections.abc import Sequence

from redproof.execute.checks import Checks
from redproof.execute.engine import Engine
from redproof.execute.runners.node.suite import NodeSuite
from redproof.execute.runners.pytest.interpreter import Interpreter
from redproof.execute.runners.pytest.suite import PytestSuite
from redproof.execute.sandbox.workspace import Workspace


def start_engine(workspace: Workspace, python: str | None, args: Sequence[str], jobs: int) -> Engine:
    project = workspace.project
    if project.is_for_node:
        return Engine(workspace, NodeSuite(workspace, args), Checks(project.settings.checks, None), jobs)
    interpreter = Interpreter(project, python)
    checks = Checks(project.settings.checks, interpreter.program.parent)
    return Engine(workspace, PytestSuite(workspace, interpreter, args), checks, jobs)
