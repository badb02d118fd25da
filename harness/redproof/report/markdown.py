"""The run in Markdown, short enough for a job summary or a comment on a pull request."""

import re
from collections.abc import Iterator

from redproof.model import Results
from redproof.report import wording
from redproof.report.causes import ranked_groups
from redproof.report.text import code_spans, counted, one_line
from redproof.verdicts.gate import Decision

MOST_GROUPS = 8
MOST_ROWS = 15


def render(results: Results, decision: Decision) -> bytes:
    blocks = [
        f"<!-- redproof -->\n## redproof: {wording.headline(results)}",
        f"**{wording.outcome(decision)}**",
        *(f"> {_prose(spot)}" for spot in wording.blind_spots(decision)),
        *(f"> {limit}" for limit in wording.scope(results)),
        *_findings(results, decision),
        *_table(results),
        *_gaps(results, decision),
        *_closed(decision),
        *_notes(results),
    ]
    if decision.new_gaps or decision.new_findings:
        blocks.append(
            f"{wording.ACCEPT_ADVICE} with {_code(wording.accept_options(decision))}, and commit the file."
        )
    return ("\n\n".join(blocks) + "\n").encode()


def _findings(results: Results, decision: Decision) -> Iterator[str]:
    if results.findings:
        yield "### Defects in the code now"
        yield _list(
            [
                f"{_code(wording.place(finding))} {_code(finding.defect)} "
                + _prose(f"{finding.message} ({wording.finding_status(finding, decision)})")
                for finding in wording.pressing_findings(results, decision)
            ]
        )


def _table(results: Results) -> Iterator[str]:
    verdicts = list(wording.tally(results.mutants))
    rows = [["Class", *verdicts], ["---", *["---:"] * len(verdicts)]]
    for defect, mutants in wording.by_class(results).items():
        counts = wording.tally(mutants)
        rows.append([_escaped(defect), *(str(counts.get(verdict, "")) for verdict in verdicts)])
    if verdicts:
        yield "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _gaps(results: Results, decision: Decision) -> Iterator[str]:
    groups = ranked_groups(results, decision)
    for rank, group in enumerate(groups[:MOST_GROUPS], 1):
        cause, rows = group.cause, group.rows
        made = f"Made at {_code(cause.made_at)}. " if cause.made_at else ""
        yield f"### {rank}. {_prose(cause.title)}"
        yield f"{group.size}. {made}{_prose(cause.advice)}"
        yield _list(
            [
                f"{_code(wording.place(gap))} **{gap.verdict}** {_code(gap.defect)} {_prose(summary)} "
                + _code(gap.id)
                for gap, summary in ((row.first, row.summary) for row in rows[:MOST_ROWS])
            ],
            len(rows),
        )
    if rest := groups[MOST_GROUPS:]:
        yield f"The HTML report has {counted(sum(len(group.gaps) for group in rest), 'more gap')}."


def _closed(decision: Decision) -> Iterator[str]:
    if decision.closed:
        yield f"### Closed\n\n{wording.closed_notice(decision)}"
        yield _list([_code(f"{entry.path} {entry.function} {entry.defect}") for entry in decision.closed])


def _notes(results: Results) -> Iterator[str]:
    if results.notes:
        yield "### Notes"
        yield _list([_prose(wording.noted(note)) for note in wording.pressing_notes(results.notes)])


def _list(items: list[str], total: int = 0) -> str:
    more = max(total, len(items)) - MOST_ROWS
    return "\n".join(f"- {item}" for item in items[:MOST_ROWS] + [f"and {more:,} more"] * (more > 0))


def _prose(text: str) -> str:
    """Keeps the names between backticks as code; all else is literal."""
    pieces = code_spans(one_line(text).strip())
    return "".join(_code(piece) if is_code else _escaped(piece) for piece, is_code in pieces)


def _escaped(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", one_line(text))


def _code(text: str) -> str:
    text = one_line(text, 300)
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence, padding = "`" * (longest + 1), " " * bool(longest)
    return f"{fence}{padding}{text}{padding}{fence}"
