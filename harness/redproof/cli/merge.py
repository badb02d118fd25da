"""`redproof merge`."""

from argparse import Namespace
from pathlib import Path

from redproof import shards
from redproof.cli.conclusion import Conclusion
from redproof.errors import Exit
from redproof.settings import load_settings
from redproof.stored import read_results


def main(options: Namespace) -> Exit:
    conclusion = Conclusion(options, options.out, load_settings(Path()).fail_under)
    return conclusion.reach(shards.merge([read_results(part) for part in options.parts]), Path.cwd())
