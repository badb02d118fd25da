"""What `lint` prints: findings on standard output, in the form that editors read, and all else apart."""

import sys
from collections.abc import Sequence
from pathlib import Path

from redproof.model import Discovery, Finding
from redproof.report.terminal.screen import screen
from redproof.report.text import counted


def print_findings(root: Path, found: Discovery) -> None:
    here = Path.cwd().resolve()
    with screen() as out:
        for finding in (each for each in found.findings if each.ignored is None):
            out.line(
                f"{_shown(root / finding.path, here)}:{finding.line}:{finding.column}: ",
                (finding.defect, "red" if finding.certain else "yellow"),
                f" {finding.message}",
            )
    with screen(sys.stderr) as out:
        for note in found.notes:
            place = _shown(root / (note.path or ""), here) + (f":{note.line}" if note.line else "")
            out.line((f"{place}: {note.message}", "dim"))


def print_total(findings: Sequence[Finding], files: int) -> None:
    live = [each for each in findings if each.ignored is None]
    counts = {"certain": sum(each.certain for each in live), "suppressed": len(findings) - len(live)}
    details = "".join(f"; {number:,} {name}" for name, number in counts.items() if number)
    with screen(sys.stderr) as out:
        out.line((f"{counted(len(live), 'finding')} in {counted(files, 'source file')}{details}", "bold"))


def _shown(path: Path, here: Path) -> str:
    return str(path.relative_to(here) if path.is_relative_to(here) else path)
