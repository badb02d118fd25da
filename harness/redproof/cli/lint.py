"""`redproof lint`."""

from argparse import Namespace
from pathlib import Path

from redproof.model.errors import Exit
from redproof.pipeline.sweep import sweep_paths
from redproof.report.terminal.findings import print_findings, print_total


def main(options: Namespace) -> Exit:
    swept = list(sweep_paths(options.paths or [Path()], options.classes, options.settings))
    for root, _, found in swept:
        print_findings(root, found)
    findings = [finding for each in swept for finding in each.found.findings]
    print_total(findings, sum(each.files for each in swept))
    return Exit.GATE_FAILED if any(each.ignored is None for each in findings) else Exit.PASSED
