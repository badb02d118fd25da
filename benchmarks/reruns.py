"""What the cache saves, and memory as the number of mutants grows."""

import tempfile
from pathlib import Path

from measuring import REDPROOF, committed_sample, judged_in, measure

FUNCTION = """
def price_{n}(amount, rate):
    if amount > {n}:
        return amount * rate + 1
    return max(amount - 2, 0)
"""
TEST = """
def test_price_{n}():
    assert prices.price_{n}({n} + 1, 2) == 2 * {n} + 3
"""


def report(name, project, *arguments):
    measured = measure([REDPROOF, "run", "--jobs", "2", *arguments], project)
    assert measured.status in (0, 1), measured.output
    count = len(judged_in(project / "reports/redproof"))
    print(f"| {name} | {count:,} | {measured.seconds:.1f} | {measured.megabytes:.0f} |", flush=True)


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def sample(project):
    committed_sample(project)
    report("Sample, strict suite: cold", project)
    report("Nothing changed", project)
    edit(project / "answers/emails.py", "Here is your ticket", 'Here is your ticket" + "')
    report("One function changed", project)


def made_up(project, modules):
    for module in range(modules):
        (project / f"part{module}").mkdir(parents=True)
        (project / f"part{module}/prices.py").write_text("".join(FUNCTION.format(n=n) for n in range(20)))
        tests = f"from part{module} import prices\n" + "".join(TEST.format(n=n) for n in range(20))
        (project / f"test_part{module}.py").write_text(tests)
    report(f"Made-up, {modules * 20} functions, `--generic`: cold", project, "--generic")
    report("Nothing changed", project, "--generic")
    edit(project / "part0/prices.py", "amount - 2", "amount - 3")
    report("One function changed", project, "--generic")


if __name__ == "__main__":
    print("| Run | Mutants | Seconds | Largest process, MB |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        sample(Path(scratch, "sample"))
        made_up(Path(scratch, "small"), 4)
        made_up(Path(scratch, "large"), 42)
