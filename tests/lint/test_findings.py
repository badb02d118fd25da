"""Each finding, beside the nearest code that must not get it. `!` marks a certain one."""

import pytest

from redproof.discover import discover
from support import write_project

NODE = '[[queues]]\ncall = "node.Queue.add"\ncontract = "bullmq-node"'
HEAD = """
import arq, bullmq, celery, node, rq, sqlite3
from datetime import UTC, date, datetime
from django.db import transaction

def task(x, job_id=None): pass
def plain(x): pass
def submit(queue: rq.Queue):
    try:
        queue.enqueue(task)
    except Exception:
        log.exception("lost")
        return False
    return True

async def act(
    queue: rq.Queue, pool: arq.ArqRedis, bull: bullmq.Queue, js: node.Queue, db: sqlite3.Connection, x, n: int
):
"""


def marks(root, files):
    findings = discover(write_project(root, files)).findings
    return " ".join(each.defect + "!" * each.certain for each in findings)


def caught(*lines, kind="Exception"):
    return f"try:\n    queue.enqueue(task)\nexcept {kind}:\n    " + "\n    ".join(lines)


CASES = {
    "queue.enqueue(task, job_id=f'a:{x}')": "colon-job-id!",
    "queue.enqueue(task, job_id=f'a:{x}'.replace(':', '-'))": "",
    "queue.enqueue(task, job_id=f'a-{datetime.now().isoformat()}')": "colon-job-id!",
    "queue.enqueue(task, job_id=f'a-{datetime.now():%H:%M}')": "colon-job-id!",
    "queue.enqueue(task, job_id=f'a-{datetime.now():%H%M}')": "",
    "queue.enqueue(task, job_id=f'a-{date.today().isoformat()}')": "",
    "queue.enqueue(task, job_id=f'a-{datetime.now().date().isoformat()}')": "",
    "queue.enqueue(task, job_id=f'a-{datetime.now().timestamp():.0f}')": "",
    "queue.enqueue(task, job_id=f'a-{x.created_at.isoformat()}')": "colon-job-id",
    "queue.enqueue(task, job_id=x.url)": "colon-job-id",
    "queue.enqueue(task, job_id=f'a-{hash(x.url)}')": "",
    "queue.enqueue(task, job_id=f'a.{x}')": "colon-job-id",
    "await pool.enqueue_job('task', _job_id=f'a:{x}')": "",
    "await js.add('t', {}, {'jobId': f'a:{n}'})": "colon-job-id!",
    "await js.add('t', {}, {'jobId': f'a:{x}'})": "colon-job-id",
    "await js.add('t', {}, {'jobId': f'a:b:{n}'})": "",
    "await js.add('t', {}, {'jobId': f'a-{datetime.now().isoformat()}'})": "",
    "await js.add('t', {}, {'jobId': f'a-{datetime.now(UTC).isoformat()}'})": "colon-job-id!",
    "await js.add('t', {}, {'jobId': '12'})": "integer-job-id!",
    "await js.add('t', {}, {'jobId': str(n)})": "integer-job-id",
    "await js.add('t', {}, {'jobId': str(x.id)})": "",
    caught("log.exception('lost')"): "swallowed-catch",
    caught("pass", kind="RedisError"): "swallowed-catch",
    caught("db.rollback()", "return"): "swallowed-catch",
    caught("pass", kind="DoesNotExist"): "",
    caught("log.exception('lost')", "raise"): "",
    caught("sentry.capture_exception()"): "",
    caught("x.status = 'failed'", "x.save()"): "",
    caught("task(x)"): "",
    caught("return 503"): "",
    "job = None\ntry: job = queue.enqueue(task)\nexcept Exception: pass\nreturn job": "",
    "try:\n    queue.enqueue(task)\n    return\nexcept Exception: pass\ntask(x)": "",
    "submit(queue)": "swallowed-catch ignored-result",
    "if not submit(queue): return 503": "",
    "with transaction.atomic(): queue.enqueue(task)": "enqueue-before-commit",
    "with transaction.atomic(): x.delay(n)": "enqueue-before-commit",
    "with transaction.atomic(): x.apply_async(countdown=10)": "",
    "with transaction.atomic(): x.delay_on_commit(n)": "",
    "@transaction.atomic\ndef view():\n    x.save()\n    x.delay(n)": "enqueue-before-commit",
    "@transaction.atomic\ndef view(): x.delay(n)": "",
    "with db: queue.enqueue(task)": "enqueue-before-commit",
    "with x.begin():\n    if not submit(queue): return 503": "enqueue-before-commit",
    "db.add(x)\nqueue.enqueue(task, x.id)\ndb.commit()": "enqueue-before-commit",
    "db.add(x)\ndb.commit()\nqueue.enqueue(task, x.id)\ndb.commit()": "",
    "with transaction.atomic(): transaction.on_commit(lambda: queue.enqueue(task))": "",
    "with transaction.atomic(): queue.enqueue_in(x, task)": "",
    "with sentry.start_transaction(): queue.enqueue(task)": "",
    "pool.enqueue_job('task')": "missing-await!",
    "asyncio.create_task(pool.enqueue_job('task'))": "",
    "return pool.enqueue_job('task')": "",
    "await bull.add('t', {}, {'job_id': x})": "unclaimed-work!",
    "await bull.add('t', {'job_id': x})": "",
    "await pool.enqueue_job('plain', x, job_id=x)": "unclaimed-work",
    "await pool.enqueue_job('task', x, job_id=x)": "",
}


@pytest.mark.parametrize("body", CASES)
def test_findings(tmp_path, body):
    code = HEAD + "".join(f"    {line}\n" for line in body.split("\n"))

    assert marks(tmp_path, {"app.py": code, "redproof.toml": NODE}) == CASES[body]


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("resend", "", "fixed-job-id"),
        ("send", "", ""),
        ("resend", ", 'removeOnComplete': True, 'removeOnFail': True", ""),
    ],
)
def test_a_fixed_id_is_a_finding_where_it_is_kept_and_comes_again(tmp_path, name, options, expected):
    code = f"import bullmq\nasync def {name}(q, x): await q.add('t', x, {{'jobId': f'a-{{x}}'{options}}})"

    assert marks(tmp_path, {"app.py": code}) == expected


def test_options_that_are_spread_into_themselves_are_traced_to_an_end(tmp_path):
    code = """
        import rq
        options = {}
        def more():
            global options
            options = {**options, "ttl": 1}
        def act(queue):
            queue.enqueue("t", **options, job_id="a:b")
            queue.enqueue("t", **options)
    """

    assert marks(tmp_path, {"app.py": code}) == "colon-job-id!"


TYPESCRIPT = {
    "await queue.add('t', {}, { jobId: `a:${user.id}` });": "colon-job-id!",
    "await queue.add('t', {}, { jobId: `a:${new Date().toISOString()}` });": "colon-job-id!",
    "await queue.add('t', {}, { jobId: `a-${new Date().toISOString()}` });": "",
    "await queue.add('t', {}, { jobID: 'a' });": "unclaimed-work!",
    "try { await queue.add('t', {}); } catch (error) { console.error(error); }": "swallowed-catch",
    "try { await queue.add('t', {}); } catch (error) { Sentry.captureException(error); }": "",
    "await queue.add('t', {}).catch((error) => logger.warn(error));": "swallowed-catch",
    "await queue.add('t', {}).catch((error) => user.markFailed(error));": "",
    "try { await queue.add('t', {}); } catch (error) { user.failed = true; }": "",
    "queue.add('t', {});": "missing-await",
    "void queue.add('t', {});": "",
    "await db.$transaction(async (tx) => { await queue.add('t', {}); });": "enqueue-before-commit",
}


@pytest.mark.parametrize("body", TYPESCRIPT)
def test_findings_in_typescript(tmp_path, body):
    code = (
        f"import {{ Queue }} from 'bullmq';\nexport async function act(queue: Queue, user, db) {{\n{body}\n}}"
    )

    assert marks(tmp_path, {"app.ts": code}) == TYPESCRIPT[body]
