"""Copies of the sample, and commands run in them."""

import os
import shutil
import subprocess

from support import SAMPLE

THREE_CLASSES = ("colon-job-id", "swallowed-catch", "fixed-job-id")


def copy_of_sample(folder):
    """The Python edition."""
    return shutil.copytree(
        SAMPLE, folder / "sample", ignore=shutil.ignore_patterns("typescript", "reports", "__pycache__", ".*")
    )


def environment(**settings):
    """No Redis is used but one that the test itself names."""
    return {name: value for name, value in os.environ.items() if name != "REDIS_URL"} | settings


def output_of(*command, cwd, stdin=None, **settings):
    done = subprocess.run(
        command,
        cwd=cwd,
        env=environment(**settings),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
