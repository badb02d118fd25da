"""Made-up results for the reports: an ordinary run, a hostile one and a very large one."""

import tempfile
from pathlib import Path

from msgspec.structs import replace

from gate.records import defect_class, finding, mutant, run
from redproof import model
from redproof.model import Double, Edit, Failure, Note, Source, Verdict
from redproof.report import write_reports
from redproof.report.demo import Chapter, Step, write_demo
from redproof.verdicts.gate import decide
from support import write_project

JOBS = """\
import logging


def send_receipt(queue, order):
    queue.enqueue("receipt", job_id=f"receipt-{order.id}")


def send_invoice(queue, order):
    try:
        queue.enqueue("invoice", job_id=f"invoice-{order.id}")
    except ConnectionError:
        logging.exception("not queued")
        raise


def total(order):
    return order.net + order.tax
"""
QUEUE_MOCK = Double(name="queue.enqueue", path="tests/conftest.py", line=12)
RECEIPT, INVOICE, REAL = (f"tests/test_jobs.py::test_{name}" for name in ("receipt", "invoice", "real_queue"))


def written(results, out, previous=None, **gate):
    return write_reports(results, decide(results, **gate), out, previous)


def edit(old, new, text=JOBS, path="shop/jobs.py"):
    start = text.encode().index(old.encode())
    return Edit(path, start, start + len(old.encode()), new)


def red(test, exception="AssertionError", message="assert 0 == 1"):
    return Failure(test=test, exception=exception, message=message, path="tests/test_jobs.py", line=9)


def ordinary():
    def colon(name, word, line, verdict, **fields):
        place = {"line": line, "function": f"send_{word}", "library": "rq"}
        edits = {"edits": (edit(f"{word}-", f"{word}:"),), "twin": (edit(f"{word}-", f"{word}--"),)}
        return mutant(name, verdict, summary="The separator becomes `:`", **place, **edits, **fields)

    def swallow(name, verdict, defect, **fields):
        edits = (edit("raise", "return None"),)
        return mutant(name, verdict, defect, line=13, function="send_invoice", edits=edits, **fields)

    refused = red(REAL, "ValueError", "Job ID must only contain letters")
    return run(
        colon("caught1", "receipt", 5, "caught", guards=(REAL,), red=(refused,), green=(INVOICE,)),
        colon("pinned1", "invoice", 10, "pinned", red=(red(RECEIPT),), twin_red=(red(RECEIPT),)),
        swallow("missed1", "missed", "swallowed-catch", green=(INVOICE,), library="rq", summary="It returns"),
        swallow("ignored1", "ignored", "silent-failure", ignored="Alerted by the caller"),
        mutant("generic1", "unreached", "generic", line=17, function="total", edits=(edit("+", "-"),)),
        tests=(
            model.Test(name=RECEIPT, doubles=(QUEUE_MOCK,)),
            model.Test(name=INVOICE, doubles=(QUEUE_MOCK,)),
            model.Test(name=REAL),
            model.Test(name="check:lint"),
        ),
        findings=(finding(line=10, function="send_invoice"),),
        notes=(Note(kind="untraced", message="The id could not be traced.", path="shop/jobs.py", line=5),),
        sources={"shop/jobs.py": Source(JOBS)},
        test_args=("-k", "not slow"),
    )


HOSTILE = (
    '</script><img src=x onerror="window.harmed=1"><!-- ]]> {{ 7*7 }} [bold]x[/] [link](http://localhost/) '
    "`` | *star* \x1b[2J\x00\u202e ##[error]x\n::error::x\r\n# title %0A, café 😀"
)


def hostile():
    """Every text that a project controls is HOSTILE."""
    path, text = f"shop/{HOSTILE}.py", f"name = {HOSTILE}\n"
    change = (edit("name", HOSTILE, text, path),)
    failure = Failure(test=HOSTILE, exception=HOSTILE, message=HOSTILE, path=path, line=1)
    fields = {"path": path, "function": HOSTILE, "summary": HOSTILE, "edits": change, "twin": change}
    described = replace(defect_class(HOSTILE, True), title=HOSTILE, story=HOSTILE, remedy=HOSTILE)
    return run(
        mutant("caught1", "caught", HOSTILE, guards=(HOSTILE,), red=(failure,), **fields),
        mutant("pinned1", "pinned", HOSTILE, red=(failure,), twin_red=(failure,), **fields),
        mutant("error1", "error", HOSTILE, reason=HOSTILE, green=(HOSTILE,), **fields),
        mutant("ignored1", "ignored", HOSTILE, ignored=HOSTILE, **fields),
        project=HOSTILE,
        test_args=(HOSTILE,),
        classes=(described,),
        tests=(model.Test(name=HOSTILE, doubles=(Double(name=HOSTILE, path=path, line=1),)),),
        findings=(finding(path=path, defect=HOSTILE, message=HOSTILE),),
        notes=(Note(kind="run", message=HOSTILE, path=path),),
        sources={path: Source(text)},
    )


def large(count=10_000, red_tests=3):
    """One mutant in ten is of a gated class. Every failure has a long message of its own."""
    per_file = 100
    lines = [
        f"    amount_{row:03} = price_of(order, {row:3}) + shipping_to(order.address)\n"
        for row in range(per_file)
    ]
    tests = [
        f"tests/test_part_{n % 40}.py::TestOrders::test_the_total_is_right_in_case_{n}" for n in range(2000)
    ]
    verdicts = [*[Verdict.CAUGHT] * 5, Verdict.MISSED, Verdict.MISSED, Verdict.UNREACHED, Verdict.PINNED]
    mutants = []
    for number in range(count):
        path, row = f"shop/part_{number // per_file:03}.py", number % per_file
        verdict, gated = verdicts[number % len(verdicts)], number % 10 == 0
        ran = tuple(tests[(number * 7 + step) % len(tests)] for step in range(red_tests + 5))
        failing = ran[:red_tests] if verdict in (Verdict.CAUGHT, Verdict.PINNED) else ()
        failures = tuple(red(test, message=f"assert {number} == 0 in {test} " * 4) for test in failing)
        start = row * len(lines[0]) + lines[0].index("+")
        mutants.append(
            mutant(
                f"{number:010x}",
                verdict,
                "colon-job-id" if gated else "generic",
                path=path,
                line=row + 1,
                function=f"Orders.total_{row // 10}",
                summary=f"`price_of(order, {row}) + shipping` becomes `price_of(order, {row}) - shipping`",
                edits=(Edit(path, start, start + 1, "-"),),
                twin=(Edit(path, start, start + 1, "+ 0 +"),) if gated else (),
                guards=failing if verdict == Verdict.CAUGHT else (),
                red=failures,
                twin_red=failures if verdict == Verdict.PINNED else (),
                green=() if verdict == Verdict.UNREACHED else ran[red_tests:],
                library="rq" if gated else None,
            )
        )
    return run(
        *mutants,
        tests=tuple(
            model.Test(name=name, doubles=(QUEUE_MOCK,) * (n % 9 > 0)) for n, name in enumerate(tests)
        ),
        sources={each.path: Source("".join(lines)) for each in mutants[::per_file]},
    )


def demo(out, mutant_id="caught1"):
    test = "\n" * 7 + "def test_real_queue(queue):\n    send_receipt(queue, ORDER)\n"
    strict = ordinary()
    missed = replace(strict.mutants[0], verdict=Verdict.MISSED, guards=(), red=())
    lenient = replace(ordinary(), mutants=(missed, *strict.mutants[1:]))
    written(lenient, out / "lenient")
    written(strict, out / "strict")
    story = [Chapter(mutant_id, (Step("Ada pays", "Nothing is <sent>"),))]
    with tempfile.TemporaryDirectory() as scratch:
        sample = write_project(Path(scratch), {"tests/test_jobs.py": test}).root
        return write_demo(out, lenient, strict, story, sample)
