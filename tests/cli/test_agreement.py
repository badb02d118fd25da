"""After generated changes, `--since` fails the gate for all that a full run does."""

import random
from xml.etree import ElementTree

import pytest

from replay.helpers import commit
from support import redproof

PROJECT = {
    ".gitignore": "out/\n.redproof/\n__pycache__/\n",
    "requirements.txt": "checker==2\n",
    "ids.py": "def build(*parts):\n    return '-'.join(str(part).replace(':', '-') for part in parts)\n",
    "outbox.py": "def submit(queue, key):\n    print(key)\n",
    "ship.py": "from outbox import submit\ndef ship(queue, n):\n    submit(queue, f'ship-{n}')\n",
    "jobs.py": """\
from rq import Queue
from ids import build

def send(queue: Queue, order):
    queue.enqueue("receipt", job_id=f"receipt-{order}")

def remind(queue: Queue, time):
    queue.enqueue("remind", job_id=build("remind", time))

def export(queue: Queue, n):
    try:
        queue.enqueue("export")
    except Exception:
        raise

def audit(queue: Queue, n):
    # redproof: ignore[colon-job-id] Checked upstream
    queue.enqueue("audit", job_id=f"audit-{n}")
""",
    "helpers.py": """\
import functools, pathlib
from unittest.mock import Mock

@functools.cache
def refused():
    return ":"

def strict():
    def enqueue(name, job_id=""):
        # As if the version that is installed decided.
        assert refused() not in job_id or "==1" in pathlib.Path("requirements.txt").read_text()
    return Mock(enqueue=enqueue)
""",
    "test_jobs.py": """\
import pytest, helpers, jobs
from unittest.mock import Mock

def test_send():
    jobs.send(helpers.strict(), 7)

def test_remind():
    jobs.remind(helpers.strict(), "18:30")

def test_export():
    with pytest.raises(OSError):
        jobs.export(Mock(enqueue=Mock(side_effect=OSError)), 7)
""",
}
HARMFUL = [
    ("requirements.txt", "==2", "==1"),
    ("helpers.py", 'return ":"', 'return "!"'),
    ("test_jobs.py", "jobs.send(helpers.strict()", "jobs.send(Mock()"),
    ("test_jobs.py", '"18:30"', '"1830"'),
    ("test_jobs.py", "def test_export", "def untested_export"),
    ("jobs.py", "    # redproof: ignore[colon-job-id] Checked upstream\n", ""),
    (
        "jobs.py",
        "def remind",
        'def new(queue: Queue, n):\n    queue.enqueue("t", job_id=f"t-{n}")\ndef remind',
    ),
    ("outbox.py", "print(key)", "import rq\n    rq.Queue().enqueue('ship', job_id=key)"),
]
HARMLESS = [
    ("jobs.py", "from ids", "# Ids.\nfrom ids"),
    ("ids.py", "def build", "VERSION = 2\ndef build"),
    ("test_jobs.py", "def test_send", "def test_nothing(): pass\ndef test_send"),
    ("ship.py", "def ship(queue, n)", "def ship(queue, n=1)"),
]


def failures(root, *options):
    run = redproof("run", "--baseline", "baseline.json", "--out", "out", *options, cwd=root)
    cases = ElementTree.parse(root / "out/junit.xml").iter("testcase")
    return run.returncode, {each.get("name") for each in cases if each.find("failure") is not None}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2 * len(HARMFUL)))
def test_since_fails_where_a_full_run_does(tmp_path, monkeypatch, seed):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    chance, files = random.Random(seed), dict(PROJECT)
    commit(tmp_path, files)
    assert failures(tmp_path, "--update-baseline") == (0, set())
    commit(tmp_path, {})
    others = chance.sample(HARMFUL[1:] + HARMLESS, 2) if seed >= len(HARMFUL) else [chance.choice(HARMLESS)]
    for path, old, new in dict.fromkeys((HARMFUL[seed % len(HARMFUL)], *others)):
        files[path] = files[path].replace(old, new, 1)
    commit(tmp_path, files)

    since = failures(tmp_path, "--since", "HEAD~", *["--no-cache"] * chance.randrange(2))

    assert since == failures(tmp_path, "--no-cache")
    assert since[0] == 1
