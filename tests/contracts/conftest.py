import hashlib
import os
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from contracts.library import Library
from redproof.queues import profiles
from sample.conftest import redis_url, typescript

__all__ = ["redis_url", "typescript"]

HERE = Path(__file__).parent


@cache
def python_with(requirements, home):
    """An environment that is kept between runs, and built again when the list changes."""
    folder = home / requirements.stem
    python, stamp = folder / "bin/python", folder / "built-from"
    digest = hashlib.sha256(requirements.read_bytes() + sys.version.encode()).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", requirements], check=True)
        stamp.write_text(digest)
    return python


@pytest.fixture(scope="session")
def drivers(request):
    """One process for each library, started on first use."""

    @cache
    def start(name):
        if profiles()[name].language == "typescript":
            command = ["node", HERE / "drivers/serve.cjs", request.getfixturevalue("typescript")]
        else:
            own = HERE / f"requirements-{name}.txt"
            home = request.config.cache.mkdir("contracts")
            python = python_with(own if own.exists() else HERE / "requirements.txt", home)
            command = [python, HERE / "drivers/serve.py", f"drive_{name.replace('-', '_')}"]
        # Celery lets the environment override the broker that the code names.
        environment = {key: value for key, value in os.environ.items() if not key.startswith("CELERY_")}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = processes.enter_context(subprocess.Popen(command, **pipes, env=environment, text=True))
        processes.callback(process.kill)
        return process

    with ExitStack() as processes:
        yield start


@pytest.fixture
def library(profile, drivers, redis_url):
    library = Library(profile, drivers(profile.name))
    library.ask("open", redis_url)
    yield library
    library.ask("close")
