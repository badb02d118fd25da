"""A fix is undone on today's files, whether it comes as a commit or as a patch."""

import random

import pytest

from redproof.model import Edit
from redproof.model.errors import UsageError
from replay.helpers import BUGGY, FIXED, commit, git, history, replayed, snapshot, undone, undone_bytes
from support import write_project


@pytest.fixture(params=["commit", "patch"])
def given(request, tmp_path):
    """Builds a history, and names its fix in one of the two ways."""

    def build(*versions):
        fix = history(tmp_path, *versions)
        if request.param == "patch":
            return tmp_path / git(tmp_path, "format-patch", "-1", fix).strip()
        return fix

    return build


def test_a_fix_becomes_one_gated_mutant_with_a_minimal_edit(tmp_path):
    commit(tmp_path, {"app.py": BUGGY})
    fix = commit(tmp_path, {"app.py": FIXED}, "Count 18 as adult")
    before = snapshot(tmp_path)
    found = replayed(tmp_path, fix, "HEAD", ":/Count 18")
    (mutant,) = found.mutants
    at = FIXED.index(">=") + 1
    assert mutant.edits == (Edit("app.py", at, at + 1, ""),)
    assert (mutant.defect, mutant.line, mutant.function, mutant.twin) == ("replay", 8, "is_adult", ())
    assert mutant.summary == f"undoes {fix[:7]} (Count 18 as adult)"
    assert [(each.name, each.gated) for each in found.classes] == [("replay", True)]
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    "later",
    [
        lambda code: f"import os\n\n\n{code}",
        lambda code: code.replace("limit = 18", "limit = 21"),
        lambda code: "\n\n".join(reversed(f"{code}".split("\n\n"))).replace(
            "def fee", "X = 1\n" * 9 + "def fee"
        ),
        lambda code: (
            "class Rules:\n"
            + "".join(f"    {line}" if line.strip() else line for line in code.splitlines(True))
        ),
        lambda code: code + "\n\ndef is_senior(age):\n    limit = 65\n    return age >= limit\n",
        lambda code: "\ufeff# é\n" + code,
        lambda code: code.replace("\n", "\r\n"),
        lambda code: code.rstrip(),
    ],
    ids=["shifted", "neighbour", "moved", "indented", "lookalike", "bom", "crlf", "no last newline"],
)
def test_later_changes_are_kept(tmp_path, given, later):
    fix = given(BUGGY, FIXED, later(FIXED).encode())
    assert undone(tmp_path, fix) == {"app.py": later(BUGGY)}


@pytest.mark.parametrize(
    ("buggy", "fixed"),
    [
        (b"a = 1\r\nb = 2\r\nc = 3\r\n", b"a = 1\r\nc = 3\r\n"),
        (b"a = 1\nb = 2", b"a = 1"),
        (b"a = 1\n", b""),
        (b"\xef\xbb\xbfa = 1\n", b"\xef\xbb\xbfa = 2\n"),
        ("a = 'é'\n".encode(), "a = 'è'\n".encode()),
    ],
)
def test_the_old_bytes_come_back_exactly(tmp_path, given, buggy, fixed):
    assert undone_bytes(tmp_path, given(buggy, fixed)) == {"app.py": buggy}


def test_an_edit_takes_the_encoding_of_its_file(tmp_path, given):
    buggy, fixed = (f"# coding: latin-1\na = 'é{letter}'\n".encode("latin-1") for letter in "üö")
    assert undone_bytes(tmp_path, given(buggy, fixed)) == {"app.py": buggy}


def test_code_in_any_language_is_undone_and_tests_and_docs_are_not(tmp_path, given):
    product = ["data/q é.sql", "news/history.py", "prompts/system.md", "src/jobs.ts"]
    rest = [
        "tests/data.json",
        "src/jobs.test.ts",
        "conftest.py",
        "CHANGES",
        "docs/conf.py",
        "README.md",
        "uv.lock",
    ]
    fix = given(
        dict.fromkeys(product + rest, "1\n"), dict.fromkeys(product + rest, "2\n"), {"CHANGES": "3\n"}
    )
    assert undone(tmp_path, fix) == dict.fromkeys(product, "1\n")
    assert replayed(tmp_path, fix).mutants[0].path == "news/history.py"


def test_a_file_is_followed_through_renames(tmp_path, given):
    padding = "X = 1\n" * 40
    fix = given(BUGGY, FIXED, {"app.py": None, "b.py": FIXED}, {"b.py": padding + FIXED})
    git(tmp_path, "mv", "b.py", "c.py")
    assert undone(tmp_path, fix) == {"c.py": padding + BUGGY}


def test_a_project_may_be_a_subfolder(tmp_path, given):
    fix = given({"api/app.py": BUGGY, "web/a.js": "1\n"}, {"api/app.py": FIXED, "web/a.js": "2\n"})
    assert undone(tmp_path / "api", fix) == {"app.py": BUGGY}
    assert "outside the project" in replayed(tmp_path / "api", fix).notes[0].message


def test_added_and_deleted_files_are_left_and_named(tmp_path, given):
    fix = given(
        {"app.py": BUGGY, "old.py": "a = 1\n"}, {"app.py": FIXED, "old.py": None, "new.py": "b = 22\n"}
    )
    assert undone(tmp_path, fix) == {"app.py": BUGGY}
    assert {note.path for note in replayed(tmp_path, fix).notes} == {"old.py", "new.py"}


@pytest.mark.parametrize(
    "later",
    [
        FIXED.replace("age >= limit", "not age < limit"),
        BUGGY,
        BUGGY + "\n\ndef is_senior(age):\n    limit = 65\n    return age >= limit\n",
        {"app.py": None},
    ],
    ids=["rewritten", "reverted", "lookalike", "deleted"],
)
def test_a_fix_that_no_longer_applies_says_so(tmp_path, given, later):
    with pytest.raises(UsageError, match=r"no longer applies.*app\.py"):
        replayed(tmp_path, given(BUGGY, FIXED, later))


def test_a_commit_applies_when_all_its_neighbours_are_new(tmp_path):
    code = "def {}(a):\n{}    return a {} 1\n".format
    guard = "    if a is None:\n        a = 0\n    b = a\n"
    fix = history(tmp_path, code("f", "", "-"), code("f", "", "+"), code("g", guard, "+"))
    assert undone(tmp_path, fix) == {"app.py": code("g", guard, "-")}


def test_lines_that_are_already_back_are_not_doubled(tmp_path, given):
    with pytest.raises(UsageError, match="no longer applies"):
        replayed(tmp_path, given("a()\nb()\nc()\n", "a()\nc()\n", "a()\nb()\nc()\n"))


def test_a_fix_of_tests_alone_says_so(tmp_path, given):
    with pytest.raises(UsageError, match="no non-test part"):
        replayed(tmp_path, given({"test_app.py": "1\n"}, {"test_app.py": "2\n"}))


def test_uncommitted_work_is_what_gets_edited(tmp_path):
    fix = history(tmp_path, BUGGY, FIXED)
    write_project(tmp_path, {"app.py": f"# draft\n{FIXED}"})
    assert undone(tmp_path, fix) == {"app.py": f"# draft\n{BUGGY}"}


def test_a_merge_or_a_range_undoes_the_whole_branch(tmp_path):
    commit(tmp_path, {"app.py": BUGGY, "a.sql": "1\n", "b.sql": "1\n"})
    git(tmp_path, "switch", "-c", "topic")
    commit(tmp_path, {"app.py": FIXED})
    commit(tmp_path, {"a.sql": "2\n"})
    git(tmp_path, "switch", "main")
    commit(tmp_path, {"b.sql": "2\n"})
    git(tmp_path, "merge", "topic", "-m", "Merge")
    assert undone(tmp_path, "HEAD") == undone(tmp_path, "HEAD^..topic") == {"app.py": BUGGY, "a.sql": "1\n"}


def test_a_binary_file_is_left_and_named(tmp_path):
    fix = history(tmp_path, {"app.py": BUGGY, "a.bin": b"\0a"}, {"app.py": FIXED, "a.bin": b"\0b"})
    assert [note.path for note in replayed(tmp_path, fix).notes] == ["a.bin"]


@pytest.mark.parametrize(
    "names", [("a/src/app.py", "b/src/app.py"), ("src/app.py.orig\t2020", "src/app.py\t2021")]
)
def test_a_patch_needs_no_repository(tmp_path, names):
    patch = "--- {}\n+++ {}\n@@ -1,3 +1,3 @@\n a = 1\n\n-b = 2\n+b = 3\n".format(*names)
    files = {
        "src/app.py": "a = 1\n\nb = 3\n",
        "fixes/b.patch": patch.replace("\n", "\r\n").encode("utf-8-sig"),
    }
    write_project(tmp_path, files)
    assert undone(tmp_path, "fixes/b.patch") == {"src/app.py": "a = 1\n\nb = 2\n"}


@pytest.mark.parametrize(
    ("patch", "message"),
    [
        (None, "cannot read the patch file"),
        ("Dear all", "no unified diff"),
        ("--- a/a.py\n+++ b/a.py\n@@ -1,9 +1,9 @@\n a\n", "shorter than its header"),
        ("--- a/../secret.py\n+++ b/../secret.py\n@@ -1 +1 @@\n-1\n+2\n", "outside the project"),
    ],
)
def test_a_bad_patch_is_refused(tmp_path, patch, message):
    write_project(tmp_path, {"secret.py": "2\n", "p/a.py": ""} | ({"p/a.patch": patch} if patch else {}))
    with pytest.raises(UsageError, match=message):
        replayed(tmp_path / "p", "a.patch")


@pytest.mark.parametrize("seed", range(5))
def test_undoing_a_random_fix_gives_the_file_before_it(tmp_path, given, seed):
    chance = random.Random(seed)
    buggy = [f"{chance.choice('abé')}\n" for _ in range(30)]
    fixed = [new for line in buggy for new in chance.choices([[line], [], [line, "c\n"]], [8, 1, 1])[0]]
    assert undone(tmp_path, given({"a.txt": "".join(buggy)}, {"a.txt": "".join(fixed)})) == {
        "a.txt": "".join(buggy)
    }
