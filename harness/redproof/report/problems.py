"""Findings and gaps as the located messages that CI systems show, the most pressing first."""

from typing import Literal, NamedTuple

from redproof.model import GENERIC, Results
from redproof.report.causes import ranked_groups
from redproof.report.wording import account, classes_of, rerun_command
from redproof.verdicts.gaps import live_findings
from redproof.verdicts.gate import Decision

# An error fails the gate. A note is generic.
Level = Literal["error", "warning", "note"]
_LEVELS = ("error", "warning", "note")


class Problem(NamedTuple):
    # Outlives moved lines.
    id: str
    level: Level
    defect: str
    # From the top of the repository.
    path: str
    line: int
    title: str
    message: str


def problems(results: Results, decision: Decision) -> list[Problem]:
    """Without what the baseline accepts."""
    found = _findings(results, decision) + _gaps(results, decision)
    return sorted(found, key=lambda problem: (_LEVELS.index(problem.level), problem.path, problem.line))


def _findings(results: Results, decision: Decision) -> list[Problem]:
    return [
        Problem(
            id=name,
            level="error" if finding in decision.new_findings else "warning",
            defect=finding.defect,
            path=results.folder + finding.path,
            line=finding.line,
            title=f"{finding.defect} is {'' if finding.certain else 'possibly '}in the code now",
            message=finding.message,
        )
        for name, finding in live_findings(results).items()
        if finding not in decision.accepted_findings
    ]


def _gaps(results: Results, decision: Decision) -> list[Problem]:
    accepted, failing = ({gap.id for gap in gaps} for gaps in (decision.accepted_gaps, decision.new_gaps))
    remedies = {name: defect.remedy for name, defect in classes_of(results).items()}
    rows = ((row.first, row.summary) for group in ranked_groups(results, decision) for row in group.rows)
    return [
        Problem(
            id=gap.id,
            level="error" if gap.id in failing else "note" if gap.defect == GENERIC else "warning",
            defect=gap.defect,
            path=results.folder + gap.path,
            line=gap.line,
            title=f"{gap.defect}: {gap.verdict}",
            message="\n".join(
                (account(gap, summary), remedies[gap.defect], f"Rerun: {rerun_command(gap.id, results)}")
            ),
        )
        for gap, summary in rows
        if gap.id not in accepted
    ]
