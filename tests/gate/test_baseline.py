import json

import pytest

from gate.records import CLASSES, finding, mutant, run
from redproof.model import Note, Shard
from redproof.model.errors import UsageError
from redproof.verdicts.baseline import read_baseline, update_baseline
from redproof.verdicts.gate import decide

TODAY = run(
    mutant("b", path="shop/b.py"),
    mutant("a", "pinned", "swallowed-catch", path="shop/a.py"),
    mutant("caught", "caught"),
    mutant("ungated", defect="silent-failure"),
    mutant("generic", defect="generic"),
)


@pytest.fixture
def file(tmp_path):
    file = tmp_path / "ci" / "baseline.json"
    update_baseline(file, TODAY)
    return file


def ids(file):
    return [entry.id for entry in read_baseline(file).accepted]


def test_it_holds_the_gated_gaps_sorted_one_to_a_line(file):
    assert [json.loads(line.rstrip(","))["id"] for line in file.read_text().splitlines()[-3:-1]] == ["a", "b"]
    assert decide(TODAY, read_baseline(file)).passed


def test_moved_lines_and_another_order_leave_the_file_as_it_is(file):
    before = file.read_bytes()
    a, b = mutant("a", "missed", "swallowed-catch", path="shop/a.py", line=70), TODAY.mutants[0]
    update_baseline(file, run(a, b))
    assert file.read_bytes() == before


def test_a_whole_run_drops_what_is_caught_or_gone(file):
    update_baseline(file, run(mutant("b", "caught")))
    assert ids(file) == []


@pytest.mark.parametrize(
    "limit",
    [
        {"narrowed": True},
        {"shard": Shard(1, 2)},
        {"classes": CLASSES[:1]},
        {"notes": (Note(kind="unreadable", message="It does not parse.", path="shop/a.py"),)},
    ],
)
def test_a_limited_run_changes_only_what_it_saw(file, limit):
    limited = run(mutant("b", "caught"), mutant("c"), **limit)
    assert [entry.id for entry in decide(limited, read_baseline(file)).closed] == ["b"]
    update_baseline(file, limited)
    assert ids(file) == ["a", "c"]


def test_an_interrupted_run_changes_nothing(file):
    interrupted = run(mutant("c", "error"), partial=True)
    assert decide(interrupted, read_baseline(file)).closed == ()
    update_baseline(file, interrupted)
    assert ids(file) == ["a", "b"]


def test_a_gap_stays_accepted_through_a_run_that_does_not_gate_it(file):
    update_baseline(file, run(mutant("a", defect="silent-failure"), mutant("b", "error", gateable=False)))
    assert ids(file) == ["a", "b"]


def test_findings_that_fail_the_gate_are_accepted_until_they_are_mended(file):
    found = run(findings=(finding(), finding(certain=False, defect="silent-failure")))
    update_baseline(file, found)
    assert decide(found, read_baseline(file)).passed
    assert len(decide(run(), read_baseline(file)).closed) == len(ids(file)) == 1


def test_a_bom_and_crlf_make_no_difference(file):
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert ids(file) == ["a", "b"]


def test_a_missing_baseline_says_how_to_make_one(tmp_path):
    with pytest.raises(UsageError, match="--update-baseline"):
        read_baseline(tmp_path / "none.json")


@pytest.mark.parametrize("content", ["[project]\n", '{"format": 1, "mutants": []}', "<<<<<<< HEAD\n"])
def test_another_file_is_never_overwritten(file, content):
    file.write_text(content)
    with pytest.raises(UsageError, match="not a redproof baseline"):
        update_baseline(file, TODAY)
    assert file.read_text() == content


def test_an_empty_file_behind_a_link_is_filled_in(tmp_path):
    (tmp_path / "real.json").touch()
    (tmp_path / "link.json").symlink_to("real.json")
    update_baseline(tmp_path / "link.json", TODAY)
    assert ids(tmp_path / "real.json") == ["a", "b"]
