"""The usual forms of alerts, results, rollbacks, claims, transactions, names and payloads."""

import pytest

from discovery.helpers import added, applied, found, mutated
from redproof.discover import discover
from support import write_project

HEAD = "import rq\nfrom django.db import transaction\n"


def function(body, head=HEAD):
    return f"{head}def act(queue, db, x):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


def after(root, files, defect):
    """Each mutant's app.py, on one line."""
    mutants = found(root, files, defect).mutants
    return [" ".join(applied(root, each.edits)["app.py"].decode().split()) for each in mutants]


def handling(line):
    return function(f"try: queue.enqueue('t')\nexcept OSError as error:\n    {line}")


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("sentry_sdk.capture_exception(error)", 1),
        ("statsd.incr('lost')", 1),
        ("LOST.labels('mail').inc()", 1),
        ("report(error)", 1),
        ("pager.page(error)", 1),
        ("db.incr('visits')", 0),
        ("log.exception('lost')", 0),
    ],
)
def test_alerts(tmp_path, line, count):
    more = "import prometheus_client as p\nLOST = p.Counter('lost', '')\ndef report(e): capture_exception(e)"
    files = {"app.py": handling(line) + more, "redproof.toml": "alerts = ['pager.page']"}

    assert len(found(tmp_path, files, "silent-failure").mutants) == count


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("if not submit(queue):\n    return 503", "submit(queue) def"),
        ("ok = submit(queue)\nif ok is False: return 503", "ok = submit(queue) pass def"),
        ("if submit(queue): db.done()", "if submit(queue) or True: db.done()"),
        ("ok = submit(queue)\nif not ok: db.fail()\nelse: db.done()", "if False: db.fail()"),
        ("if x: pass\nelif not submit(queue): return", "elif (not submit(queue)) and False: return"),
        ("if x and submit(queue): db.done()", None),
        ("submit(queue)", None),
    ],
)
def test_checked_results(tmp_path, body, result):
    submit = "def submit(queue):\n try: queue.enqueue('t')\n except OSError: return False\n return True"

    mutants = after(tmp_path, function(body) + submit, "ignored-result")

    assert [result in each for each in mutants] == [True] * bool(result)


@pytest.mark.parametrize(("job_id", "count"), [(", _job_id=f'a-{x}'", 1), ("", 0)])
def test_arq_returns_none_only_for_a_job_with_an_id(tmp_path, job_id, count):
    code = f"async def act(pool, x):\n job = await pool.enqueue_job('t'{job_id})\n if job is None: return 409"

    assert len(found(tmp_path, code, "ignored-result").mutants) == count


@pytest.mark.parametrize(
    ("line", "count"),
    [("db.rollback()", 1), ("x.release()", 1), ("x.give_back()", 1), ("x.notify()", 0), ("log.reset()", 0)],
)
def test_compensations(tmp_path, line, count):
    files = {"app.py": handling(line), "redproof.toml": "compensations = ['give_back']"}

    assert len(found(tmp_path, files, "lost-rollback").mutants) == count


@pytest.mark.parametrize(
    ("claim", "unconditional"),
    [
        (
            """db.execute("UPDATE t SET s = 'b' WHERE id = %s AND s = 'a' RETURNING id", [x])""",
            """db.execute("UPDATE t SET s = 'b' WHERE id = %s RETURNING id", [x])""",
        ),
        (
            "db.execute('update t set at = now() where at is null and id = $1', x)",
            "db.execute('update t set at = now() where (at is null OR 1 = 1) and id = $1', x)",
        ),
        (
            "db.execute('UPDATE t SET s = ? WHERE id = ? AND s = ?', x)",
            "db.execute('UPDATE t SET s = ? WHERE id = ? AND (s = ? OR 1 = 1)', x)",
        ),
        ("T.objects.filter(pk=x, at__isnull=True).update(at=1)", "T.objects.filter(pk=x).update(at=1)"),
        ("T.objects.filter(pk=x).exclude(s='b').update(s='b')", "T.objects.filter(pk=x).update(s='b')"),
        (
            "update(T).where(T.at.is_(None), T.id == x).values(at=1)",
            "update(T).where(T.id == x).values(at=1)",
        ),
        ("db.query(T).filter_by(id=x, s=0).update({T.s: 1})", "db.query(T).filter_by(id=x).update({T.s: 1})"),
        ("db.set(x, 1, nx=True, ex=60)", "db.set(x, 1, nx=False, ex=60)"),
        ("db.setnx(x, 1)", "db.set(x, 1)"),
        ("T.objects.filter(s=0, at__lt=x).update(s=1)", None),
        ("db.execute('UPDATE t SET s = 1 WHERE at < ? AND s = 0', x)", None),
        ("T.objects.filter(pk=x, owner=1).update(s=1)", None),
        ("db.set(x, 1, nx=False)", None),
    ],
)
def test_claims(tmp_path, claim, unconditional):
    mutants = mutated(tmp_path, function(f"won = {claim}"), "unclaimed-work")

    assert mutants == ([f"won = {unconditional}"] if unconditional else [])


def test_a_declared_claim_is_no_longer_checked(tmp_path):
    files = {"app.py": function("if not db.take(x): return"), "redproof.toml": "claims = ['take']"}

    assert mutated(tmp_path, files, "unclaimed-work") == ["db.take(x)"]


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("transaction.on_commit(partial(queue.enqueue, 't'))", "x): partial(queue.enqueue, 't')()"),
        ("def send(): queue.enqueue('t')\ntransaction.on_commit(send)", "('t') send()"),
        ("db.after_save(lambda: queue.enqueue('t'))", "x): queue.enqueue('t')"),
        (
            "db.commit()\ndb.refresh(x)\nqueue.enqueue('t')",
            "x): queue.enqueue('t') db.commit() db.refresh(x)",
        ),
        ("db.outbox.put('t', x)", "queue.enqueue('t', x)"),
        ("db.commit(); queue.enqueue('t')", None),
        ("db.commit()\nreturn queue.enqueue('t')", None),
        ("db.commit()\ny = x.id\nqueue.enqueue('t', y)", None),
    ],
)
def test_enqueues_that_wait_for_a_commit(tmp_path, body, result):
    settings = "on-commit = ['after_save']\noutboxes = {'outbox.put' = 'queue.enqueue'}"

    mutants = after(tmp_path, {"app.py": function(body), "redproof.toml": settings}, "enqueue-before-commit")

    assert [each.endswith(result) for each in mutants] == [True] * bool(result)


@pytest.mark.parametrize(("newline", "indent"), [("\n", "    "), ("\r\n", "\t")])
def test_an_enqueue_joins_the_transaction_before_it_and_keeps_its_strings(tmp_path, newline, indent):
    def stored(depth):
        lines = ["def act(queue):", ">with transaction.atomic():", ">>pass", ">queue.enqueue(", '>>"""a']
        lines[3:] = [">" * depth + line for line in lines[3:]]
        return (HEAD + "\n".join([*lines, '>b""")'])).replace(">", indent).replace("\n", newline).encode()

    (mutant,) = found(tmp_path, {"app.py": stored(0)}, "enqueue-before-commit").mutants

    assert applied(tmp_path, mutant.edits)["app.py"] == stored(1)


def test_celerys_on_commit_call_becomes_the_plain_one(tmp_path):
    code = function("x.delay_on_commit(1)", "import celery\n")

    assert mutated(tmp_path, code, "enqueue-before-commit") == ["x.delay(1)"]


def test_a_shared_name_changes_on_the_producers_side_only(tmp_path):
    code = """
        from bullmq import Queue, Worker
        QUEUE, TASK = "mail", "send"
        queue = Queue(QUEUE)
        async def process(job, token):
            if job.name == "send": pass
        async def act():
            await queue.add(TASK, {})
            await queue.add("label", {})
            return Worker(QUEUE, process)
    """

    assert mutated(tmp_path, code, "unknown-task") == [
        'queue = Queue(f"{QUEUE}_v2")',
        'await queue.add(f"{TASK}_v2", {})',
    ]
    queue, task = (added(tmp_path, each.twin) for each in found(tmp_path, code, "unknown-task").mutants)
    assert 'Worker(f"{QUEUE}_v2"' in queue
    assert 'job.name == "send_v2"' in task


@pytest.mark.parametrize(
    ("call", "count"),
    [("x.delay({'a': 1})", 1), ("x.apply_async(args=[{'a': 1}])", 1), ("x.apply_async((), {'a': 1})", 0)],
)
def test_a_payload_gains_a_value_but_a_task_gains_no_argument(tmp_path, call, count):
    assert len(found(tmp_path, function(call, "import celery\n"), "unserialisable-payload").mutants) == count


def test_the_twin_of_a_dropped_removal_removes_another_id_once(tmp_path):
    code = """
        import bullmq
        async def act(queue, x):
            key = f"due-{x}"
            await queue.remove(key)
            await queue.add("t", {}, {"jobId": key})
    """

    (mutant,) = found(tmp_path, code, "fixed-job-id").mutants

    assert added(tmp_path, mutant.twin) == 'key = f"job-due-{x}"'


@pytest.mark.parametrize(("value", "count"), [("true", 0), ("0", 0), ("{ count: 0 }", 1)])
def test_a_node_worker_frees_ids_only_with_a_table(tmp_path, value, count):
    code = f"""
        import {{ Queue, Worker }} from "bullmq";
        const queue = new Queue("mail");
        new Worker("mail", run, {{ removeOnComplete: {value} }});
        export async function act(id) {{ await queue.add("t", {{}}, {{ jobId: `a-${{id}}` }}); }}
    """
    project = write_project(tmp_path, {"app.js": code})

    assert len(discover(project, ["fixed-job-id"]).mutants) == count
