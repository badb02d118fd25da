"""`redproof demo`."""

import os
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from redproof import report
from redproof.model import Results
from redproof.model.errors import Exit
from redproof.pipeline.audit import Audit
from redproof.pipeline.request import Request, open_project
from redproof.pipeline.sample import chapters, copy_sample, require_demo_extra
from redproof.report import terminal
from redproof.report.demo import write_demo
from redproof.verdicts.gate import decide

# Meant for the user's own projects and servers, which the demo must leave alone.
_NOT_FOR_THE_SAMPLE = ("REDIS_URL", "PYTEST_ADDOPTS")


def main(options: Namespace) -> Exit:
    require_demo_extra()
    out: Path = options.out
    for folder in (out, out / "lenient", out / "strict"):
        report.check_destination(folder)
    if options.lab:
        copy_sample(options.lab)
    for name in _NOT_FOR_THE_SAMPLE:
        os.environ.pop(name, None)

    with tempfile.TemporaryDirectory(prefix="redproof-") as scratch:
        sample = copy_sample(Path(scratch, "sample_project"))
        lenient = _audit(sample, "lenient", options.jobs)
        strict = _audit(sample, "strict", options.jobs)
        index = write_demo(out, lenient, strict, list(chapters(sample, strict)), sample)
    for suite, results in (("lenient", lenient), ("strict", strict)):
        report.write_reports(results, decide(results), out / suite)
    terminal.print_demo(lenient, strict, index)
    if options.lab:
        print(f"Lab: {options.lab / 'LAB.md'}")
    return Exit.PASSED


def _audit(sample: Path, suite: str, jobs: int) -> Results:
    own_settings = sample / f"{suite}.toml"
    project = open_project(sample, own_settings if own_settings.exists() else None)
    request = Request(python=sys.executable, test_args=(f"tests/{suite}",), jobs=jobs, use_cache=False)
    with terminal.progress() as progress:
        progress.stage(f"The {suite} suite")
        results = Audit(project, request, progress).run()
    if results.partial:
        raise KeyboardInterrupt
    return results
