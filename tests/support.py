"""Small projects written from text, and the real command run on them."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path

from redproof.project import Project
from redproof.project.settings import load_settings

REPOSITORY = Path(__file__).parents[1]
SAMPLE = REPOSITORY / "sample_project"


def write_project(root, files):
    """`files` maps paths to bytes, or to text that is dedented."""
    for path, content in files.items():
        file = root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
    return Project(root, load_settings(root))


def redproof(*args, **options):
    command = [sys.executable, "-m", "redproof", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=240, check=False, **options)


def read_results(project_root):
    return json.loads((project_root / "reports/redproof/results.json").read_text())
