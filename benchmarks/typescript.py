"""Times an audit of the TypeScript sample against applying each patch and running `npm test`.

Needs node, npm and redis-server on PATH. Both sides get the same number of workers.
"""

import argparse
import os
import queue
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from redproof.model import Verdict
from redproof.model.stored import read_results
from redproof.project.sources import decode, edited

SAMPLE = Path(__file__).parents[1] / "sample_project/typescript"


@contextmanager
def redis(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
        os.environ["REDIS_URL"] = f"redis://127.0.0.1:{port}"
        try:
            yield
        finally:
            server.terminate()


def build(root, services):
    """The sample, with its code and tests once for each service."""
    root.mkdir()
    for name in ("package.json", "tsconfig.json"):
        shutil.copy(SAMPLE / name, root)
    for number in range(services):
        for name in ("src", "tests"):
            shutil.copytree(SAMPLE / name, root / f"service{number}" / name)


def audit(root, suite, jobs):
    out = root.with_name(f"{root.name}-report")
    command = [sys.executable, "-m", "redproof", "run", root, "--jobs", str(jobs), "--out", out, "--", suite]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return read_results(out / "results.json").mutants


def is_red(root, edits, suite):
    stored = {edit.path: (root / edit.path).read_bytes() for edit in edits}
    for path, content in stored.items():
        (root / path).write_bytes(
            edited(decode(path, content), [edit for edit in edits if edit.path == path])
        )
    done = subprocess.run(["npm", "test", "--", suite], cwd=root, capture_output=True, check=False)
    for path, content in stored.items():
        (root / path).write_bytes(content)
    return done.returncode != 0


def by_hand(copies, mutants, suite):
    """Whether each mutant is red. Twins are run too."""
    free = queue.SimpleQueue()
    for copy in copies:
        free.put(copy)

    def examine(mutant):
        root = free.get()
        red = is_red(root, mutant.edits, suite)
        if mutant.twin:
            is_red(root, mutant.twin, suite)
        free.put(root)
        return red

    with ThreadPoolExecutor(len(copies)) as pool:
        return list(pool.map(examine, mutants))


def timed(work, *args):
    start = time.perf_counter()
    return work(*args), time.perf_counter() - start


def compare(root, suite, jobs):
    mutants, ours = timed(audit, root, suite, jobs)
    copies = [root.with_name(f"{root.name}-{number}") for number in range(jobs)]
    for copy in copies:
        shutil.copytree(root, copy, dirs_exist_ok=True)
    reds, theirs = timed(by_hand, copies, mutants, suite)
    expected = [mutant.verdict in (Verdict.CAUGHT, Verdict.PINNED) for mutant in mutants]
    agreeing = sum(one == other for one, other in zip(reds, expected, strict=True))
    return f"{len(mutants)} | {agreeing} | {ours:.1f} s | {theirs:.1f} s | {theirs / ours:.1f}x"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--services", type=int, nargs="+", default=[1, 4], help="copies of the sample's code")
    parser.add_argument("--suites", nargs="+", default=["tests/lenient", "tests/strict"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, redis(scratch):
        shutil.copy(SAMPLE / "package.json", scratch)
        subprocess.run(
            ["npm", "install", "--no-audit", "--no-fund"], cwd=scratch, capture_output=True, check=True
        )
        print("| Services | Suite | Mutants | Agreeing | redproof | By hand | Gain |\n" + "|---" * 7 + "|")
        for services in options.services:
            root = Path(scratch, f"project{services}")
            build(root, services)
            for suite in options.suites:
                print(f"| {services} | {suite} | {compare(root, suite, options.jobs)} |", flush=True)


if __name__ == "__main__":
    main()
