"""`--since` with no cache, on a one-line change to each function of the sample in turn."""

import ast
import statistics
import tempfile
from pathlib import Path

from measuring import REDPROOF, committed_sample, judged_in, measure


def one_line_changes(text):
    """The text with a `pass` before the last statement of one function, for each function."""
    lines = text.splitlines(keepends=True)
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.body[-1].lineno > node.lineno:
            at, indent = node.body[-1].lineno - 1, " " * node.body[-1].col_offset
            yield "".join([*lines[:at], f"{indent}pass\n", *lines[at:]])


def runs(project, suite):
    for file in sorted(project.glob("answers/*.py")):
        text = file.read_text()
        for changed in one_line_changes(text):
            file.write_text(changed)
            command = [REDPROOF, "run", "--jobs", "2", "--since", "HEAD", "--no-cache", "--", suite]
            measured = measure(command, project)
            assert measured.status in (0, 1), measured.output
            yield measured.seconds, len(judged_in(project / "reports/redproof"))
        file.write_text(text)


if __name__ == "__main__":
    print("| Suite | Changes | Mutants, median | Under 3 s | Seconds, median | Worst |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        project = committed_sample(Path(scratch, "sample"))
        for suite in ("lenient", "strict"):
            seconds, mutants = zip(*runs(project, f"tests/{suite}"), strict=True)
            quick, usual = sum(each < 3 for each in seconds), statistics.median(seconds)
            counts = f"{len(seconds)} | {statistics.median_high(mutants)} | {quick}"
            print(f"| {suite} | {counts} | {usual:.1f} | {max(seconds):.1f} |", flush=True)
