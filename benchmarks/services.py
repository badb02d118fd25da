"""What an audit of a service costs, in plain runs of its tests: cold, and with `--since` after a change.

The change is one line, a `pass`, in the function of a mutant that some test runs, chosen by `--seed`.
With no project, it makes up a Django service.
"""

import argparse
import ast
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

from django_service import write_service
from measuring import REDPROOF, committed, judged_in, measure


def with_one_more_line(text, line):
    functions = (ast.FunctionDef, ast.AsyncFunctionDef)
    holders = [each for each in ast.walk(ast.parse(text)) if isinstance(each, functions)]
    body = next(each for each in holders if each.lineno < line <= each.end_lineno).body
    last, lines = body[-1], text.splitlines(keepends=True)
    start = min(each.lineno for each in (last, *getattr(last, "decorator_list", ()))) - 1
    return "".join([*lines[:start], " " * last.col_offset + "pass\n", *lines[start:]])


def compare(project, options, test_args):
    out = project.with_name(f"{project.name}-report")
    shutil.rmtree(project / ".redproof", ignore_errors=True)
    plain = measure([options.python, "-m", "pytest", "-q", *test_args], project, with_total=True)
    assert plain.status == 0, plain.output
    print(f"| Plain run | | {plain.seconds:.0f} | 1 | {plain.total_megabytes:.0f} |", flush=True)

    def audit(name, out, *more):
        command = [REDPROOF, "run", "--python", options.python, "--jobs", "2", "--out", out, *more]
        measured = measure([*command, "--", *test_args], project, limit=7200, with_total=True)
        assert measured.status in (0, 1), measured.output
        runs, megabytes = measured.seconds / plain.seconds, measured.total_megabytes
        figures = f"{len(judged_in(out))} | {measured.seconds:.0f} | {runs:.2f} | {megabytes:.0f}"
        print(f"| {name} | {figures} |", flush=True)

    audit("Cold audit", out)
    reached = [each for each in judged_in(out) if each["verdict"] != "unreached" and each["function"]]
    mutant = random.Random(options.seed).choice(reached)
    file = project / mutant["path"]
    text = file.read_text()
    try:
        file.write_text(with_one_more_line(text, mutant["line"]))
        audit(f"`--since`, after a change to `{mutant['function']}`", out / "since", "--since", "HEAD")
    finally:
        file.write_text(text)


def main():
    arguments = sys.argv[1:]
    split = arguments.index("--") if "--" in arguments else len(arguments)
    parser = argparse.ArgumentParser(description=__doc__, epilog="Arguments after -- go to pytest.")
    parser.add_argument(
        "project", nargs="?", type=Path, help="a clean checkout; the report is written beside it"
    )
    parser.add_argument("--python", default=sys.executable, type=os.path.abspath)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments[:split])
    print("| Run | Mutants | Seconds | Plain runs | All processes, MB |\n" + "|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        project = options.project or committed(write_service(Path(scratch, "service")))
        compare(project.resolve(), options, arguments[split + 1 :])


if __name__ == "__main__":
    main()
