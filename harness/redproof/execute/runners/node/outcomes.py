"""Turns the journal of a run into named tests and failures."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from redproof.execute.runners.node.journal import Event, Journal, Red
from redproof.execute.runners.node.session import Ending
from redproof.execute.scrub import scrubbed
from redproof.execute.suite import Run
from redproof.model import Failure

# The names of the tests of each file and project, in their order.
Lineups = dict[tuple[str, str], list[str]]

# Stands for a test file where it is not known which one is to blame.
_THE_RUN = "the test run"
_STRAY = "unhandled error"
_COMPILER_ERRORS = {"TSError", "TypeCheckError", "RollupError", "RolldownError"}
_COMPILER_SAYS = re.compile(
    r"\A(Transform failed|Parse failure|Failed to parse source|Jest encountered an unexpected token)"
    r"|\A\S.*?\berror TS\d+:|\A/.*\.[cm]?[jt]sx?: .* \(\d+:\d+\)"
)


def file_of(test: str) -> str:
    return test.partition("::")[0]


def relative(file: str, root: Path) -> str:
    return os.path.relpath(file, root) if file else ""


def names_in(outcome: Event, root: Path) -> list[str]:
    """Tests may share a title, so the later ones are numbered."""
    seen: Counter[str] = Counter()
    names = []
    for titles in outcome.ran:
        name = _name(outcome, titles, root)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def lineups(journal: Journal, root: Path) -> Lineups:
    return {(relative(each.file, root), each.project): names_in(each, root) for each in _outcomes(journal)}


def as_surveyed(run: Run, now: Lineups, surveyed: Lineups) -> Run:
    """A title that varies from run to run, as with a random id in it, goes by its place."""
    renamed = {
        new: old
        for file, names in now.items()
        if len(names) == len(before := surveyed.get(file, [])) and names != before
        for new, old in zip(names, before, strict=True)
        if new not in before and old not in names
    }
    red = tuple(replace(each, test=renamed.get(each.test, each.test)) for each in run.red)
    return replace(run, red=red, passed=tuple(renamed.get(test, test) for test in run.passed))


def run_of(ending: Ending, root: Path) -> Run:
    journal = ending.journal
    if problem := _problem(ending):
        return Run(complete=False, problem=scrubbed(problem, root))
    red = failures(journal, root)
    culprit = _unfinished_file(journal, root)
    status = next((event.status for event in reversed(journal.of("exit"))), ending.status)
    if not journal.complete and not ending.hang and status:
        red.append(
            Failure(test=culprit, exception="crash", message=f"the process ended with status {status}")
        )
    failed = {failure.test for failure in red}
    ran = [name for outcome in _outcomes(journal) for name in names_in(outcome, root)]
    return Run(
        red=tuple(red),
        passed=tuple(name for name in ran if name not in failed),
        complete=journal.complete and not any(failure.collecting for failure in red),
        hang=ending.hang and f"{culprit} {ending.hang}",
        hung_test=culprit if ending.hang else "",
    )


def joined(runs: Sequence[Run]) -> Run:
    """Runs of different test files, as one."""
    if broken := next((run for run in runs if run.problem or run.refused), None):
        return broken
    hung = next((run for run in runs if run.hang), Run())
    return Run(
        red=tuple(sorted((red for run in runs for red in run.red), key=lambda red: file_of(red.test))),
        passed=tuple(test for run in runs for test in run.passed),
        complete=all(run.complete for run in runs),
        hang=hung.hang,
        hung_test=hung.hung_test,
        isolated=all(run.isolated for run in runs if run.red or run.hang),
    )


def failures(journal: Journal, root: Path) -> list[Failure]:
    found: dict[str, Failure] = {}
    for event in (*_outcomes(journal), *journal.of("stray")):
        names = names_in(event, root)
        for red in event.red:
            titles = (_STRAY,) if event.kind == "stray" else red.titles
            name = _name(event, titles, root) if red.place is None else names[red.place]
            failure = Failure(
                test=name,
                exception=red.exception,
                message=scrubbed(red.message, root),
                path=relative(event.file, root) if red.line else None,
                line=red.line,
                collecting=not titles and not names,
            )
            found.setdefault(name, failure)
    return list(found.values())


def _outcomes(journal: Journal) -> list[Event]:
    """Files finish in any order."""
    return sorted(journal.of("outcome"), key=lambda outcome: (outcome.file, outcome.project))


def _name(event: Event, titles: tuple[str, ...], root: Path) -> str:
    file = relative(event.file, root) or _THE_RUN
    parts = (f"[{event.project}]", *titles) if event.project else titles
    return f"{file}::{' > '.join(parts)}" if parts else file


def _problem(ending: Ending) -> str:
    journal = ending.journal
    for event in journal.of("outcome", "stray"):
        for red in event.red:
            if _is_from_a_compiler(red, loading=event.kind == "outcome" and not event.ran):
                return f"it does not compile: {red.message}"
    if refused := journal.of("refused"):
        return f"the test framework gave up: {refused[0].message}"
    if not journal.of("hello") and not ending.hang:
        return f"the test script failed before any test ran: {_last_lines(ending.output)}"
    return ""


def _is_from_a_compiler(red: Red, *, loading: bool) -> bool:
    if red.compiling or red.exception in _COMPILER_ERRORS:
        return True
    if red.exception == "AssertionError":
        return False
    is_syntax = loading and red.exception == "SyntaxError" and "JSON" not in red.message
    return is_syntax or bool(_COMPILER_SAYS.search(red.message))


def _unfinished_file(journal: Journal, root: Path) -> str:
    running = {event.file for event in journal.of("began")} - {event.file for event in journal.of("outcome")}
    return relative(running.pop(), root) if len(running) == 1 else _THE_RUN


def _last_lines(output: str) -> str:
    return "\n".join([line for line in output.splitlines() if line.strip()][-3:])
