"""`redproof list`."""

from argparse import Namespace

from redproof.model.errors import Exit
from redproof.pipeline.finding import check_class_names, find
from redproof.pipeline.request import Request, open_project
from redproof.report import terminal


def main(options: Namespace) -> Exit:
    project = open_project(options.project, options.settings)
    request = Request(classes=tuple(options.classes), generic=options.generic)
    check_class_names(project, request)
    terminal.print_listing(find(project, request))
    return Exit.PASSED
