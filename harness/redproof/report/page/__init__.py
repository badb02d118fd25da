"""The HTML report. Its summaries are rendered here; its script builds a mutant's view when asked for one."""

from redproof.model import Results
from redproof.model.stored import PastRun
from redproof.report import wording
from redproof.report.causes import ranked_groups
from redproof.report.page import guards, history, matrix, payload
from redproof.report.page.rendering import render_template
from redproof.verdicts.gate import Decision

# Other people's text cannot forge it, since their `<` is escaped.
_DATA_ELEMENT = b'<script type="application/json" id="data">'


def render(results: Results, decision: Decision, previous: PastRun | Results | None = None) -> bytes:
    groups = ranked_groups(results, decision)
    changes = history.compare(previous, results) if previous else None
    records = guards.records(results)
    page = render_template(
        "report.html",
        results=results,
        decision=decision,
        classes=wording.classes_of(results),
        by_class=wording.by_class(results),
        groups=groups,
        changes=changes,
        guards=guards.sorted_by_worth(records),
        matrix=matrix.build(records, results),
    )
    # Set in afterwards, because a template would copy these megabytes several times.
    before, element, after = page.partition(_DATA_ELEMENT)
    return b"".join((before, element, payload.encode(results, decision, groups, changes), after))
