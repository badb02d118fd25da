"""Every report of a run, made from its results alone."""

from pathlib import Path

import msgspec

from redproof.gate import Decision
from redproof.model import Results
from redproof.report import folder
from redproof.report.folder import check_destination
from redproof.stored import RESULTS_FILE

__all__ = ["check_destination", "write_reports"]


def write_reports(results: Results, decision: Decision, out: Path, previous: Results | None = None) -> Path:
    """Returns the page. `previous` is an earlier run, to show what has changed."""
    # Imported here, since commands that only print come through this package too.
    from redproof.report import junit, markdown, page, sarif, stryker

    folder.write_files(
        out,
        {
            RESULTS_FILE: msgspec.json.format(msgspec.json.encode(results), indent=1) + b"\n",
            folder.PAGE: page.render(results, decision, previous),
            folder.SUMMARY: markdown.render(results, decision),
            folder.SARIF: sarif.render(results, decision),
            folder.JUNIT: junit.render(results, decision),
            folder.STRYKER: stryker.render(results),
        },
    )
    return out / folder.PAGE
