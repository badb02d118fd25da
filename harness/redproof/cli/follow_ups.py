"""Commands to suggest after a run, with the options that the user typed for it."""

import shlex
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from redproof.model import Results
from redproof.report.terminal.summary import FollowUps
from redproof.report.wording import USUAL_BASELINE


def follow_ups(options: Namespace, results: Results) -> FollowUps:
    given = vars(options)
    project = [] if given.get("project", Path()) == Path() else [str(options.project)]

    def typed(*names: str) -> list[str]:
        return [word for name in names if given.get(name) for word in (f"--{name}", str(given[name]))]

    def command(*words: str, test_args: Sequence[str] = ()) -> str:
        return shlex.join(["redproof", *words, *(["--", *test_args] if test_args else [])])

    def rerun(mutant: str) -> str:
        words = "run", *project, "--only", mutant, *typed("python", "settings")
        return command(*words, test_args=results.test_args)

    baseline = [] if options.baseline else ["--baseline", USUAL_BASELINE]
    return FollowUps(
        accept=command(*options.own_words, *baseline, "--update-baseline", test_args=options.test_args),
        show=lambda mutant: command("show", mutant, *project, *typed("settings", "out")),
        # `run` does not know a fix that was named to `replay`.
        rerun=None if given.get("fixes") else rerun,
    )
