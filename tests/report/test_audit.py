"""What the reports conclude: causes, guards, changes and sketches."""

import ast
import re
import tomllib
from pathlib import Path

import pytest

from gate.records import CLASSES, mutant, run
from redproof import model
from redproof.model import Double
from redproof.model.stored import read_past_run
from redproof.report.causes import ranked_groups
from redproof.report.page import guards, history, matrix, sketches
from redproof.verdicts.gate import decide
from report.runs import INVOICE, QUEUE_MOCK, REAL, RECEIPT, large, ordinary, written

BOOK = tomllib.loads(Path(sketches.__file__).with_suffix(".toml").read_text())


def groups(results):
    found = ranked_groups(results, decide(results))
    return [(group.cause.made_at, [gap.id for gap in group.gaps]) for group in found]


def test_gaps_behind_one_mock_are_one_cause():
    assert groups(ordinary()) == [("tests/conftest.py:12", ["pinned1", "missed1"]), ("", ["generic1"])]


def test_a_test_that_does_without_the_mock_clears_it():
    assert groups(run(mutant("a", green=(INVOICE, REAL)), tests=ordinary().tests)) == [("", ["a"])]


def test_the_queues_mock_is_blamed_ahead_of_one_that_every_test_calls():
    clock = Double(name="time.time", path="tests/conftest.py", line=3)
    tests = (model.Test(name="a", doubles=(clock, QUEUE_MOCK)), model.Test(name="b", doubles=(clock,)))
    results = run(mutant("1", green=("a", "check:lint")), mutant("2", green=("b",)), tests=tests)
    assert groups(results)[0] == ("tests/conftest.py:12", ["1"])


def test_the_methods_of_one_mock_are_one_cause():
    made = {"path": "conftest.py", "line": 4}
    tests = [model.Test(name=n, doubles=(Double(name=f"queue.{n}", **made),)) for n in ("add", "repeat")]
    results = run(mutant("a", green=("add",)), mutant("b", green=("repeat",)), tests=tuple(tests))
    (group,) = ranked_groups(results, decide(results))
    assert group.cause.title.endswith("the mock `queue`")


def test_a_mock_that_each_test_makes_again_is_one_cause():
    tests = [model.Test(name=str(n), doubles=(Double(name="add", path="test_a.py", line=n),)) for n in (4, 9)]
    results = run(mutant("a", green=("4",)), mutant("b", green=("9",)), tests=tuple(tests))
    assert groups(results) == [("test_a.py:4", ["a", "b"])]


def test_one_gap_that_fails_the_gate_outranks_many_that_do_not():
    others = [
        mutant(f"{defect}{n}", defect=defect) for defect in ("generic", "silent-failure") for n in range(9)
    ]
    assert [ids[0] for _, ids in groups(run(*others, mutant("gated")))] == [
        "gated",
        "silent-failure0",
        "generic0",
    ]


def test_tests_are_sorted_into_guards_pins_and_those_that_never_go_red():
    worth = guards.sorted_by_worth(guards.records(ordinary()))
    assert [[record.name for record in kind] for kind in worth] == [
        [REAL],
        [RECEIPT],
        [INVOICE, "check:lint"],
    ]
    assert [each.id for each in worth.guards[0].only_guard_of] == ["caught1"]


def test_the_first_red_test_of_a_generic_mutant_is_not_called_its_only_guard():
    [record] = guards.records(run(mutant("a", "caught", "generic", guards=(REAL,))))
    assert record.only_guard_of == []


def test_a_full_matrix_keeps_every_check_and_a_guard_of_each_class():
    crowd = [mutant(str(n), "caught", guards=(f"t.py::test_{n // 2}",)) for n in range(100)]
    rare = mutant("rare", "caught", "swallowed-catch", guards=("t.py::test_rare", "t.py::test_spare"))
    results = run(*crowd, rare, tests=(model.Test(name="check:lint"),))
    built = matrix.build(guards.records(results), results)
    labels = [column.label for _, columns in built.files for column in columns]
    assert (len(labels), built.left_out) == (matrix.MOST_COLUMNS, 53 - matrix.MOST_COLUMNS)
    assert "rare" in labels
    assert labels[-1] == "check:lint"


def test_changes_name_lost_guards_and_new_and_closed_gaps():
    before = run(mutant("lost", "caught"), mutant("closed"), mutant("gone"), mutant("same"))
    changes = history.compare(
        before, run(mutant("lost"), mutant("closed", "caught"), mutant("new"), mutant("same"))
    )
    assert [[each.id for each in kind] for kind in changes[:3]] == [["lost"], ["new"], ["closed"]]
    assert changes.gone == 1


@pytest.mark.parametrize("limit", [{"narrowed": True}, {"partial": True}, {"classes": CLASSES[1:]}])
def test_a_mutant_that_one_run_did_not_look_for_is_neither_new_nor_gone(limit):
    whole, limited = run(mutant("a"), mutant("b")), run(mutant("a"), **limit)
    assert history.compare(whole, limited).gone == 0
    assert history.compare(limited, whole).new == []


def test_another_projects_results_are_not_compared():
    assert history.compare(run(mutant("a"), project="other"), run(mutant("b"))) is None


@pytest.mark.parametrize("library", BOOK["python"]["libraries"])
def test_every_python_sketch_compiles(library):
    for defect in (*BOOK["python"]["tests"], "a-teams-own"):
        text = sketches.sketch(mutant("a", defect=defect, library=library))
        assert re.findall(r"\$\w*", text) == ["$function"]
        assert ast.parse(text).body[0].name.startswith("test_")
        compile(text, defect, "exec")


@pytest.mark.parametrize(
    ("path", "library", "words"),
    [
        ("a.py", "django-rq", "rq.Queue"),
        ("a.py", "arq", "arq.create_pool"),
        ("a.ts", "bullmq-node", "validateOptions"),
    ],
)
def test_a_sketch_fits_the_library_and_the_language(path, library, words):
    assert words in sketches.sketch(mutant("a", path=path, library=library))


def test_the_page_of_ten_thousand_mutants_stays_under_ten_megabytes(tmp_path):
    assert written(large(), tmp_path).stat().st_size < 10_000_000


def test_generic_gaps_are_grouped_by_function_with_the_largest_group_first():
    places = {"a": ("missed", "f"), "b": ("missed", "g"), "c": ("missed", "g"), "d": ("unreached", "g")}
    results = run(*(mutant(name, verdict, "generic", function=at) for name, (verdict, at) in places.items()))
    found = ranked_groups(results, decide(results))
    assert [[gap.id for gap in group.gaps] for group in found] == [["b", "c"], ["a"], ["d"]]


def test_the_short_form_of_an_earlier_run_compares_like_the_whole(tmp_path):
    written(before := run(mutant("lost", "caught"), mutant("gone")), tmp_path)
    now = run(mutant("lost"), mutant("new"))
    assert history.compare(read_past_run(tmp_path), now) == history.compare(before, now)
