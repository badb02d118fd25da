"""What the benchmarks share: timing a whole process, environments, and sdists."""

import itertools
import json
import os
import shutil
import subprocess
import sys
import tarfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

REPOSITORY = Path(__file__).parents[1]
REDPROOF = Path(sys.executable).with_name("redproof")


class Measured(NamedTuple):
    seconds: float
    # The resident size of the largest process.
    megabytes: float
    # None where it did not finish in time.
    status: int | None
    output: str
    # The most that all of its processes took together, with shared pages counted once. Only if asked for.
    total_megabytes: float = 0.0


def measure(command, folder, environment=None, limit=1800, *, with_total=False):
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    log = Path(folder).with_name("benchmark.log")
    began, largest, total, looks = time.perf_counter(), 0, 0, itertools.count()
    with open(log, "wb") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=variables | (environment or {}), stdout=output, stderr=output
        )
    while time.perf_counter() - began < limit:
        try:
            status = process.wait(0.25)
            break
        except subprocess.TimeoutExpired:
            largest = max([largest, *map(_resident, _family(process.pid))])
            if with_total and next(looks) % 12 == 0:  # it is slow to read
                total = max(total, sum(map(_proportional, _family(process.pid))))
    else:
        status = None
        for each in _family(process.pid):
            with suppress(psutil.Error):
                each.kill()
    seconds = time.perf_counter() - began
    return Measured(seconds, largest / 1e6, status, log.read_text(errors="replace"), total / 1e6)


def _family(pid):
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    return []


def _resident(process):
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def _proportional(process):
    with suppress(psutil.Error):
        return process.memory_full_info().pss
    return 0


def environment_with(python, folder, packages):
    """The folder of the programs of a virtual environment. One that exists already is kept."""
    if not folder.exists():
        uv = [Path(sys.executable).with_name("uv"), "--quiet"]
        subprocess.run([*uv, "venv", "--python", python, folder], check=True)
        subprocess.run(
            [*uv, "pip", "install", "--compile-bytecode", "--python", folder, *packages], check=True
        )
    return folder / "bin"


def unpack_sdist(requirement, downloads, folder):
    kept = downloads / requirement
    if not kept.exists():
        name = requirement.partition("==")[0]
        download = ["download", "--quiet", "--no-deps", "--no-binary", name, "--dest", kept, requirement]
        subprocess.run([sys.executable, "-m", "pip", *download], check=True)
    with tarfile.open(next(kept.glob("*.tar.gz"))) as archive:
        archive.extractall(folder, filter="data")
    return next(folder.iterdir())


def judged_in(report):
    return json.loads((report / "results.json").read_bytes())["mutants"]


def committed_sample(project):
    """A copy of the sample, as a repository with one commit."""
    ignored = shutil.ignore_patterns("node_modules", ".redproof")
    shutil.copytree(REPOSITORY / "sample_project", project, ignore=ignored)
    return committed(project)


def committed(project):
    git = ["git", "-C", project, "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *command], check=True)
    return project
