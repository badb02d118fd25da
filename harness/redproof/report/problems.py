"""Findings and gaps as the located messages that CI systems show, the most pressing first."""

from typing import Literal, NamedTuple

from redproof.model import GENERIC, Results
from redproof.report.wording import account, classes_of, finding_status, rerun_command
from redproof.verdicts.baseline import certain_findings, is_gap
from redproof.verdicts.gate import Decision

# An error fails the gate. A note is generic, or accepted by the baseline.
Level = Literal["error", "warning", "note"]
_LEVELS = ("error", "warning", "note")


class Problem(NamedTuple):
    # Outlives moved lines. A finding that cannot fail the gate has none.
    id: str | None
    level: Level
    defect: str
    path: str
    line: int
    title: str
    message: str
    accepted: bool


def problems(results: Results, decision: Decision) -> list[Problem]:
    found = _findings(results, decision) + _gaps(results, decision)
    return sorted(found, key=lambda problem: _LEVELS.index(problem.level))


def _findings(results: Results, decision: Decision) -> list[Problem]:
    ids = {finding: name for name, finding in certain_findings(results).items()}
    levels: dict[str, Level] = {"certain": "error", "possible": "warning", "accepted": "note"}
    return [
        Problem(
            id=ids.get(finding),
            level=levels[status],
            defect=finding.defect,
            path=finding.path,
            line=finding.line,
            title=f"{finding.defect} is {'' if finding.certain else 'possibly '}in the code now",
            message=finding.message,
            accepted=status == "accepted",
        )
        for finding in results.findings
        if (status := finding_status(finding, decision)) in levels
    ]


def _gaps(results: Results, decision: Decision) -> list[Problem]:
    classes = classes_of(results)
    accepted = {gap.id for gap in decision.accepted_gaps}
    levels: dict[str, Level] = {gap.id: "error" for gap in decision.new_gaps}
    return [
        Problem(
            id=gap.id,
            level=levels.get(gap.id, "note" if gap.id in accepted or gap.defect == GENERIC else "warning"),
            defect=gap.defect,
            path=gap.path,
            line=gap.line,
            title=f"{gap.defect}: {gap.verdict}",
            message=f"{account(gap)}\n{classes[gap.defect].remedy}\nRerun: {rerun_command(gap.id, results)}",
            accepted=gap.id in accepted,
        )
        for gap in filter(is_gap, results.mutants)
    ]
