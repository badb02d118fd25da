"""Annotations and the job summary, when running under GitHub Actions."""

import os
import sys
from pathlib import Path

from redproof.model import Results
from redproof.report import markdown
from redproof.report.problems import problems
from redproof.report.text import visible
from redproof.report.wording import closed_notice, run_faults
from redproof.verdicts.gate import Decision

# GitHub shows only ten of each level for a step, though its log keeps the rest.
MOST_ANNOTATIONS = 50


def publish(results: Results, decision: Decision, project_root: Path) -> None:
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return
    folder = _folder_in_repository(project_root.resolve())
    for fault in run_faults(decision):
        _command("error", f"The gate fails: {fault}.", title="redproof")
    pressing = [problem for problem in problems(results, decision) if problem.level != "note"]
    for problem in pressing[:MOST_ANNOTATIONS]:
        file = (folder / problem.path).as_posix()
        _command(problem.level, problem.message, file=file, line=str(problem.line), title=problem.title)
    if decision.closed:
        _command("notice", closed_notice(decision), title="redproof")
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(summary, "ab") as stream:
                stream.write(markdown.render(results, decision))
        except OSError as error:
            # As in a container that lacks the runner's files. It must not change the gate's exit code.
            _command("warning", f"Cannot write the job summary: {error.strerror}", title="redproof")


def _folder_in_repository(project: Path) -> Path:
    """Annotations name files from the top of the repository, which may be checked out below the workspace."""
    checkouts = [folder for folder in (project, *project.parents) if (folder / ".git").exists()]
    top = checkouts[0] if checkouts else Path(os.environ.get("GITHUB_WORKSPACE") or project).resolve()
    return project.relative_to(top) if project.is_relative_to(top) else Path()


def _command(level: str, message: str, **properties: str) -> None:
    listed = ",".join(
        f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    sys.stdout.flush()
    sys.stdout.buffer.write(f"::{level} {listed}::{_escaped(message)}\n".encode())
    sys.stdout.buffer.flush()


def _escaped(text: str) -> str:
    return visible(text).replace("%", "%25").replace("\n", "%0A")
