"""Chooses the test framework of a project."""

from collections.abc import Sequence

from redproof.errors import UsageError
from redproof.execute.checks import Checks
from redproof.execute.engine import Engine
from redproof.execute.node.script import names_a_framework
from redproof.execute.node.suite import NodeSuite
from redproof.execute.python.interpreter import Interpreter
from redproof.execute.python.suite import PytestSuite
from redproof.execute.workspace import Workspace
from redproof.project import Project, is_test_code


def start_engine(workspace: Workspace, python: str | None, args: Sequence[str], jobs: int) -> Engine:
    project = workspace.project
    if is_node_project(project):
        return Engine(workspace, NodeSuite(project, args), Checks(project.settings.checks, None), jobs)
    interpreter = Interpreter(project, python)
    checks = Checks(project.settings.checks, interpreter.program.parent)
    return Engine(workspace, PytestSuite(workspace, interpreter, args), checks, jobs)


def is_node_project(project: Project) -> bool:
    """By the language of its sources. Where it has both, one that has no tests is taken for a sideline."""
    python = [path for path in project.sources if path.endswith(".py")]
    node = [path for path in project.sources if not path.endswith(".py")]
    if not (python and node):
        return bool(node)
    has_python_tests = any(path.endswith(".py") and is_test_code(path) for path in project.files)
    has_node_tests = names_a_framework(project)
    if has_python_tests and has_node_tests:
        raise UsageError(
            f"the project has tested code in Python ({python[0]}) and for Node ({node[0]}), and one run"
            " audits one language. Name the folder of one, or choose with the `sources` or `exclude` setting"
        )
    return has_node_tests
