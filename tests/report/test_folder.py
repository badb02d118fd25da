import os

import pytest

from redproof.model.errors import UsageError
from redproof.model.stored import read_results
from redproof.report import check_destination
from report.runs import hostile, ordinary, written

FILES = ["index.html", "junit.xml", "mutation-report.json", "results.json", "results.sarif", "summary.md"]


def test_a_new_folder_gets_every_report_and_the_mark(tmp_path):
    out = tmp_path / "reports/redproof"
    assert written(ordinary(), out) == out / "index.html"
    assert sorted(os.listdir(out)) == [".redproof-report", *FILES]
    assert read_results(out) == ordinary()


def test_a_folder_with_other_files_is_reused_but_never_marked(tmp_path):
    (tmp_path / "app.py").touch()
    written(hostile(), tmp_path)
    written(ordinary(), tmp_path)
    assert sorted(os.listdir(tmp_path)) == ["app.py", *FILES]


@pytest.mark.parametrize("name", FILES)
def test_a_file_of_the_users_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("We use redproof.")
    with pytest.raises(UsageError, match=f"{name} was not written by redproof"):
        written(ordinary(), tmp_path)
    assert os.listdir(tmp_path) == [name]
    assert (tmp_path / name).read_text() == "We use redproof."


def test_broken_results_in_our_own_folder_are_replaced(tmp_path):
    written(ordinary(), tmp_path)
    (tmp_path / "results.json").write_text("{")
    written(ordinary(), tmp_path)
    assert read_results(tmp_path) == ordinary()


@pytest.mark.parametrize("out", ["file", "file/below"])
def test_a_file_in_the_way_is_refused_before_the_run(tmp_path, out):
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match="is not a folder"):
        check_destination(tmp_path / out)
