"""Times `merge`, each report, and the opening of the page, on made-up results. Needs chromium on PATH."""

import argparse
import contextlib
import io
import shutil
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import msgspec
from playwright.sync_api import sync_playwright

from redproof.model import Shard
from redproof.model.stored import read_results
from redproof.report import junit, markdown, page, sarif, stryker, terminal, write_reports
from redproof.report.terminal.summary import FollowUps
from redproof.verdicts import shards
from redproof.verdicts.gate import decide

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from report.runs import large

REPEATS = 3
SHARDS = 8


def measure(name, action):
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        made = action()
        seconds.append(time.perf_counter() - start)
    size = f"{len(made) / 1e6:.2f} MB" if isinstance(made, bytes) else ""
    print(f"| {name} | {statistics.median(seconds):.2f} s | {size} |", flush=True)


def time_merge(results, folder):
    files = [folder / f"shard-{index}.json" for index in range(1, SHARDS + 1)]
    for index, file in enumerate(files, 1):
        shard = Shard(index, SHARDS)
        part = msgspec.structs.replace(results, shard=shard, mutants=shards.pick(results.mutants, shard))
        file.write_bytes(msgspec.json.encode(part))
    measure(f"read and merge {SHARDS} shards", lambda: shards.merge([read_results(file) for file in files]))


def time_outputs(results, out):
    decision = decide(results)

    def print_results():
        with contextlib.redirect_stdout(io.StringIO()):
            terminal.print_results(results, decision, out, FollowUps("", str, None))

    measure("gate", partial(decide, results))
    measure("terminal", print_results)
    for name, output in {"HTML": page, "Markdown": markdown, "SARIF": sarif, "JUnit": junit}.items():
        measure(name, partial(output.render, results, decision))
    measure("Stryker", partial(stryker.render, results))
    measure("write every file", partial(write_reports, results, decision, out))


def time_opening(index):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def paint(address):
            with browser.new_page() as tab:
                tab.goto(index.as_uri() + address)
                tab.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

        for address in ("#overview", "#guards", "#mutants?q=total", "#source"):
            measure(f"open a new tab at `{address}`", partial(paint, address))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mutants", type=int, default=10_000)
    parser.add_argument("--red-tests", type=int, default=3, help="how many tests fail on a caught mutant")
    options = parser.parse_args()
    made_up = large(options.mutants, options.red_tests)
    print(f"| {options.mutants:,} mutants | Median of {REPEATS} | Size |\n|---|---:|---:|")
    with tempfile.TemporaryDirectory() as scratch:
        time_merge(made_up, Path(scratch))
        time_outputs(made_up, Path(scratch, "out"))
        time_opening(Path(scratch, "out/index.html"))
