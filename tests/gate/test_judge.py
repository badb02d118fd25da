"""From evidence to a verdict."""

import msgspec
import pytest

from gate.records import run
from redproof.model import Baseline, Failure, Mutant
from redproof.model.evidence import Evidence
from redproof.verdicts.gate import decide
from redproof.verdicts.judge import judge


def mutant(defect="colon-job-id", **more):
    return Mutant(id="m", defect=defect, path="a.py", line=1, function="f", edits=(), **more)


def red(test="t", exception="ValueError", line=3, **more):
    return Failure(test=test, exception=exception, line=line, **more)


@pytest.mark.parametrize(
    ("evidence", "verdict", "guards", "reason"),
    [
        (Evidence(), "unreached", (), ""),
        (Evidence(reached=True), "missed", (), ""),
        (Evidence(red=(red(),)), "caught", ("t",), ""),
        (Evidence(red=(red(),), twin_red=(red(message="other words"),)), "pinned", (), ""),
        (Evidence(red=(red(),), twin_red=(red(exception="AssertionError"),)), "caught", ("t",), ""),
        (Evidence(red=(red(),), twin_red=(red(line=4),)), "caught", ("t",), ""),
        (Evidence(red=(red(), red("u")), twin_red=(red(),)), "caught", ("u",), ""),
        (Evidence(red=(red(),), hang="u hung"), "caught", ("t",), ""),
        (Evidence(red=(red(collecting=True), red("u", "ImportError"))), "caught", ("t", "u"), ""),
        (Evidence(red=(red("check:lint"),)), "caught", ("check:lint",), ""),
        (Evidence(reached=True, red=(red("check:lint"),), twin_red=(red("check:lint"),)), "missed", (), ""),
        (Evidence(hang="t hung"), "timeout", (), "t hung"),
        (Evidence(hang="t hung", problem="lost"), "error", (), "lost"),
        (
            Evidence(red=(red(),), twin_untried=("t",)),
            "error",
            (),
            "t goes red, but did not finish on the twin",
        ),
        (
            Evidence(doubtful=(red(),)),
            "flaky",
            (),
            "t went red, but not every time, or without the defect too",
        ),
    ],
)
def test_the_verdict(evidence, verdict, guards, reason):
    judged = judge(mutant(), evidence)
    assert (judged.verdict, judged.guards, judged.reason) == (verdict, guards, reason)


def test_no_evidence_is_no_red_and_no_reason():
    assert msgspec.structs.astuple(Evidence()) == (False, (), (), (), (), (), "", "", False)


@pytest.mark.parametrize("record", [Evidence(), decide(run())])
def test_what_the_gate_rests_on_cannot_be_changed(record):
    with pytest.raises(AttributeError, match="immutable"):
        setattr(record, record.__struct_fields__[0], ())
    with pytest.raises(TypeError, match="positional"):
        type(record)(*msgspec.structs.astuple(record))


def test_the_decision_names_its_baseline():
    assert decide(run(), Baseline((), name="gaps.json")).baseline_name == "gaps.json"


def test_an_unsteady_test_is_listed_last_and_earns_nothing():
    evidence = Evidence(red=(red(), red("u")), doubtful=(red("v"),), twin_red=(red("w"),), green=("x",))
    judged = judge(mutant(), evidence, {"t"})
    assert judged.guards == ("u",)
    assert (judged.red, judged.twin_red, judged.green) == ((red("u"), red("v"), red()), (red("w"),), ("x",))
    assert judge(mutant(), evidence, {"t", "u"}).verdict == "flaky"


def test_a_suppressed_mutant_is_ignored_whatever_was_seen():
    judged = judge(mutant(ignored="harmless here"), Evidence(hang="t hung"))
    assert (judged.verdict, judged.reason) == ("ignored", "")


@pytest.mark.parametrize(
    "failure", [red(collecting=True), red(exception="ImportError"), red(exception="ModuleNotFoundError")]
)
def test_an_undone_fix_that_only_breaks_an_import_has_no_guard(failure):
    judged = judge(mutant("replay"), Evidence(red=(failure,)))
    assert (judged.verdict, judged.guards) == ("error", ())
    assert judged.reason == "the tests only miss a name that the fix added, which is not a guard"
    assert judge(mutant("replay"), Evidence(red=(failure, red("u")))).guards == ("u",)


@pytest.mark.parametrize(
    ("message", "verdict"),
    [
        ("'Cart' object has no attribute 'clamp'", "error"),
        ("<class 'shop.Cart'> does not have the attribute 'clamp'", "error"),
        ("total() got an unexpected keyword argument 'clamp'", "error"),
        ("name 'clamp' is not defined", "error"),
        ("(0 , _shop.clamp) is not a function", "error"),
        ("clamp is not a constructor", "error"),
        ("'NoneType' object has no attribute 'clamp'", "caught"),
        ("'Cart' object has no attribute 'total'", "caught"),
        ("unclamp is not a function", "caught"),
    ],
)
def test_a_test_that_only_misses_a_name_of_the_fix_is_no_guard(message, verdict):
    undone = mutant("replay", lost_names=("clamp",))
    assert judge(undone, Evidence(red=(red(message=message),))).verdict == verdict


def test_the_failures_that_the_twin_does_not_share_are_told_apart():
    evidence = Evidence(red=(red("t"), red("u"), red("t", subtest=2)), twin_red=(red("t"),))
    assert evidence.unechoed == (red("u"), red("t", subtest=2))


@pytest.mark.parametrize("exception", ["NameError", "UnboundLocalError", "ReferenceError"])
def test_a_name_that_the_mutant_left_undefined_is_no_guard(exception):
    evidence = Evidence(red=(red(exception=exception),))
    judged = judge(mutant("lost-rollback"), evidence)
    assert (judged.verdict, judged.guards) == ("error", ())
    assert judged.reason == "the mutant leaves a name undefined, which is not the defect"
    assert [judge(mutant(each), evidence).verdict for each in ("generic", "replay")] == ["caught"] * 2
