"""`redproof merge`."""

from argparse import Namespace
from pathlib import Path

from redproof.cli.conclusion import Conclusion
from redproof.model.errors import Exit
from redproof.model.stored import read_results
from redproof.project.settings import load_settings
from redproof.verdicts import shards


def main(options: Namespace) -> Exit:
    conclusion = Conclusion(options, options.out, load_settings(Path()).fail_under)
    return conclusion.reach(shards.merge([read_results(part) for part in options.parts]))
