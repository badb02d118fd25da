"""Generic mutants a second: redproof, mutmut and irradiate, one after the other, cold, with two workers."""

import argparse
import json
import re
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from measuring import REDPROOF, environment_with, judged_in, measure, unpack_sdist

TOOLS = ("mutmut==3.10.0", "irradiate")
# mutmut's exit codes for a mutant that it did not run.
NOT_RUN = (None, 5, 33, 34)


class Subject(NamedTuple):
    requirement: str
    source: str
    tests: str
    needs: tuple[str, ...] = ()


SUBJECTS = {
    "schedule": Subject("schedule==1.2.2", "schedule", "test_schedule.py"),
    "inflection": Subject("inflection==0.6.1", "inflection", "test_inflection.py"),
    "cachetools": Subject("cachetools==8.0.5", "src", "tests"),
    "humanize": Subject("humanize==4.17.0", "src", "tests", ("freezegun", "pytest-codspeed")),
    "isodate": Subject("isodate==0.7.2", "src", "tests"),
    # The engine was not tuned on these.
    "parse": Subject("parse==1.20.2", "parse.py", "tests"),
    "w3lib": Subject("w3lib==2.3.1", "w3lib", "tests"),
    "rfc3986": Subject("rfc3986==2.0.0", "src", "tests"),
    "webcolors": Subject("webcolors==24.11.1", "src", "tests"),
}


def redproof(programs, subject, project, run):
    measured = run([REDPROOF, "run", "--class", "generic", "--jobs", "2", "--python", programs / "python"])
    judged = judged_in(project / "reports/redproof") if measured.status in (0, 1) else []
    return measured, sum(mutant["verdict"] != "unreached" for mutant in judged)


def mutmut(programs, subject, project, run):
    with open(project / "pyproject.toml", "a") as settings:
        settings.write(
            f'\n[tool.mutmut]\nsource_paths = ["{subject.source}"]\nalso_copy = ["{subject.tests}"]\n'
        )
    measured = run([programs / "mutmut", "run", "--max-children", "2"])
    files = (json.loads(file.read_bytes()) for file in project.glob("mutants/**/*.meta"))
    return measured, sum(code not in NOT_RUN for file in files for code in file["exit_code_by_key"].values())


def irradiate(programs, subject, project, run):
    options = ["--tests-dir", subject.tests, "--workers", "2", "--python", programs / "python"]
    measured = run([programs / "irradiate", "run", subject.source, *options, "--pytest-args=--tb=no"])
    counts = re.findall(r"(?:Killed|Survived|Timeout):\s+(\d+)", measured.output)
    return measured, sum(map(int, counts))


def programs_for(name, options):
    needs = SUBJECTS[name].needs
    environment = options.keep / f"{Path(options.python).resolve().name}-{name if needs else 'bare'}"
    return environment_with(options.python, environment, (*TOOLS, *needs))


def variables_for(subject):
    return {"PYTHONPATH": "src"} if subject.source == "src" else {}


def rate_of(tool, name, options):
    subject, programs = SUBJECTS[name], programs_for(name, options)
    with tempfile.TemporaryDirectory() as folder:
        project = unpack_sdist(subject.requirement, options.keep, Path(folder))
        variables = variables_for(subject)
        measured, count = tool(
            programs, subject, project, lambda command: measure(command, project, variables, options.limit)
        )
    if measured.status is None or not count:
        print(f"| {name} | {tool.__name__} | did not finish | {measured.seconds:.1f} | | |", flush=True)
        print(measured.output[-600:], file=sys.stderr)
        return None
    rate = count / measured.seconds
    figures = f"{count} | {measured.seconds:.1f} | {rate:.1f} | {measured.megabytes:.0f}"
    print(f"| {name} | {tool.__name__} | {figures} |", flush=True)
    return rate


def main():
    tools = {tool.__name__: tool for tool in (redproof, mutmut, irradiate)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keep", type=Path, help="a folder for environments and downloads")
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--subjects", nargs="+", choices=SUBJECTS, default=list(SUBJECTS))
    parser.add_argument("--tools", nargs="+", choices=tools, default=list(tools))
    parser.add_argument("--limit", type=float, default=900, help="seconds that one run may take")
    options = parser.parse_args()
    options.keep = options.keep.absolute()

    print("| Subject | Tool | Mutants run | Seconds | A second | Largest process, MB |\n" + "|---" * 6 + "|")
    rates = [
        {tool: rate_of(tools[tool], name, options) for tool in options.tools} for name in options.subjects
    ]
    for peer in set(options.tools) - {"redproof"}:
        if ratios := [each["redproof"] / each[peer] for each in rates if each.get("redproof") and each[peer]]:
            listed = ", ".join(f"{ratio:.1f}" for ratio in ratios)
            print(f"Against {peer}: {listed}; geometric mean {statistics.geometric_mean(ratios):.1f}")


if __name__ == "__main__":
    main()
