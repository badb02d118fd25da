"""The `redproof` command. Each subcommand is a module with a `main(options)`, imported when it is used."""

import errno
import importlib
import os
import signal
import sys
from collections.abc import Sequence

from redproof.cli.arguments import parse
from redproof.model.errors import Exit, RedproofError, UsageError


def main(argv: Sequence[str] | None = None) -> int:
    options = parse(sys.argv[1:] if argv is None else argv)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return int(importlib.import_module(f"redproof.cli.{options.module}").main(options))
    except RedproofError as error:
        return _fail(error)
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except BrokenPipeError:  # as in `redproof list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.INTERRUPTED
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        folder = os.environ.get("TMPDIR", "the temporary folder")
        return _fail(
            UsageError(
                f"the disk is full. Each worker needs a copy of the project in {folder}:"
                " free some room, lower --jobs, or set TMPDIR"
            )
        )


def _fail(error: RedproofError) -> int:
    from redproof.report.terminal import print_error

    print_error(str(error))
    return error.exit
