"""Fixed ids, retention and retries."""

import pytest

from discovery.helpers import added, found, mutated

FIXED = "async def send(pool, n):\n    await pool.enqueue_job('mail', n, _job_id=f'mail-{n}')\n"
NO_ID = "async def send(pool, n):\n    await pool.enqueue_job('mail', n)\n"


@pytest.mark.parametrize(
    "worker",
    [
        "class WorkerSettings:\n    functions = []\n    keep_result = 0",
        "from arq import Worker\nworker = Worker([], keep_result=0)",
        "from arq import func\nfunctions = [func(mail, keep_result=0), func(other, keep_result=0)]",
    ],
)
def test_retention_is_read_from_another_file(tmp_path, worker):
    (line,) = mutated(tmp_path, {"app.py": FIXED, "worker.py": worker}, "fixed-job-id")

    assert line.count("3600") == 1
    assert mutated(tmp_path, {"app.py": NO_ID}, "fixed-job-id") == []


def test_retention_that_is_only_a_default_of_the_settings_leaves_an_ungated_mutant(tmp_path):
    worker = (
        "class Config:\n    keep: int = 0\nclass WorkerSettings:\n"
        "    functions = []\n    keep_result = Config().keep"
    )
    code = NO_ID.replace("send", "resend")

    (mutant,) = found(tmp_path, {"app.py": code, "worker.py": worker}, "fixed-job-id").mutants

    assert not mutant.gateable


def test_each_queue_has_its_own_default_options(tmp_path):
    code = """
        from bullmq import Queue
        brief = Queue("brief", {"defaultJobOptions": {"removeOnComplete": True, "removeOnFail": True}})
        lasting = Queue("lasting")
        async def send(n):
            await brief.add("a", {"n": n})
            await lasting.add("b", {"n": n})
    """

    assert mutated(tmp_path, code, "fixed-job-id") == [
        'await lasting.add("b", {"n": n}, {"jobId": f"b-{n}"})'
    ]


@pytest.mark.parametrize(
    ("wrapper", "call", "mutant"),
    [
        ("task, *a, **k): await pool.enqueue_job(task, *a, **k)", '"t", n', '"t", n, _job_id=f"t-{n}"'),
        (
            "task, n, *, key=None): await pool.enqueue_job(task, _job_id=key)",
            '"t", n',
            '"t", n, key=f"t-{n}"',
        ),
        ("task, n, opts=None): await line.add(task, n, opts or {})", '"t", n', '"t", n, {"jobId": f"t-{n}"}'),
        (
            "task, n, opts): await line.add(task, n, {**USUAL, **opts})",
            '"t", n, {}',
            '"t", n, {"jobId": f"t-{n}"}',
        ),
        (
            "task, n, opts): await line.add(task, n, opts)",
            '"t", n, USUAL',
            '"t", n, {**(USUAL or {}), "jobId": f"t-{n}"}',
        ),
    ],
)
def test_an_id_is_added_at_the_outermost_call_that_can_pass_it(tmp_path, wrapper, call, mutant):
    code = (
        "import bullmq\nline = bullmq.Queue('a')\nUSUAL = {'delay': 1}\n"
        f"async def submit({wrapper}\nasync def send(n):\n    await submit({call})"
    )

    assert mutated(tmp_path, code, "fixed-job-id") == [f"await submit({mutant})"]


@pytest.mark.parametrize(
    ("more", "settings", "gateable"),
    [
        ("", "", False),
        ("async def retry_failed(pool):\n    await send(pool, 1)", "", True),
        (NO_ID.replace("send", "other"), "", False),
        ("", 'enqueued-again = ["mail"]', True),
        ("", 'enqueued-again = ["app.send"]', True),
    ],
)
def test_an_added_id_is_gated_only_where_the_work_is_enqueued_again(tmp_path, more, settings, gateable):
    mutants = found(tmp_path, {"app.py": NO_ID + more, "redproof.toml": settings}, "fixed-job-id").mutants

    assert mutants[0].gateable is gateable


@pytest.mark.parametrize(
    ("removal", "count"),
    [
        ('await pool.delete(f"arq:result:{key}")', 1),
        ("await forget(pool, key)", 1),
        ("job = await find(key)\n    await job.delete()", 1),
        ('await pool.delete("cache")', 0),
    ],
)
def test_only_the_removal_of_the_same_id_is_dropped(tmp_path, removal, count):
    code = (
        "async def forget(pool, key):\n    await pool.delete(key)\n"
        f"async def send(pool, n):\n    key = f'a-{{n}}'\n"
        f"    {removal}\n    await pool.enqueue_job('t', _job_id=key)"
    )

    assert mutated(tmp_path, code, "fixed-job-id") == ["pass"] * count


def test_rq_has_a_fixed_id_only_with_unique(tmp_path):
    code = """
        import rq, uuid
        def send(queue):
            queue.enqueue("a", job_id=uuid.uuid4().hex)
            queue.enqueue("b", job_id=uuid.uuid4().hex, unique=True)
    """

    assert [each.line for each in found(tmp_path, code, "fixed-job-id").mutants] == [5]


def test_the_id_of_a_repeating_job_is_left_alone(tmp_path):
    code = (
        "import rq\ndef send(queue):\n"
        "    queue.enqueue('a', job_id='daily-report', repeat=rq.Repeat(times=3))"
    )

    assert mutated(tmp_path, code, "colon-job-id") == []


@pytest.mark.parametrize(
    ("code", "single", "more"),
    [
        ("import rq\nrq.Queue().enqueue('t', retry=rq.Retry(max=3))", "retry=None", "max=4"),
        (
            "import celery\n@celery.shared_task(max_retries=3)\ndef t(): raise t.retry()",
            "max_retries=0",
            "max_retries=4",
        ),
        ("import dramatiq\n@dramatiq.actor(max_retries=1)\ndef t(): ...", "max_retries=0", "max_retries=2"),
        (
            "import arq\nclass Settings:\n    functions = []\n    max_tries = 5",
            "max_tries = 1",
            "max_tries = 6",
        ),
    ],
)
def test_attempts_drop_to_one(tmp_path, code, single, more):
    (mutant,) = found(tmp_path, code, "retry-disabled").mutants

    assert single in added(tmp_path, mutant.edits)
    assert more in added(tmp_path, mutant.twin)


@pytest.mark.parametrize(
    ("raised", "defect"), [("self.retry()", "retry-disabled"), ("OSError", "swallowed-error")]
)
def test_a_handler_disables_a_retry_only_if_its_raise_brings_one(tmp_path, raised, defect):
    code = (
        "import celery\n@celery.shared_task\ndef t(self):\n"
        f"    try: work()\n    except OSError: raise {raised}"
    )

    assert [each.defect for each in found(tmp_path, code).mutants] == [defect]


@pytest.mark.parametrize(
    ("body", "mutants"),
    [
        ("await pool.enqueue_job('t', n.dump(), _job_id=None)", ['_job_id=f"t-{n}")']),
        ("key = None; await pool.enqueue_job('t', n, _job_id=key)", []),
        ("await pool.enqueue_job('t', n, **n.options)", []),
        ("await pool.enqueue_job('t', _job_id=f'a-{n.time()}-{next(n.rows)}')", []),
        ("row = n.create(uuid4()); await pool.enqueue_job('t', _job_id=f'a-{row.name}')", []),
        ("await pool.enqueue_job('t', _job_id=f'a-{n.clock()}')", ["'a-1704110400')"]),
        ("await once(pool, token_hex(2))", ['once(pool, "a1b2")']),
        ("await run(pool, Spec('t', f'a-{uuid4().hex[:2]}'))", ["f'a-a1'))"]),
    ],
)
def test_only_an_id_that_is_missing_or_varies_can_become_fixed(tmp_path, body, mutants):
    code = f"""
        class Spec:
            task: str
            key: str
        async def run(pool, spec: Spec): await pool.enqueue_job(spec.task, _job_id=spec.key)
        async def once(pool, token): await pool.enqueue_job("u", _job_id=f"u-{{token}}")
        async def send(pool, n): {body}
    """

    lines = mutated(tmp_path, code, "fixed-job-id")

    assert [line[-len(end) :] for line, end in zip(lines, mutants, strict=True)] == mutants


@pytest.mark.parametrize(
    ("task", "retries"),
    [
        ("@shared_task(max_retries=3)\ndef t(): work()", False),
        ("@shared_task(max_retries=3, bind=True)\ndef t(self): work(self.request.id)", False),
        ("@shared_task(max_retries=3, autoretry_for=(OSError,))\ndef t(): work()", True),
        ("@shared_task(max_retries=3, bind=True)\ndef t(self): work(self)", True),
    ],
)
def test_attempts_that_nothing_asks_for_get_no_mutant(tmp_path, task, retries):
    assert (
        len(found(tmp_path, f"from celery import shared_task\n{task}", "retry-disabled").mutants) == retries
    )


@pytest.mark.parametrize(
    ("order", "can_repeat"),
    [
        ("Order.objects.create(total=n)", False),
        ("await orders.insert(total=n)", False),
        ("Order.objects.create(id=n)", True),
        ("Order.objects.get_or_create(total=n)", True),
        ("Order.objects.get(pk=n)", True),
    ],
)
def test_the_key_of_a_new_record_cannot_repeat(tmp_path, order, can_repeat):
    code = f"""
        import arq, uuid
        async def send(pool, n):
            order = {order}
            await pool.enqueue_job("mail", _job_id=f"mail-{{order.id}}-{{uuid.uuid4()}}")
    """
    assert len(found(tmp_path, code, "fixed-job-id").mutants) == can_repeat
