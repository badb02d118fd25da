"""A cold defect audit, against applying each mutant and twin to a copy and running pytest again.

Both get the same number of workers. The plain way runs the whole suite, as the audit names every red test,
and it runs a twin only where the mutant is red. It is given the mutants for free.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import msgspec
from measuring import REDPROOF, REPOSITORY, measure

from redproof.model import Results, Verdict
from redproof.project import TOOL_FOLDERS
from redproof.project.sources import edited

SAMPLE_SUITES = (["tests/lenient"], ["tests/strict"])
NOT_COPIED = shutil.ignore_patterns(*TOOL_FOLDERS - {"__pycache__"}, ".venv", "venv", "reports")
EXPECTED_RED = {Verdict.CAUGHT: True, Verdict.PINNED: True, Verdict.MISSED: False, Verdict.UNREACHED: False}
HANG_SECONDS = 300


def audit(options, test_args, scratch):
    out = scratch / "report"
    command = [REDPROOF, "run", options.project, "--no-cache", "--python", options.python, "--out", out]
    (folder := scratch / "audit").mkdir()
    measured = measure([*command, "--jobs", str(options.jobs), "--", *test_args], folder)
    if measured.status not in (0, 1):
        sys.exit(measured.output)
    return measured, msgspec.json.decode((out / "results.json").read_bytes(), type=Results)


def rerun(options, test_args, results, edits):
    """The copy is first on the import path, so that it wins over an editable install."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(options.project, Path(scratch, "project"), symlinks=True, ignore=NOT_COPIED)
        by_path = attrgetter("path")
        for path, own in groupby(sorted(edits, key=by_path), by_path):
            (copy / path).write_bytes(edited(results.sources[path], own))
        folders = [str(copy / "src"), str(copy), os.environ.get("PYTHONPATH")]
        environment = {"PYTHONPATH": os.pathsep.join(filter(None, folders))}
        command = [options.python, "-m", "pytest", "-q", "--tb=no", *test_args]
        return measure(command, copy, environment, HANG_SECONDS)


def compare(options, test_args):
    with tempfile.TemporaryDirectory() as scratch:
        fast, results = audit(options, test_args, Path(scratch))
    mutants = [each for each in results.mutants if each.verdict != Verdict.IGNORED]

    def plainly(mutant):
        first = rerun(options, test_args, results, mutant.edits)
        needs_twin = first.status and mutant.twin
        return [first, rerun(options, test_args, results, mutant.twin)] if needs_twin else [first]

    began = time.perf_counter()
    if (unchanged := rerun(options, test_args, results, ())).status != 0:
        sys.exit(f"{unchanged.output}\nplain pytest is red on the unchanged copy")
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = list(pool.map(plainly, mutants))
    seconds = time.perf_counter() - began
    return {
        "project": options.project.name,
        "test_args": test_args,
        "mutants": len(mutants),
        "pytest_runs": 1 + sum(map(len, runs)),
        "redproof_seconds": round(fast.seconds, 1),
        "plain_seconds": round(seconds, 1),
        "ratio": round(seconds / fast.seconds, 1),
        "redproof_largest_megabytes": round(fast.megabytes),
        "plain_largest_megabytes": round(max(run.megabytes for each in runs for run in each)),
        "disagreements": [
            mutant.id
            for mutant, (first, *_) in zip(mutants, runs, strict=True)
            if any(not guard.startswith("check:") for guard in mutant.guards) or not mutant.guards
            if EXPECTED_RED.get(mutant.verdict) == (first.status == 0)
        ],
    }


def main():
    arguments = sys.argv[1:]
    split = arguments.index("--") if "--" in arguments else len(arguments)
    parser = argparse.ArgumentParser(description=__doc__, epilog="Arguments after -- go to pytest.")
    parser.add_argument("project", nargs="?", type=Path, help="default: the sample, with each of its suites")
    parser.add_argument("--python", default=sys.executable, type=os.path.abspath)
    parser.add_argument("--jobs", type=int, default=2)
    options, test_args = parser.parse_args(arguments[:split]), arguments[split + 1 :]
    suites = [test_args] if options.project or test_args else SAMPLE_SUITES
    options.project = (options.project or REPOSITORY / "sample_project").resolve()
    for suite in suites:
        print(json.dumps(compare(options, suite), indent=2), flush=True)


if __name__ == "__main__":
    main()
