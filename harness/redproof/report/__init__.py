"""Every report of a run, made from its results alone."""

from pathlib import Path

import msgspec

from redproof.model import Results
from redproof.model.stored import RESULTS_FILE, PastRun, one_item_a_line
from redproof.report import folder
from redproof.report.folder import check_destination
from redproof.verdicts.gate import Decision

__all__ = ["check_destination", "write_reports"]


def write_reports(
    results: Results, decision: Decision, out: Path, previous: PastRun | Results | None = None
) -> Path:
    """Returns the page. `previous` is an earlier run, to show what has changed."""
    # Imported here, since commands that only print come through this package too.
    from redproof.report import junit, markdown, page, sarif, stryker

    folder.write_files(
        out,
        {
            RESULTS_FILE: lambda: one_item_a_line(msgspec.structs.asdict(results)),
            folder.PAGE: lambda: page.render(results, decision, previous),
            folder.SUMMARY: lambda: markdown.render(results, decision),
            folder.SARIF: lambda: sarif.render(results, decision),
            folder.JUNIT: lambda: junit.render(results, decision),
            folder.STRYKER: lambda: stryker.render(results),
        },
    )
    return out / folder.PAGE
