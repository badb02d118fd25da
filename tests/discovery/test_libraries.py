"""Every library's enqueues are found, and look-alikes are not."""

import pytest

from discovery.helpers import found, mutated
from redproof.analysis.languages import languages
from redproof.model.errors import UsageError
from redproof.queues import library_packages, profiles
from redproof.queues.sites import Sites
from support import write_project

ID = 'f"mail-{n}"'
TASK = "\n@{}\ndef mail(n): ...\n"
CELERY = "from celery import Celery\napp = Celery()" + TASK.format("app.task(bind=True)")
HUEY = "from huey import RedisHuey\nhuey = RedisHuey()" + TASK.format("huey.task()")
DRAMATIQ = "import dramatiq\nbroker = dramatiq.get_broker()" + TASK.format("dramatiq.actor")
BULLMQ = "from bullmq import FlowProducer, Queue\nline = Queue('a')\nflows = FlowProducer()"
ENQUEUES = [
    ("arq", "import arq", f"await (await arq.create_pool()).enqueue_job('mail', _job_id={ID})"),
    ("arq", "", f"await n['redis'].enqueue_job('mail', _job_id={ID})"),
    ("bullmq", BULLMQ, f"await line.add('mail', {{}}, {{'jobId': {ID}}})"),
    ("bullmq", BULLMQ, f"await line.add(name='mail', data={{}}, opts=dict(jobId={ID}))"),
    ("bullmq", "", f"await n.add('mail', {{}}, {{'jobId': {ID}}})"),
    ("bullmq", BULLMQ, f"await line.addBulk([{{'name': 'mail', 'opts': {{'jobId': {ID}}}}} for _ in n])"),
    ("bullmq", BULLMQ, f"await flows.add({{'name': 'a', 'children': [{{'opts': {{'jobId': {ID}}}}}]}})"),
    ("celery", CELERY, f"mail.apply_async((n,), task_id={ID})"),
    ("celery", CELERY, f"app.send_task('mail', task_id={ID})"),
    ("django-rq", "import django_rq", f"django_rq.enqueue(print, job_id={ID})"),
    ("django-rq", "from django_rq import enqueue", f"enqueue(print, job_id={ID})"),
    ("django-rq", "from django_rq import job" + TASK.format("job('high')"), f"mail.delay(n, job_id={ID})"),
    ("dramatiq", DRAMATIQ, f"broker.enqueue(mail.message(n).copy(message_id={ID}))"),
    ("huey", HUEY, f"mail(n, id={ID})"),
    ("huey", HUEY, f"mail.schedule((n,), delay=1, id={ID})"),
    ("huey", HUEY, f"huey.enqueue(mail.s(n, id={ID}))"),
    (
        "procrastinate",
        "import procrastinate\napp = procrastinate.App()" + TASK.format("app.task"),
        f"mail.configure(queueing_lock={ID}).defer(n=n)",
    ),
    ("pydocket", "from docket import Docket", f"async with Docket() as d: await d.add(print, key={ID})(n)"),
    ("rq", "import rq", f"rq.Queue().enqueue_in(n, print, job_id={ID})"),
    ("saq", "from saq import Queue\nline = Queue.from_url('')", f"await line.enqueue('mail', key={ID})"),
    (
        "taskiq",
        "from taskiq_redis import ListQueueBroker\nbroker = ListQueueBroker()" + TASK.format("broker.task"),
        f"await mail.kicker().with_task_id({ID}).kiq(n)",
    ),
]


def enqueues_in(root, head, statement):
    project = write_project(root, {"app.py": f"{head}\nasync def send(n):\n    {statement}\n"})
    (language,) = languages(project.sources, library_packages())
    return Sites(project.root, language, project.settings).enqueues


def test_every_python_profile_has_a_case():
    assert {case[0] for case in ENQUEUES} == {
        name for name, each in profiles().items() if each.language == "python"
    }


@pytest.mark.parametrize(("library", "head", "statement"), ENQUEUES)
def test_an_enqueue_is_found_with_its_id(tmp_path, library, head, statement):
    enqueues = enqueues_in(tmp_path, head, statement)

    assert [(each.profile.name, job_id.example()) for each in enqueues for job_id in each.ids] == [
        (library, "mail-x")
    ]
    assert len(found(tmp_path, {}, "swallowed-catch").mutants) == 1


@pytest.mark.parametrize(("head", "statement"), [(CELERY, "mail.delay(n)"), (DRAMATIQ, "mail.send(n)")])
def test_an_enqueue_that_takes_no_id_is_found(tmp_path, head, statement):
    assert len(enqueues_in(tmp_path, head, statement)) == 1


@pytest.mark.parametrize(
    ("head", "statement"),
    [
        ("import bullmq\nqueue = set()", "queue.add(n)"),
        ("import bullmq", "n.queued.add(n); n.queue.add(n); n.cache.add('key', n, 60)"),
        ("import bullmq\nimport operator", "operator.add(n, n)"),
        ("import rq, queue\njobs = queue.Queue()", "jobs.put(n); jobs.enqueue(n)"),
        (
            "import rq\nclass Line:\n    def enqueue(self, x): self.items.append(x)",
            "Line().enqueue(n); n.enqueue(n)",
        ),
        ("import rq\nclass Line:\n    def enqueue(self, x): self.first.enqueue(x)", "pass"),
        ("import rq\nfrom logging.handlers import QueueHandler", "QueueHandler(n).enqueue(n)"),
        ("import rq", "n.delay(3)"),
        ("import celery, pygame", "pygame.time.delay(3)"),
        ("import celery\nfrom multiprocessing import Pool", "Pool().apply_async(print)"),
        ("import dramatiq", "n.send('hello'); n.socket.send(b'')"),
        ("import docket", "n.replace('a', 'b'); n.add(n)"),
        ("import saq", "n.frame.apply(print)"),
        (HUEY, "mail.call_local(n)"),
        ("", "n.queue.enqueue(n)"),
    ],
)
def test_a_look_alike_is_no_enqueue(tmp_path, head, statement):
    assert enqueues_in(tmp_path, head, statement) == []


def test_a_type_checking_import_tells_two_libraries_apart(tmp_path):
    code = """
        from typing import TYPE_CHECKING, Optional
        if TYPE_CHECKING:
            import saq
            from rq import Queue
        async def send(a: "Optional[Queue]", b: "saq.Queue"):
            a.enqueue("t")
            await b.enqueue("t")
    """

    assert [each.library for each in found(tmp_path, code, "swallowed-catch").mutants] == ["rq", "saq"]


def test_a_class_that_does_not_apply_says_why(tmp_path):
    discovery = found(
        tmp_path, "async def f(pool):\n    await pool.enqueue_job('t', _job_id='a-1')", "colon-job-id"
    )

    assert not discovery.mutants
    assert [(note.kind, note.defect, note.message) for note in discovery.notes] == [
        ("inapplicable", "colon-job-id", "arq accepts colons in a job id")
    ]


def declaring(call, contract="rq"):
    return {
        "app.py": (
            "from vendor import Client\ndef send(client: Client, n):\n    client.push('t', job_id=f'a-{n}')"
        ),
        "redproof.toml": f'[[queues]]\ncall = "{call}"\ncontract = "{contract}"',
    }


def test_a_call_of_another_package_can_be_declared(tmp_path):
    assert mutated(tmp_path, declaring("vendor.Client.push"), "colon-job-id") == [
        "client.push('t', job_id=f'a:{n}')"
    ]


def test_a_declared_queue_that_is_never_called_is_named(tmp_path):
    assert any(
        "`vendor.Client.pull`" in note.message
        for note in found(tmp_path, declaring("vendor.Client.pull")).notes
    )


def test_an_unknown_contract_is_refused(tmp_path):
    with pytest.raises(UsageError, match="bull"):
        found(tmp_path, declaring("vendor.Client.push", "bull"))
