import os
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from gate.records import mutant, run
from redproof.model.errors import UsageError
from redproof.model.stored import read_results, write_atomically


def test_results_are_read_from_a_file_or_its_folder_however_they_were_saved(tmp_path):
    results = run(mutant("a", summary="café"))
    saved = msgspec.json.format(msgspec.json.encode(results)).replace(b"\n", b"\r\n")
    (tmp_path / "results.json").write_bytes(b"\xef\xbb\xbf" + saved)
    assert read_results(tmp_path) == read_results(tmp_path / "results.json") == results


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read the results file"),
        (b"", "not a redproof results file"),
        (b'{"format": 1, "mutants": [{"id": "a"', "not a redproof results file"),
        (b'{"format": 1, "mutants": [{"id": "a"}]}', "missing required field"),
        (b'{"format": 1, "project": "\xff", "mutants": []}', "not a redproof results file"),
        (b'{"x": ' + b"[" * 100_000, "not a redproof results file"),
        (b'{"format": 2, "mutants": "reshaped"}', "upgrade redproof"),
    ],
    ids=["missing", "empty", "cut", "fields", "encoding", "deep", "newer"],
)
def test_unusable_results_are_refused_by_name(tmp_path, content, message):
    if content is not None:
        (tmp_path / "results.json").write_bytes(content)
    with pytest.raises(UsageError, match=message) as refusal:
        read_results(tmp_path)
    assert "results.json" in str(refusal.value)


def test_a_reader_never_sees_a_mixture_of_two_writers(tmp_path):
    file, contents = tmp_path / "file", [bytes([letter]) * 200_000 for letter in b"abcd"]

    def write_then_read(content):
        write_atomically(file, content)
        return file.read_bytes()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_then_read, contents * 10)) <= set(contents)
    assert os.listdir(tmp_path) == ["file"]


def test_a_written_file_has_the_usual_permissions(tmp_path):
    write_atomically(tmp_path / "ours", b"")
    (tmp_path / "usual").touch()
    assert (tmp_path / "ours").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_failed_write_says_why_and_leaves_no_draft(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(UsageError, match="cannot write"):
        write_atomically(tmp_path / "folder", b"")
    assert os.listdir(tmp_path) == ["folder"]
