import io
import re
import sys
from pathlib import Path

import pytest

from gate.records import CLASSES, mutant, run
from redproof.cli.arguments import parse
from redproof.cli.follow_ups import follow_ups
from redproof.model import Accepted, Baseline, Discovery, Mutant
from redproof.report import terminal
from redproof.verdicts.gate import decide
from report.runs import REAL, hostile, large, ordinary


@pytest.fixture(autouse=True)
def plain(monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def printed(capsys, results, **gate):
    suggested = follow_ups(parse(["run"]), results)
    terminal.print_results(results, decide(results, **gate), Path("reports/index.html"), suggested)
    return capsys.readouterr().out


def test_findings_come_first_then_the_table_the_gaps_and_the_gate(capsys):
    out = printed(capsys, ordinary())
    landmarks = ["shop/jobs.py:10:1: colon-job-id", "caught  pinned", "shop/jobs.py:13  missed"]
    landmarks += [
        "Remedy of swallowed-catch.",
        "redproof run --only pinned1 -- -k 'not slow'",
        "not be traced",
    ]
    landmarks += ["The gate fails", "--update-baseline", "reports/index.html"]
    assert sorted(landmarks, key=out.index) == landmarks
    assert re.search(r"colon-job-id +1 +1 +- +- +- +yes", out)


def test_accepted_gaps_are_counted_and_closed_ones_named(capsys):
    entries = (
        Accepted(site="", path=f"{name}.py", defect="colon-job-id", id=name) for name in ("known", "mended")
    )
    out = printed(capsys, run(mutant("known"), mutant("mended", "caught")), baseline=Baseline(tuple(entries)))
    assert "The gate passes. The baseline accepts 1 known gap." in out
    assert "mended.py" in out
    assert "shop/jobs.py:1" not in out


def test_every_failing_gap_is_listed_however_many_generic_ones_there_are(capsys):
    results = large(3000)
    out = printed(capsys, results)
    failing = decide(results).new_gaps
    assert all(gap.id in out for gap in failing)
    assert len(out.splitlines()) < len(failing) + 100


def test_a_score_under_the_threshold_is_not_rounded_up_to_it(capsys):
    results = run(*(mutant(str(n), "caught" if n else "missed", "generic") for n in range(3)))
    assert "66.6% caught is under the required 66.7%" in printed(capsys, results, fail_under=66.7)


def test_one_mutant_shows_its_diff_twin_guard_and_remedy(capsys):
    terminal.print_mutant(ordinary().mutants[0], ordinary().sources, CLASSES[0])
    out = capsys.readouterr().out
    for part in (
        'f"receipt:{order',
        'f"receipt--{order',
        REAL,
        "test_jobs.py:9: ValueError",
        "Remedy of colon",
    ):
        assert part in out


def test_the_listing_shows_ids_and_the_reason_for_a_suppression(capsys):
    unjudged = Mutant(
        id="abc", defect="colon-job-id", path="a.py", line=4, function="", edits=(), ignored="Old"
    )
    terminal.print_listing(Discovery(mutants=(unjudged,), notes=ordinary().notes))
    assert re.search(r"abc +a\.py:4.*ignored: Old.*could not be traced", capsys.readouterr().out, re.DOTALL)


def test_hostile_text_is_neither_markup_nor_a_command(capsys):
    results = hostile()
    terminal.print_listing(Discovery(mutants=results.mutants, findings=results.findings))
    for each in results.mutants:
        terminal.print_mutant(each, results.sources, results.classes[0])
    terminal.print_demo(results, results, Path("index.html"))
    terminal.print_error(results.project)
    out = "".join(capsys.readouterr()) + printed(capsys, results)
    assert "[bold]x[/]" in out
    assert not re.search(r"[\x00\x1b\r\u202e]|##\[|^\s*::", out, re.MULTILINE)


def test_a_terminal_that_lacks_a_letter_gets_its_escape(monkeypatch):
    monkeypatch.setattr(sys, "stderr", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    terminal.print_error("café")
    assert sys.stderr.buffer.getvalue() == b"redproof: caf\\xe9\n"


def test_progress_in_a_log_is_sparse(capsys):
    with terminal.progress() as shown:
        shown.stage("Judging")
        for done in range(1000):
            shown.advance(done, 1000, lambda: 200)
    assert tuple(capsys.readouterr()) == ("", "Judging\n  0 of 1,000, about 3 min left\n")


def test_progress_on_a_terminal_shows_the_count(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    with terminal.progress() as shown:
        shown.stage("Judging [/]")
        shown.advance(3, 4, lambda: 7)
    assert re.search(r"Judging \[/\].*3 of 4, about 7 s left", screen.getvalue())


def test_a_failing_gate_names_the_baseline_in_use_and_the_test_arguments():
    options = parse(["run", "--baseline", "ci/known gaps.json", "--", "-k", "not slow"])
    accept = follow_ups(options, ordinary()).accept
    assert accept == "redproof run --baseline 'ci/known gaps.json' --update-baseline -- -k 'not slow'"
