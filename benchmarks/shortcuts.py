"""What each shortcut of the engine is worth: a cold run with it, and one with it alone switched off.

A shortcut is switched off by one replacement in a copy of redproof's source.
"""

import argparse
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from django_service import write_service
from measuring import REPOSITORY, environment_with, measure, unpack_sdist

from generic import SUBJECTS, programs_for, variables_for

# A run is given up once the shortcut has proved itself by this much.
ENOUGH = 1.5
PYTEST = "runners/pytest/"
HELPER_THREAD = """
import concurrent.futures, pytest
@pytest.fixture(scope="session", autouse=True)
def helper():
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        yield pool.submit(int).result()
"""
SERVICES = {
    "django": {},
    "django with a helper thread": {"conftest": HELPER_THREAD},
    "django with 480 migrations": {"migrations": 40, "bystanders": 10},
}


class Shortcut(NamedTuple):
    subject: str
    file: str
    old: str
    new: str


SHORTCUTS = {
    "warm forks": Shortcut("isodate", f"{PYTEST}planner.py", "if impact.needs_import else self", "or self"),
    "cold forks": Shortcut(
        "inflection", f"{PYTEST}routes.py", "Rung.COLD:", "Rung.COLD:\n            return"
    ),
    "direct calls": Shortcut("inflection", f"{PYTEST}probe/direct.py", "allowed = not", "allowed = 0 and"),
    "partial collection": Shortcut(
        "inflection", f"{PYTEST}probe/loop.py", "and self._server.names:", "and 0:"
    ),
    "recent controls": Shortcut("inflection", f"{PYTEST}runner.py", "SECONDS = 5", "SECONDS = 0"),
    "repeats in the fork": Shortcut("isodate", f"{PYTEST}probe/execution.py", "== 0 and (", "== -1 and ("),
    "likeliest tests first": Shortcut("isodate", "guesses.py", "in evidence.red[:1]", "in ()"),
    "stand-ins": Shortcut("cachetools", "pool.py", "_STAND_INS = 14", "_STAND_INS = 0"),
    "short runs": Shortcut("django", f"{PYTEST}planner.py", "SHORT_RUNS = 0.2", "SHORT_RUNS = 1e9"),
    "fixtures ahead": Shortcut("django", f"{PYTEST}routes.py", "SECONDS = 0.03", "SECONDS = 1e9"),
    "warming up": Shortcut("django with 480 migrations", "engine.py", "worker.runner.warm_up()", "pass"),
    "screening": Shortcut("django with a helper thread", "screening.py", "SET_UP = 1", "SET_UP = 0"),
}


def project_of(name, options, folder):
    """With the arguments and the variables that it is run with."""
    if name in SUBJECTS:
        subject, python = SUBJECTS[name], programs_for(name, options) / "python"
        project = unpack_sdist(subject.requirement, options.keep, folder)
        return project, ["--class", "generic", "--python", python], variables_for(subject)
    project = write_service(folder / "service", **SERVICES[name])
    programs = environment_with(
        options.python, options.keep / "django", ("django", "pytest-django", "celery")
    )
    return project, ["--python", programs / "python"], {}


def seconds_of(name, options, without=None, limit=900):
    """None if it took longer than the limit."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as folder:
        source = shutil.copytree(REPOSITORY / "harness", Path(scratch, "harness"))
        if without:
            file = source / "redproof/execute" / without.file
            assert file.read_text().count(without.old) == 1, without
            file.write_text(file.read_text().replace(without.old, without.new))
        project, arguments, variables = project_of(name, options, Path(folder))
        start = "import sys; sys.path.insert(0, sys.argv.pop(1)); from redproof.cli import main; exit(main())"
        command = [sys.executable, "-c", start, source, "run", "--jobs", "2", *arguments]
        measured = measure(command, project, variables, limit)
    assert measured.status in (None, 0, 1), measured.output
    return None if measured.status is None else measured.seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keep", type=Path, help="a folder for environments and downloads")
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--only", nargs="+", choices=SHORTCUTS, default=list(SHORTCUTS))
    options = parser.parse_args()
    options.keep = options.keep.absolute()

    usual = cache(lambda subject: seconds_of(subject, options))
    print("| Shortcut | Subject | Seconds | Without it |\n" + "|---" * 4 + "|")
    for name in options.only:
        subject = SHORTCUTS[name].subject
        seconds = seconds_of(subject, options, SHORTCUTS[name], ENOUGH * usual(subject))
        cost = f"{seconds / usual(subject) - 1:+.0%}" if seconds else f"over {ENOUGH - 1:+.0%}"
        print(f"| {name} | {subject} | {usual(subject):.1f} | {cost} |", flush=True)


if __name__ == "__main__":
    main()
