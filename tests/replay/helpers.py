"""Real git repositories with a history of one fix."""

import os
import subprocess

from redproof.discover.replay import replay_mutants
from redproof.project.sources import decode, edited
from support import write_project

BUGGY = """\
def fee(amount):
    rate = 2
    return amount * rate


def is_adult(age):
    limit = 18
    return age > limit
"""
FIXED = BUGGY.replace("age > limit", "age >= limit")


def git(root, *args):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    isolated = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    run = subprocess.run(["git", "-C", root, *identity, *args], capture_output=True, check=True, env=isolated)
    return run.stdout.decode()


def commit(root, files, message="Change"):
    """A file given as None is deleted."""
    write_project(root, {path: content for path, content in files.items() if content is not None})
    for path in (path for path, content in files.items() if content is None):
        (root / path).unlink()
    if not (root / ".git").exists():
        git(root, "init", "--template=", "-b", "main")
    git(root, "add", "-A")
    git(root, "commit", "--allow-empty", "-m", message)
    return git(root, "rev-parse", "HEAD").strip()


def history(root, buggy, fixed, *later):
    """Returns the fix. A plain text stands for the file app.py."""
    commits = [
        commit(root, each if isinstance(each, dict) else {"app.py": each}) for each in (buggy, fixed, *later)
    ]
    return commits[1]


def replayed(root, *fixes):
    return replay_mutants(write_project(root, {}), [str(fix) for fix in fixes])


def undone_bytes(root, fix):
    (mutant,) = replayed(root, fix).mutants
    return {
        path: edited(decode(path, (root / path).read_bytes()), [e for e in mutant.edits if e.path == path])
        for path in {edit.path for edit in mutant.edits}
    }


def undone(root, fix):
    return {path: stored.decode() for path, stored in undone_bytes(root, fix).items()}


def snapshot(root):
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in root.rglob("*") if file.is_file()}
