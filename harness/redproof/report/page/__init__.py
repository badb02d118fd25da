"""The HTML report. Its summaries are rendered here; its script builds a mutant's view when asked for one."""

from redproof.gate import Decision
from redproof.model import Results
from redproof.report import wording
from redproof.report.causes import ranked_groups
from redproof.report.page import guards, history, matrix, payload
from redproof.report.page.rendering import render_template


def render(results: Results, decision: Decision, previous: Results | None = None) -> bytes:
    groups = ranked_groups(results, decision)
    changes = history.compare(previous, results) if previous else None
    records = guards.records(results)
    return render_template(
        "report.html",
        results=results,
        decision=decision,
        classes=wording.classes_of(results),
        by_class=wording.by_class(results),
        groups=groups,
        changes=changes,
        guards=guards.sorted_by_worth(records),
        matrix=matrix.build(records, results),
        payload=payload.encode(results, decision, groups, changes),
    )
