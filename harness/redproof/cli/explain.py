"""`redproof explain`."""

from argparse import Namespace

from redproof.model.errors import Exit
from redproof.pipeline.catalogue import described, explained
from redproof.pipeline.request import open_project
from redproof.report.terminal.catalogue import print_catalogue, print_entry


def main(options: Namespace) -> Exit:
    project = open_project(options.project, options.settings)
    if options.name is None:
        print_catalogue(described(project))
    else:
        print_entry(explained(project, options.name))
    return Exit.PASSED
