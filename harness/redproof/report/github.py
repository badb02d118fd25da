"""Annotations and the job summary, when running under GitHub Actions."""

import os
import sys

from redproof.model import Results
from redproof.report import markdown
from redproof.report.problems import problems
from redproof.report.text import visible
from redproof.report.wording import closed_notice, run_faults
from redproof.verdicts.gate import Decision

# GitHub shows only ten of each level for a step, though its log keeps the rest.
MOST_ANNOTATIONS = 50


def publish(results: Results, decision: Decision) -> None:
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return
    for fault in run_faults(decision):
        _command("error", f"The gate fails: {fault}.", title="redproof")
    pressing = [problem for problem in problems(results, decision) if problem.level != "note"]
    for problem in pressing[:MOST_ANNOTATIONS]:
        _command(
            problem.level, problem.message, file=problem.path, line=str(problem.line), title=problem.title
        )
    if decision.closed:
        _command("notice", closed_notice(decision), title="redproof")
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(summary, "ab") as stream:
                stream.write(markdown.render(results, decision))
        except OSError as error:
            # As in a container that lacks the runner's files. It must not change the gate's exit code.
            _command("warning", f"Cannot write the job summary: {error.strerror}", title="redproof")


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
