"""The `redproof` command. Each subcommand is a module with a `main(options)`, imported when it is used."""

import importlib
import os
import signal
import sys
from collections.abc import Sequence

from redproof.cli.arguments import parse
from redproof.model.errors import Exit, RedproofError


def main(argv: Sequence[str] | None = None) -> int:
    options = parse(sys.argv[1:] if argv is None else argv)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return int(importlib.import_module(f"redproof.cli.{options.module}").main(options))
    except RedproofError as error:
        from redproof.report.terminal import print_error

        print_error(str(error))
        return error.exit
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except BrokenPipeError:  # as in `redproof list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.INTERRUPTED
