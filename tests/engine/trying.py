"""Mutants written as text, run through the real pipeline, and through plain pytest for comparison."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

from msgspec.structs import replace

from redproof.discover.generic import GENERIC_CLASS
from redproof.model import Discovery, Edit, Mutant
from redproof.pipeline.audit import Audit
from redproof.pipeline.request import Request, open_project
from redproof.project.sources import decode, edited
from support import write_project

# The interpreter of the projects. CI also tries the oldest and the newest.
PYTHON = os.environ.get("PYTHON_UNDER_TEST", sys.executable)
# Enough bystanders that skipping tests is worth it.
PADDING = "\n".join(f"def test_padding_{number}(): pass" for number in range(3)) + "\n"


class Silent:
    def stage(self, text):
        pass

    def say(self, text):
        pass

    def advance(self, done, total, seconds_left):
        pass


class Listener(Silent):
    def __init__(self):
        self.said, self.estimates = [], []

    def say(self, text):
        self.said.append(text)

    def advance(self, done, total, seconds_left):
        self.estimates.append(seconds_left())


def as_in_a_slow_suite(monkeypatch):
    """Every shortcut is taken, however little it saves."""
    monkeypatch.setattr("redproof.execute.runners.pytest.planner.LEAST_SECONDS_FOR_SHORT_RUNS", 0)
    monkeypatch.setattr("redproof.execute.runners.pytest.planner.GENERIC_SHARE", 2)
    monkeypatch.setattr("redproof.execute.runners.pytest.routes.COSTLY_SECONDS", 0)
    monkeypatch.setattr("redproof.execute.batches._FULL", 4)
    monkeypatch.setattr("redproof.execute.screening.TESTS_PER_SET_UP", 1e9)


def mutant_of(root, change, number):
    """`change` is (old, new), in app.py, or (path, old, new). `new` may be a pair, with the twin."""
    path, old, new = change if len(change) == 3 else ("app.py", *change)
    stored = (root / path).read_bytes()
    assert stored.count(old.encode()) == 1, old
    start = stored.index(old.encode())
    texts = (new,) if isinstance(new, str) else new
    defect, *twin = (Edit(path, start, start + len(old.encode()), text) for text in texts)
    kind = "fixed-job-id" if twin else "generic"
    line = stored.count(b"\n", 0, start) + 1
    return Mutant(
        id=f"m{number}", defect=kind, path=path, line=line, function="", edits=(defect,), twin=(*twin,)
    )


def audit(root, files, *changes, progress=None, **request):
    write_project(root, files)
    mutants = tuple(mutant_of(root, change, number) for number, change in enumerate(changes))
    found = Discovery(classes=(GENERIC_CLASS,), mutants=mutants)
    request = Request(**{"jobs": 2, "use_cache": False, "python": PYTHON} | request)
    with mock.patch("redproof.pipeline.audit.find", return_value=found):
        results = Audit(open_project(root), request, progress or Silent()).run()
    return replace(results, mutants=tuple(sorted(results.mutants, key=lambda each: int(each.id[1:]))))


def verdicts(root, files, *changes, **request):
    return [str(mutant.verdict) for mutant in audit(root, files, *changes, **request).mutants]


def is_red_in_plain_pytest(root, mutant):
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(root, Path(scratch, "project")))
        (copy / mutant.path).write_bytes(
            edited(decode(mutant.path, (root / mutant.path).read_bytes()), mutant.edits)
        )
        command = [PYTHON, "-m", "pytest", "-x", "-q", "-p", "no:cacheprovider"]
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        return (
            subprocess.run(command, cwd=copy, env=environment, capture_output=True, timeout=60).returncode
            != 0
        )


def environment_with(folder, python, *packages):
    """A new virtual environment. `python` is a version or a path."""
    uv = Path(sys.executable).with_name("uv")
    subprocess.run([uv, "venv", "--quiet", "--python", python, folder], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--python", folder, *packages], check=True)
    return str(folder)


def processes_in(folder):
    import psutil

    mentions = lambda process: str(folder) in f"{process.info['cwd']} {process.info['cmdline']}"  # noqa: E731
    everything = psutil.process_iter(["cwd", "cmdline", "status"])
    return [each for each in everything if mentions(each) and each.info["status"] != psutil.STATUS_ZOMBIE]
