"""A finding in a gated class fails the gate, so correct code must get none."""

import pytest

from discovery.helpers import found
from typescript.helpers import found as found_in_typescript

WELCOME = """
from celery import shared_task
from django.db import transaction

@shared_task
def mail(pk): ...

def welcome(user, *, defer={default}):
    {body}

@transaction.atomic
def sign_up(name):
    user = User.objects.create(username=name)
    welcome(user{passed})
"""
WAIT, NOW = "transaction.on_commit(lambda: mail.delay(user.pk))", "mail.delay(user.pk)"


@pytest.mark.parametrize(
    "body",
    [
        f"if defer: {WAIT}\n    else: {NOW}",
        f"if not defer: {NOW}\n    else: {WAIT}",
        f"if defer: return {WAIT}\n    {NOW}",
    ],
)
@pytest.mark.parametrize(
    ("default", "passed", "is_early"),
    [(True, "", False), (False, ", defer=True", False), (False, "", True), (True, ", defer=False", True)],
)
def test_a_helper_that_can_wait_for_the_commit_is_judged_by_its_flag(
    tmp_path, body, default, passed, is_early
):
    code = WELCOME.format(body=body, default=default, passed=passed)
    assert len(found(tmp_path, code, "enqueue-before-commit").findings) == is_early


def test_a_helper_that_looks_for_an_open_transaction_is_correct(tmp_path):
    code = WELCOME.format(
        body=f"if connection.in_atomic_block: {WAIT}\n    else: {NOW}", default=0, passed=""
    )
    assert not found(tmp_path, code, "enqueue-before-commit").findings


@pytest.mark.parametrize(("part", "is_fixed"), [("draw()", False), ("run", True)])
def test_an_id_from_a_generator_that_a_factory_made_is_not_fixed(tmp_path, part, is_fixed):
    code = f"""import {{ customAlphabet }} from "nanoid";
        const draw = customAlphabet("abc", 16);
        export async function retryStep(run: string) {{
          await queue.add("step", {{}}, {{ jobId: `step-${{{part}}}` }});
        }}"""
    assert len(found_in_typescript(tmp_path, code, "fixed-job-id").findings) == is_fixed


@pytest.mark.parametrize(
    ("enqueue", "needs_the_commit"),
    [
        ("mail.delay(user.pk, defer)", True),
        ("mail.delay(user_ids=[user])", True),
        ("mail.apply_async(args=[str(user.id)], queue=user.queue, ignore_result=True)", True),
        ("mail.apply_async(kwargs={'to': user.email, 'body': render(user), 'site_id': user.site})", False),
    ],
)
def test_a_helpers_job_that_carries_its_data_does_not_need_its_callers_commit(
    tmp_path, enqueue, needs_the_commit
):
    code = WELCOME.format(body=enqueue, default=True, passed="")
    assert len(found(tmp_path, code, "enqueue-before-commit").findings) == needs_the_commit


@pytest.mark.parametrize(
    ("body", "only_if_new"),
    [
        ("try: mail.delay(1)\n    except Exception: log.exception('Lost')", [False]),
        ("try: mail.delay(1)\n    except OperationalError: log.exception('The sweep sends it')", [True]),
        ("try: user.save(); mail.delay(1)\n    except Exception: pass", [True]),
        ("try: helper()\n    except Exception: pass\ndef helper():\n    mail.delay(1)", [True]),
        ("try: mail.delay(open(user).read()); user.save()\n    except OSError: pass", []),
    ],
)
def test_only_the_shape_of_the_mutant_gates_without_a_baseline(tmp_path, body, only_if_new):
    findings = found(tmp_path, WELCOME.format(body=body, default=0, passed=""), "swallowed-catch").findings
    assert [each.only_if_new for each in findings] == only_if_new


@pytest.mark.parametrize(
    ("write", "only_if_new"),
    [("User.objects.create()", False), ("User(name=1).save()", False), ("user.save()", True)],
)
def test_without_a_baseline_an_early_job_gates_only_after_a_new_row(tmp_path, write, only_if_new):
    code = f"""
        import rq
        def edit(user, queue: rq.Queue):
            with atomic():
                {write}
                queue.enqueue("t", user.pk)
    """
    assert [each.only_if_new for each in found(tmp_path, code, "enqueue-before-commit").findings] == [
        only_if_new
    ]


@pytest.mark.parametrize(
    ("path", "text", "is_refused"),
    [
        ("app/requirements/base.txt", "django-rq==3.0.0\r\nrq[all] == 1.16.0  # queue\r\n", False),
        ("uv.lock", '[[package]]\nname = "rq"\nversion = "1.16.2"', False),
        ("requirements.txt", "django-rq==1.3.0\narq==0.26\nrq>=1.16", True),
        ("requirements.txt", "rq==2.0.0", True),
    ],
)
def test_an_rq_that_is_pinned_before_it_refused_colons_accepts_them(tmp_path, path, text, is_refused):
    code = """
        import rq
        def send(n):
            rq.Queue().enqueue("t", job_id=f"t:{n}")
            rq.Queue().enqueue("u", job_id=f"u-{n}")
    """
    discovery = found(tmp_path, {"app.py": code, path: text}, "colon-job-id")
    assert len(discovery.findings) == len(discovery.mutants) == is_refused
    assert any("(rq 1.16" in note.message for note in discovery.notes) != is_refused


@pytest.mark.parametrize(("version", "is_refused"), [("5.58.6", False), ("5.58.7", True)])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("package.json", '{"dependencies": {"bullmq": "V"}}'),
        ("package-lock.json", '{"packages": {"node_modules/bullmq": {\n  "version": "V"}}}'),
        ("pnpm-lock.yaml", "packages:\n  '@nestjs/bullmq@11.0.0': {}\n  bullmq@V: {}"),
        ("yarn.lock", 'bullmq@^5.0.0:\n  version "V"'),
    ],
)
def test_so_does_such_a_bullmq(tmp_path, path, text, version, is_refused):
    code = 'import { Queue } from "bullmq";\nawait new Queue("q").add("t", {}, { jobId: "t:1" });'
    files = {"app.ts": code, path: text.replace("V", version)}
    assert len(found_in_typescript(tmp_path, files, "colon-job-id").findings) == is_refused


def test_a_callers_handler_and_a_wrappers_argument_are_advisory(tmp_path):
    code = """
        import rq
        def submit(key): rq.Queue().enqueue("t", key, job_id=key)
        def send(row): submit(row.key)
        def view(row):
            try: send(row)
            except Exception: raise
    """
    mutants = found(tmp_path, code, "colon-job-id", "swallowed-catch").mutants
    assert {(each.function, each.gateable) for each in mutants if not each.invented} == {
        ("send", False),
        ("view", False),
    }


@pytest.mark.parametrize(
    ("head", "settings", "gateable"),
    [
        ("def view(request):", "# ATOMIC_REQUESTS is off", False),
        ("def view(request):", "DATABASES = {'default': {'ATOMIC_REQUESTS': True}}", True),
        ("@transaction.atomic\ndef view(request):", "", True),
        ("def receiver(sender, instance):", "", True),
    ],
)
def test_a_wait_for_the_commit_is_advisory_in_a_view_without_a_transaction(
    tmp_path, head, settings, gateable
):
    code = f"import rq\n{head}\n    transaction.on_commit(lambda: rq.Queue().enqueue('t'))"
    (mutant,) = found(tmp_path, {"views.py": code, "settings.py": settings}, "enqueue-before-commit").mutants
    assert mutant.gateable is gateable


def test_the_enqueue_job_of_rq_needs_no_await(tmp_path):
    code = "import rq\ndef send(app, job):\n    app.queues['a'].enqueue_job(job)"
    assert not found(tmp_path, code, "missing-await").findings
