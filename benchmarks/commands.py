"""Times the commands that run no tests, with their peak memory, on made-up projects of growing size."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import REDPROOF

ORDINARY = '''
class Ledger{n}:
    """Keeps the totals of one account."""

    def __init__(self, store, rates):
        self.store = store
        self.rates = dict(rates)
        self.seen = set()

    def total(self, entries, currency="EUR"):
        amounts = [entry.amount * self.rates[entry.currency] for entry in entries if entry.posted]
        if not amounts:
            return 0
        self.seen.add(f"total-{{currency}}")
        return round(sum(amounts) / self.rates[currency], 2)

    def describe(self, entry):
        lines = []
        for name, value in sorted(entry.details.items()):
            lines.append("%s: %s" % (name.title(), value))
        return ", ".join(lines)
'''
HANDLING = """
def load{n}(store, key):
    try:
        return store.fetch(key)
    except OSError as error:
        raise LookupError(key) from error
"""
ENQUEUING = """
from shop.jobs import job_id, submit

def notify{n}(order):
    submit("shop.tasks.notify{n}", order.id, job_id=job_id("notify", order.id))

def remind{n}(order):
    submit("shop.tasks.remind{n}", order.id, job_id=f"remind-{{order.id}}")
"""
JOBS = """from rq import Queue

queue = Queue()

def job_id(*parts):
    return "-".join(str(part) for part in parts)

def submit(task, *args, **options):
    return queue.enqueue(task, *args, **options)
"""


def write_project(root, lines, enqueue_every):
    (root / "shop").mkdir()
    (root / "shop/jobs.py").write_text(JOBS)
    index = 0
    while lines > 0:
        text = "".join(ORDINARY.format(n=n) for n in range(10)) + HANDLING.format(n=index)
        text += "" if index % enqueue_every else ENQUEUING.format(n=index)
        (root / f"shop/part{index}.py").write_text(text)
        lines -= text.count("\n")
        index += 1


def measure(root, arguments):
    """Processor seconds, wall seconds, megabytes and output. `wait4` sees runs too short to sample."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    process = subprocess.Popen(
        [REDPROOF, *arguments], cwd=root, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    output = process.stdout.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"redproof {arguments[0]} failed:\n{output}")
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024, output


def timings(root, runs):
    def best(*arguments):
        return min(measure(root, arguments) for _ in range(runs))

    listing = best("list")
    yield "list", listing
    yield "lint", best("lint")
    yield "lint, 3 files", best("lint", *(f"shop/part{index}.py" for index in range(3)))
    yield "explain CLASS", best("explain", "fixed-job-id")
    yield "show ID", best("show", listing[-1].splitlines()[1].split()[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", nargs="*", type=int, default=[1_000, 100_000, 1_000_000])
    parser.add_argument("--enqueue-every", type=int, default=10, help="one file in so many enqueues")
    parser.add_argument("--runs", type=int, default=3, help="the fastest counts")
    options = parser.parse_args()
    print("| Lines | Command | Processor | Wall | Memory |\n|---|---|---|---|---|")
    for lines in options.lines:
        with tempfile.TemporaryDirectory() as folder:
            write_project(Path(folder), lines, options.enqueue_every)
            for command, (processor, wall, memory, _) in timings(folder, options.runs):
                print(
                    f"| {lines:,} | {command} | {processor:.2f} s | {wall:.2f} s | {memory:.0f} MB |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
