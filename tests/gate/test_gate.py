import pytest
from msgspec.structs import replace

from gate.records import defect_class, finding, mutant, run
from redproof.model import Accepted, Baseline, Note, Shard
from redproof.model.errors import Exit
from redproof.verdicts.gaps import live_findings
from redproof.verdicts.gate import decide

GAPS = ["pinned", "missed", "unreached", "timeout", "flaky", "error"]


def accepting(*ids):
    return Baseline(
        tuple(Accepted(path="shop/jobs.py", site="", defect="colon-job-id", id=name) for name in ids)
    )


def generic(caught, missed, **fields):
    verdicts = ["caught"] * caught + ["missed"] * missed
    return run(
        *(mutant(str(number), verdict, "generic") for number, verdict in enumerate(verdicts)), **fields
    )


@pytest.mark.parametrize("verdict", ["caught", "ignored"])
def test_a_guarded_or_suppressed_mutant_passes(verdict):
    assert decide(run(mutant("a", verdict))).passed is True


@pytest.mark.parametrize("verdict", GAPS)
def test_every_other_verdict_fails(verdict):
    gap = mutant("a", verdict)
    decision = decide(run(mutant("b", "caught"), gap))
    assert decision.passed is False
    assert (decision.new_gaps, decision.accepted_gaps, decision.closed) == ((gap,), (), ())


def test_a_class_that_is_not_gated_does_not_fail():
    assert decide(run(mutant("a", defect="silent-failure"), mutant("b", defect="undescribed"))).passed


def test_a_doubtful_site_does_not_fail():
    assert decide(run(mutant("a", gateable=False))).passed


def test_generic_mutants_do_not_fail_even_when_their_class_is_named():
    assert decide(generic(0, 3, classes=(defect_class("generic", gated=True),))).passed


def test_a_run_with_no_mutants_has_no_score_and_meets_any_threshold():
    decision = decide(run(narrowed=True), fail_under=100)
    assert (decision.passed, decision.score, decision.under_threshold) == (True, None, False)


@pytest.mark.parametrize("verdict", GAPS)
def test_the_baseline_accepts_a_known_gap(verdict):
    gap = mutant("a", verdict)
    decision = decide(run(gap), accepting("a"))
    assert (decision.passed, decision.accepted_gaps, decision.new_gaps) == (True, (gap,), ())


def test_a_gap_beside_an_accepted_one_fails():
    known, new = mutant("a"), mutant("b")
    decision = decide(run(known, new), accepting("a"))
    assert (decision.passed, decision.accepted_gaps, decision.new_gaps) == (False, (known,), (new,))


def test_closed_gaps_are_announced_and_do_not_fail():
    decision = decide(run(mutant("a", "caught"), mutant("b")), accepting("a", "b", "gone"))
    assert decision.passed
    assert [entry.id for entry in decision.closed] == ["a", "gone"]


def test_a_certain_finding_fails_whether_or_not_its_class_is_gated():
    found = finding(defect="silent-failure")
    decision = decide(run(mutant("a", "caught"), findings=(found,)))
    assert (decision.passed, decision.new_findings, decision.accepted_findings) == (False, (found,), ())


@pytest.mark.parametrize(
    "found", [finding(certain=False, defect="silent-failure"), finding(ignored="Checked upstream")]
)
def test_a_suppressed_finding_or_a_doubtful_one_in_an_advisory_class_does_not_fail(found):
    assert decide(run(findings=(found,))).passed


def test_the_baseline_accepts_a_finding_that_moved_but_not_a_second_one():
    baseline = accepting(*live_findings(run(findings=(finding(line=3),))))
    moved, second = finding(line=30, message="Reworded."), finding(line=31)
    assert decide(run(findings=(moved,)), baseline).passed
    decision = decide(run(findings=(second, moved)), baseline)
    assert (decision.passed, decision.accepted_findings, decision.new_findings) == (
        False,
        (moved,),
        (second,),
    )


def test_an_interrupted_run_never_passes():
    decision = decide(run(mutant("a", "caught"), partial=True), accepting("a"), fail_under=0)
    assert (decision.passed, decision.partial) == (False, True)


@pytest.mark.parametrize(
    ("caught", "missed", "threshold", "passed"),
    [
        (57, 43, 57, True),
        (57, 43, 57.01, False),
        (29, 71, 29, True),
        (2, 1, 66.7, False),
        (0, 1, 0, True),
        (0, 1, 0.1, False),
        (1, 0, 100, True),
        (999, 1, 100, False),
        (333, 667, 33.3, True),
    ],
)
def test_the_threshold_is_met_exactly_and_not_by_rounding(caught, missed, threshold, passed):
    decision = decide(generic(caught, missed), fail_under=threshold)
    assert (decision.passed, decision.under_threshold, decision.fail_under) == (passed, not passed, threshold)


def test_the_score_counts_only_guards_and_leaves_out_suppressions():
    verdicts = ["caught", "caught", "ignored", *GAPS]
    assert decide(run(*(mutant(str(n), verdict) for n, verdict in enumerate(verdicts)))).score == 25


def test_the_baseline_does_not_raise_the_score():
    assert not decide(run(mutant("a")), accepting("a"), fail_under=50).passed


def test_a_good_score_does_not_excuse_a_gated_gap():
    assert not decide(run(mutant("a"), mutant("b", "caught")), fail_under=10).passed


def test_one_shard_of_several_leaves_the_threshold_to_the_merge():
    decision = decide(generic(0, 1, shard=Shard(1, 2)), fail_under=50)
    assert (decision.passed, decision.fail_under) == (True, None)
    assert not decide(generic(0, 1, shard=Shard(1, 1)), fail_under=50).passed


def test_a_shard_still_fails_on_its_own_gaps():
    assert not decide(run(mutant("a"), shard=Shard(1, 2))).passed


def test_a_decision_cannot_be_altered():
    with pytest.raises(AttributeError):
        decide(run(partial=True)).partial = False


def test_any_finding_in_a_gated_class_fails():
    assert decide(run(findings=(finding(certain=False),))).exit is Exit.GATE_FAILED


@pytest.mark.parametrize("kind", ["blind", "unreadable"])
def test_what_the_gate_could_not_see_ends_in_its_own_exit_code(kind):
    note = Note(kind=kind, message="Why.")
    decision = decide(run(mutant("a"), notes=(note,)))
    assert (decision.exit, decision.passed, decision.blind_spots) == (Exit.BLIND, False, (note,))


def test_a_defect_in_the_code_comes_before_what_it_hides():
    hidden = run(findings=(finding(),), notes=(Note(kind="blind", message="Why."),))
    assert decide(hidden).exit is Exit.GATE_FAILED


def test_without_a_gate_nothing_is_blind():
    unreadable = {
        "classes": (defect_class("generic", False),),
        "notes": (Note(kind="unreadable", message=""),),
    }
    assert decide(generic(1, 0, **unreadable)).exit is Exit.PASSED
    assert decide(generic(1, 0, **unreadable), fail_under=50).exit is Exit.BLIND


@pytest.mark.parametrize(("found", "exit"), [(0, Exit.BLIND), (1, Exit.PASSED), (None, Exit.PASSED)])
def test_a_class_that_the_baseline_expects_must_have_sites(found, exit):
    classes = (replace(defect_class("colon-job-id", gated=True), found=found),)
    decision = decide(run(classes=classes), Baseline((), expected=("colon-job-id",)))
    assert decision.exit is exit
    assert [(note.kind, note.defect) for note in decision.blind_spots] == [("blind", "colon-job-id")] * (
        found == 0
    )
    assert all("--update-baseline" in note.message for note in decision.blind_spots)


@pytest.mark.parametrize(
    ("baseline", "passed"), [(None, True), (Baseline(()), True), (Baseline((), expected=()), False)]
)
def test_a_finding_that_is_usually_meant_fails_only_where_the_baseline_shows_it_to_be_new(baseline, passed):
    assert decide(run(findings=(finding(certain=False, only_if_new=True),)), baseline).passed is passed


def test_an_entry_of_format_1_is_known_by_its_place_and_summary():
    old = Accepted(
        path="shop/jobs.py", function="send", defect="colon-job-id", id="old", summary='`"a-"` changes'
    )
    known, new = mutant("a", summary="`'a-'` changes"), mutant("b", summary="`'b-'` changes")
    decision = decide(run(new, known), Baseline((old,)))
    assert (decision.accepted_gaps, decision.new_gaps, decision.closed) == ((known,), (new,), ())
