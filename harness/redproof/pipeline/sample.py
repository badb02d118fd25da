"""The sample service: a copy of it, and the incident's harm played on its mutants."""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import msgspec

from redproof.model import Mutant, Record, Results
from redproof.model.errors import NothingJudgedError, UsageError
from redproof.project import TOOL_FOLDERS
from redproof.project.settings import read_toml
from redproof.project.sources import edited
from redproof.report.demo import Chapter, Step

_PACKAGE = Path(__file__).parents[1]
# Inside the package in a wheel, beside it in a checkout.
_PLACES = (_PACKAGE / "sample_project", _PACKAGE.parents[1] / "sample_project")
_NEEDS = ("bullmq", "fakeredis", "lupa", "pytest_asyncio")


class _Played(Record, frozen=True):
    harmed: bool
    steps: tuple[Step, ...]


def require_demo_extra() -> None:
    if missing := [name for name in _NEEDS if not importlib.util.find_spec(name)]:
        raise UsageError(
            f"the demo needs {', '.join(missing)}; install redproof with its `demo` extra."
            " In its clone: `pipx install --force --python 3.14 '.[demo]'`, or `pip install '.[demo]'`"
        )


def copy_sample(destination: Path) -> Path:
    if destination.exists() and (not destination.is_dir() or any(destination.iterdir())):
        raise UsageError(f"{destination} is in the way; name a new or empty folder for the sample")
    left_out = shutil.ignore_patterns(*TOOL_FOLDERS, "typescript", "reports", ".venv")
    sample = next(place for place in _PLACES if place.is_dir())
    return shutil.copytree(sample, destination, ignore=left_out, dirs_exist_ok=True)


def chapters(sample: Path, results: Results) -> Iterator[Chapter]:
    for defect, story in read_toml(sample / "incident" / "stories.toml").items():
        site = defect, story["path"], story["function"]
        mutants = (each for each in results.mutants if (each.defect, each.path, each.function) == site)
        played = ((mutant, _play(mutant, results)) for mutant in mutants)
        chapter = next((Chapter(mutant.id, seen.steps) for mutant, seen in played if seen.harmed), None)
        if not chapter:
            raise NothingJudgedError(f"no {defect} mutant of the sample did the harm that its story tells")
        yield chapter


def _play(mutant: Mutant, results: Results) -> _Played:
    with tempfile.TemporaryDirectory(prefix="redproof-") as scratch:
        copy = copy_sample(Path(scratch))
        for path in {edit.path for edit in mutant.edits}:
            edits = [edit for edit in mutant.edits if edit.path == path]
            (copy / path).write_bytes(edited(results.sources[path], edits))
        command = [sys.executable, "-m", "incident", mutant.defect]
        output = subprocess.run(command, cwd=copy, capture_output=True, check=True).stdout
    return msgspec.json.decode(output, type=_Played)
