"""What changed since a ref, and clear refusals where git cannot tell."""

import os

import pytest

from redproof.model.errors import UsageError
from redproof.project.git import contents_before
from replay.helpers import BUGGY, FIXED, commit, git, history, replayed, snapshot
from support import write_project

FIVE = "1\n2\n3\n4\n5\n"


def test_committed_staged_unstaged_and_untracked_files_count(tmp_path):
    commit(tmp_path, dict.fromkeys(["a.py", "b.py", "c.py", "same.py"], FIVE) | {".gitignore": "*.log"})
    commit(tmp_path, {"a.py": FIVE.replace("2", "x")})
    write_project(tmp_path, {"b.py": FIVE + "6\n7\n"})
    git(tmp_path, "add", "b.py")
    write_project(tmp_path, {"c.py": "0\n" + FIVE, "new/d.py": "1\n2", "e.log": "1"})
    os.utime(tmp_path / "same.py", (0, 0))
    before = snapshot(tmp_path)
    assert contents_before(tmp_path, "HEAD~") == dict.fromkeys(["a.py", "b.py", "c.py"], FIVE.encode()) | {
        "new/d.py": None
    }
    assert snapshot(tmp_path) == before


def test_a_renamed_file_is_one_that_is_gone_and_one_that_is_new(tmp_path):
    commit(tmp_path, {"old.py": FIVE})
    commit(tmp_path, {"old.py": None, "new.py": FIVE})
    assert contents_before(tmp_path, "HEAD~") == {"old.py": FIVE.encode(), "new.py": None}


def test_work_on_the_other_branch_does_not_count(tmp_path):
    commit(tmp_path, {"a.py": FIVE, "b.py": FIVE})
    git(tmp_path, "branch", "topic")
    commit(tmp_path, {"a.py": "main\n"})
    git(tmp_path, "switch", "topic")
    commit(tmp_path, {"b.py": FIVE + "6\n", "c.py": ""})
    assert contents_before(tmp_path, "main") == {"b.py": FIVE.encode(), "c.py": None}


def test_odd_names_and_git_settings_change_nothing_in_a_subfolder(tmp_path, monkeypatch):
    names = ["a b.py", 'é "q".py', "-x.py", "sub/[a].py"]
    commit(tmp_path, {f"my api/{name}": FIVE for name in names} | {"other.py": FIVE})
    commit(tmp_path, {f"my api/{name}": FIVE + "diff --git a b\n" for name in names} | {"other.py": ""})
    for setting in [("color.ui", "always"), ("diff.external", "false"), ("diff.context", "9")]:
        git(tmp_path, "config", *setting)
    monkeypatch.setenv("GIT_DIR", str(tmp_path / ".git"))
    assert contents_before(tmp_path / "my api", "HEAD~") == dict.fromkeys(
        [*names, "../other.py"], FIVE.encode()
    )


@pytest.mark.parametrize("ref", ["nowhere", "--output=stolen", "--all", "", "^HEAD", "HEAD:app.py", "a\0b"])
@pytest.mark.parametrize("command", [contents_before, replayed])
def test_a_ref_that_is_no_commit_is_refused(tmp_path, command, ref):
    commit(tmp_path, {"app.py": BUGGY})
    with pytest.raises(UsageError, match=r"knows no commit.*git fetch"):
        command(tmp_path, ref)
    assert not (tmp_path / "stolen").exists()


def test_a_shallow_clone_is_told_how_to_get_the_history(tmp_path):
    history(tmp_path / "origin", BUGGY, FIXED)
    git(tmp_path, "clone", "--depth=1", (tmp_path / "origin").as_uri(), "clone")
    with pytest.raises(UsageError, match="--unshallow"):
        replayed(tmp_path / "clone", "HEAD")
    with pytest.raises(UsageError, match="--unshallow"):
        contents_before(tmp_path / "clone", "HEAD~")


def test_a_folder_without_a_repository_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    with pytest.raises(UsageError, match="git cannot read the history of"):
        contents_before(tmp_path, "main")


def test_a_missing_git_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="needs git"):
        contents_before(tmp_path, "main")
