"""What the commands print."""

from redproof.report.terminal.mutants import print_listing, print_mutant
from redproof.report.terminal.running import progress
from redproof.report.terminal.screen import print_error
from redproof.report.terminal.summary import print_demo, print_results

__all__ = [
    "print_demo",
    "print_error",
    "print_listing",
    "print_mutant",
    "print_results",
    "progress",
]
