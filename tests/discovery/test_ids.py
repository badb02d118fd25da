"""Job ids are traced however they are built and passed."""

import pytest

from discovery.helpers import added, found, mutated

HEAD = """
import re, time
from datetime import datetime
from uuid import uuid4
from rq import Queue
PREFIX = "mail-"
TEMPLATE = "mail-{}"
"""


def sending(job_id):
    return f"{HEAD}\ndef send(queue: Queue, n):\n    queue.enqueue('t', job_id={job_id})\n"


@pytest.mark.parametrize(
    ("job_id", "mutant"),
    [
        ('f"send-mail-{n}"', 'f"send-mail:{n}"'),
        ('f"{n}_mail"', 'f"{n}:mail"'),
        ('f"é{n!r:>3}-{n}"', 'f"é{n!r:>3}:{n}"'),
        ("f\"{n['a-b']}-x\"", "f\"{n['a-b']}:x\""),
        ('f"\\N{HYPHEN-MINUS}a-{n}"', 'f"\\N{HYPHEN-MINUS}a:{n}"'),
        ('"a" f"-{n}"', '"a" f":{n}"'),
        ('"mail-" + str(n)', '"mail:" + str(n)'),
        ('"mail-%s" % n', '"mail:%s" % n'),
        ('"mail%-3d-%s" % (n, n)', '"mail%-3d:%s" % (n, n)'),
        ('"mail-%(n)s" % {"n": n}', '"mail:%(n)s"'),
        ('"mail-{}".format(n)', '"mail:{}".format(n)'),
        ('"mail-{n}".format(n=n)', '"mail:{n}"'),
        ('"-".join(["mail", str(n)])', '":".join('),
        ('"-".join(map(str, n))', '":".join('),
        ('f"mail-{n}".lower()', 'f"mail:{n}"'),
        ('"daily-report"', '"daily:report"'),
        ("PREFIX + n", 'PREFIX = "mail:"'),
        ('f"{PREFIX}{n}"', 'PREFIX = "mail:"'),
        ("TEMPLATE.format(n)", 'TEMPLATE = "mail:{}"'),
        ("n.uuid", 'f"job:{n.uuid}"'),
        ('n["id"]', '"job:" + str(n["id"])'),
        ('re.sub(r"[^a-z]", "-", n)', "job_id=n)"),
    ],
)
def test_the_colon_goes_where_a_person_would_put_it(tmp_path, job_id, mutant):
    assert any(mutant in each for each in mutated(tmp_path, sending(job_id), "colon-job-id"))


PASSING = {
    "local": """
        def send(queue, n):
            key = "unused-1"
            key = f"mail-{n}"
            queue.enqueue("t", job_id=key)
    """,
    "method under another name": """
        def send(queue, n):
            put = queue.enqueue
            put("t", job_id=f"mail-{n}")
    """,
    "grown": """
        def send(queue, n):
            key = "mail"
            key += f"-{n}"
            queue.enqueue("t", job_id=key)
    """,
    "item": """
        def send(queue, n):
            options = {"ttl": 1}
            if n:
                options["job_id"] = f"mail-{n}"
            queue.enqueue("t", **options)
    """,
    "update": """
        def send(queue, n):
            options = dict(ttl=1)
            options.update(job_id=f"mail-{n}")
            queue.enqueue("t", **options)
    """,
    "helper's table": """
        def options(n):
            return {"ttl": 1} | {"job_id": f"mail-{n}"}
        def send(queue, n):
            queue.enqueue("t", **options(n))
    """,
    "attribute": """
        class Mailer:
            def __init__(self, n):
                self.key = f"mail-{n}"
                self.q = Queue()
            def send(self):
                self.q.enqueue("t", job_id=self.key)
    """,
    "property": """
        class Order:
            @property
            def key(self):
                return f"mail-{self.n}"
        def send(queue, order: Order):
            queue.enqueue("t", job_id=order.key)
    """,
    "two wrappers": """
        def inner(task, *args, **options):
            return Queue().enqueue(task, *args, **options)
        def outer(task, key=None):
            return inner(task, job_id=key)
        def send(n):
            outer("t", f"mail-{n}")
    """,
    "popped": """
        def submit(task, **options):
            key = options.pop("key", None)
            Queue().enqueue(task, job_id=key)
        def send(n):
            submit("t", key=f"mail-{n}")
    """,
    "injected": """
        class Jobs:
            def __init__(self, backend):
                self.backend = backend
            def add(self, task, key):
                self.backend.enqueue(task, job_id=key)
        class Mailer:
            def __init__(self, dependency):
                self.dependency = dependency
            def send(self, n):
                self.dependency.add("t", f"mail-{n}")
        mailer = Mailer(Jobs(Queue()))
    """,
    "interface": """
        from typing import Protocol
        class Jobs(Protocol):
            def put(self, task, key): ...
        class RealJobs:
            def put(self, task, key):
                Queue().enqueue(task, job_id=key)
        def send(sink: "Jobs | None", n):
            sink.put("t", f"mail-{n}")
    """,
    "inherited": """
        class Base:
            def submit(self, task, **options):
                self.queue.enqueue(task, **options)
        class Mailer(Base):
            def send(self, n):
                self.submit("t", job_id=f"mail-{n}")
    """,
    "super": """
        class Jobs(Queue):
            def enqueue(self, f, **options):
                return super().enqueue(f, **options)
        def send(jobs: Jobs, n):
            jobs.enqueue("t", job_id=f"mail-{n}")
    """,
    "untyped wrapper of the same name": """
        class Jobs:
            def enqueue(self, task, key):
                self._backend.enqueue(task, job_id=key)
        def send(tasks, n):
            tasks.enqueue("t", f"mail-{n}")
    """,
    "bulk": """
        def send(queue, numbers):
            queue.enqueue_many([Queue.prepare_data("t", job_id=f"mail-{n}") for n in numbers])
    """,
    "appended": """
        def send(queue, numbers):
            jobs = []
            for n in numbers:
                jobs.append(Queue.prepare_data("t", job_id=f"mail-{n}"))
            queue.enqueue_many(jobs)
    """,
    "lambda": """
        def send(queue, n, transaction):
            transaction.on_commit(lambda: queue.enqueue("t", job_id=f"mail-{n}"))
    """,
    "partial": """
        from functools import partial
        def send(queue, n, transaction):
            transaction.on_commit(partial(queue.enqueue, "t", job_id=f"mail-{n}"))
    """,
    "thread": """
        import asyncio
        async def send(queue, n):
            await asyncio.to_thread(queue.enqueue, "t", job_id=f"mail-{n}")
    """,
    "prepared": """
        from rq.job import Job
        def send(queue: Queue, n):
            job = Job.create("t", id=f"mail-{n}")
            queue.enqueue_job(job)
    """,
}


@pytest.mark.parametrize("shape", PASSING)
def test_an_id_is_followed_to_where_it_is_written(tmp_path, shape):
    (mutant,) = mutated(tmp_path, "\n        from rq import Queue" + PASSING[shape], "colon-job-id")

    assert ":{n}" in mutant or ":{self.n}" in mutant


@pytest.mark.parametrize(
    "using",
    [
        "from shop.ids import key\nfrom shop.jobs import submit\nsubmit('t', job_id=key(1))",
        "from .ids import key as k\nfrom .jobs import submit as go\ngo('t', job_id=k(1))",
        "from . import ids, jobs\njobs.submit('t', job_id=ids.key(1))",
        "import shop.ids, shop.jobs\nshop.jobs.submit('t', job_id=shop.ids.key(1))",
        "import shop.ids as i, shop.jobs as j\nj.submit('t', job_id=i.key(1))",
        "from shop import key, submit\nsubmit('t', job_id=key(1))",
        "from shop.ids import *\nfrom shop.jobs import *\nsubmit('t', job_id=key(1))",
    ],
)
def test_wrappers_and_builders_are_followed_across_modules(tmp_path, using):
    files = {
        "src/shop/__init__.py": "from .ids import key\nfrom .jobs import *",
        "src/shop/ids.py": "def key(n):\n    return f'mail-{n}'",
        "src/shop/jobs.py": (
            "from rq import Queue as Q\nline = Q()\ndef submit(f, **kw):\n    line.enqueue(f, **kw)"
        ),
        "src/shop/views.py": using,
    }

    assert mutated(tmp_path, files, "colon-job-id") == ["return f'mail:{n}'"]


def declared(job_id):
    code = (
        "class Jobs:\n    def put(self, task, key): pass\n"
        f"def send(jobs: Jobs, n: int):\n    jobs.put('t', {job_id})"
    )
    settings = '[[queues]]\ncall = "app.Jobs.put"\ncontract = "bullmq-node"\nid = "key"'
    return {"app.py": code, "redproof.toml": settings}


@pytest.mark.parametrize(
    ("job_id", "mutant"),
    [
        ('"-".join(["a", "b", n])', '"job:" + str('),
        ('f"a:b:c-{n}"', 'f"a:b:c:{n}"'),
        ('f"a:b:{n}"', "job:"),
    ],
)
def test_bullmq_is_never_left_with_exactly_three_parts(tmp_path, job_id, mutant):
    (line,) = mutated(tmp_path, declared(job_id), "colon-job-id")

    assert mutant in line


@pytest.mark.parametrize(
    ("job_id", "mutant"),
    [('f"a-{n}"', 'f"{n}"'), ('"a-%d" % n', '"%d" % n'), ('"-".join(["a", str(n)])', '"-".join([str(n)])')],
)
def test_without_its_prefix_an_id_is_a_number(tmp_path, job_id, mutant):
    assert mutated(tmp_path, declared(job_id), "integer-job-id") == [f"jobs.put('t', {mutant})"]


@pytest.mark.parametrize(
    ("job_id", "frozen", "twin"),
    [
        ('f"a-{uuid4().hex[:6]}"', 'f"a-a1b2c3"', "urandom(16).hex()}"),
        ('f"a-{datetime.now():%Y%m%d}"', 'f"a-20240101"', 'f"a-0{datetime.now():%Y%m%d}0"'),
        ('"a-%d" % time.time()', '"a-%d" % 1704110400', '"a-0%d0" % time.time()'),
        ('"a-" + str(time.time_ns())', '"a-" + str("1704110400")', "urandom(16).hex())"),
        ('f"a-{n}-{attempt}"', 'f"a-{n}-1"', 'f"a-{n}-0{attempt}0"'),
        ('f"a-{join(n, time.time())}"', "join(n, '1704110400')", "urandom(16).hex())}"),
        ("fresh()", '"a1b2c3d4-e5f6-4a7b-8c9d-e0f1a2b3c4d5"', "urandom"),
    ],
)
def test_a_frozen_id_keeps_its_format(tmp_path, job_id, frozen, twin):
    code = (
        f"{HEAD}\ndef join(a, b):\n    return f'{{a}}-{{b}}'\ndef fresh():\n    return str(uuid4())\n"
        f"async def send(pool, n, attempt):\n    await pool.enqueue_job('t', _job_id={job_id})"
    ).replace("from rq import Queue", "import arq")

    (mutant,) = found(tmp_path, code, "fixed-job-id").mutants

    assert frozen in added(tmp_path, mutant.edits)
    assert twin in added(tmp_path, mutant.twin)


def test_what_is_computed_once_does_not_vary(tmp_path):
    code = """
        import uuid
        RUN = uuid.uuid4().hex
        async def send(pool, n):
            await pool.enqueue_job("t", _job_id=f"a-{RUN}-{n}")
    """

    assert mutated(tmp_path, code, "fixed-job-id") == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("job_id=n.key", "`n.key` is built"), ("**n.options", "`n.options` holds")],
)
def test_an_id_that_cannot_be_traced_is_named(tmp_path, arguments, message):
    notes = found(tmp_path, f"import rq\ndef send(queue, n):\n    queue.enqueue('t', {arguments})").notes

    (note,) = [each for each in notes if each.kind == "untraced"]
    assert (note.path, note.line) == ("app.py", 3)
    assert message in note.message


TEMPLATES = """
MAIL = "mail-{n}"
OLD = "old-%s"
class Keys:
    MAIL = "class-{}"
"""


@pytest.mark.parametrize(
    ("job_id", "mutant"),
    [
        ("MAIL.format(n=n)", 'MAIL = "mail:{n}"'),
        ("keys.MAIL.format(n=n).lower()", 'MAIL = "mail:{n}"'),
        ('MAIL.format_map({"n": n})', 'MAIL = "mail:{n}"'),
        ("OLD % n + n", 'OLD = "old:%s"'),
        ("Keys.MAIL.format(n)", 'MAIL = "class:{}"'),
    ],
)
def test_a_template_is_followed_into_another_module(tmp_path, job_id, mutant):
    app = f"""
        import keys
        from keys import MAIL, OLD, Keys
        from rq import Queue
        class Sender:
            MAIL = "unrelated-{{}}"
            def send(self, queue: Queue, n):
                queue.enqueue("t", job_id={job_id})
    """
    assert mutated(tmp_path, {"app.py": app, "keys.py": TEMPLATES}, "colon-job-id") == [mutant]


def test_the_varying_part_of_a_template_is_frozen_where_it_is_filled_in(tmp_path):
    app = """
        import time
        from keys import OLD
        from rq import Queue
        def send(queue: Queue):
            queue.enqueue("t", job_id=OLD % time.time(), unique=True)
    """
    (mutant,) = found(tmp_path, {"app.py": app, "keys.py": TEMPLATES}, "fixed-job-id").mutants
    assert "time.time()" not in added(tmp_path, mutant.edits)
    assert [edit.path for edit in mutant.edits] == ["app.py"]
    assert 'OLD % __import__("os").urandom' in added(tmp_path, mutant.twin)
