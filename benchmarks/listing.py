"""Times `redproof list`, with its peak memory, on made-up projects of growing size."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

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


def measure(root):
    """Wall seconds, processor seconds and megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "redproof", "list", root], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("redproof list failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", nargs="*", type=int, default=[10_000, 100_000, 1_000_000])
    print("| Lines | Files that enqueue | Wall | Processor | Memory |\n|---|---|---|---|---|")
    for lines in parser.parse_args().lines:
        for enqueue_every, share in ((10, "1 in 10"), (1, "all")):
            with tempfile.TemporaryDirectory() as folder:
                write_project(Path(folder), lines, enqueue_every)
                wall, processor, memory = measure(folder)
            print(f"| {lines:,} | {share} | {wall:.1f} s | {processor:.1f} s | {memory:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
