"""The output folder: which files in it are ours, and so may be replaced."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from redproof.model.errors import UsageError
from redproof.model.stored import DRAFT_PREFIX, RESULTS_FILE, write_atomically

PAGE = "index.html"
SUMMARY = "summary.md"
SARIF = "results.sarif"
JUNIT = "junit.xml"
STRYKER = "mutation-report.json"
MARK = ".redproof-report"

# Each of our files shows its signature within its opening.
_OPENING = 4096
_SIGNATURES = {
    RESULTS_FILE: rb'"format":\s*\d+,\s*"project":',
    PAGE: rb'<meta name="generator" content="redproof">',
    SUMMARY: rb"<!-- redproof -->",
    SARIF: rb'"driver":\s*\{\s*"name":\s*"redproof"',
    JUNIT: rb'<testsuites name="redproof"',
    STRYKER: rb'"framework":\s*\{\s*"name":\s*"redproof"',
}


def check_destination(out: Path) -> None:
    """Raises UsageError unless reports can go into `out` without replacing anyone else's file."""
    existing = next(place for place in (out, *out.absolute().parents) if os.path.lexists(place))
    if not os.path.isdir(existing):
        raise UsageError(f"cannot write reports to {out}: {existing} is not a folder")
    if not os.access(existing, os.R_OK | os.W_OK | os.X_OK):
        raise UsageError(f"cannot write reports to {out}: no permission for {existing}")
    for file in (out / name for name in _SIGNATURES):
        # Results that were cut short, as by a cancelled download, must not block the next run.
        expendable = file.name == RESULTS_FILE and (out / MARK).exists()
        if os.path.lexists(file) and not expendable and not _is_signed(file):
            raise UsageError(
                f"{file} was not written by redproof; move it, or choose another folder with --out"
            )


def write_files(out: Path, files: Mapping[str, Callable[[], bytes | Iterable[bytes]]]) -> None:
    """Each file is made only when the one before it is written, to keep memory low."""
    check_destination(out)
    # The mark keeps a folder out of the copies that tests run in, so it must hold nothing of the user's.
    if not out.exists() or all(map(_is_ours, out.iterdir())):
        write_atomically(out / MARK, b"")
    for name, make in files.items():
        write_atomically(out / name, make())


def _is_ours(entry: Path) -> bool:
    return entry.name in _SIGNATURES or entry.name.startswith(DRAFT_PREFIX) or os.path.exists(entry / MARK)


def _is_signed(file: Path) -> bool:
    if not file.is_file() or not os.access(file, os.R_OK):
        return False
    with file.open("rb") as stream:
        return bool(re.search(_SIGNATURES[file.name], stream.read(_OPENING)))
