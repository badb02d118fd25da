"""Queue libraries that a project imports and that have no profile."""

import re
from collections.abc import Iterator

from redproof.analysis.program import Program
from redproof.queues import library_packages

_KNOWN = (
    r"django_q|django\.tasks|django_tasks|background_task|rq_scheduler|flask_rq2?|tasktiger|spinach|mrq|kuyruk"
    r"|remoulade|streaq|pgqueuer|chancy|darq|wakaq|temporalio|hatchet_sdk|google\.cloud\.tasks(_v2)?"
    r"|bull|@nestjs/bull|pg-boss|bee-queue|agenda|graphile-worker|kue|node-resque|faktory-worker|groupmq"
    r"|inngest|quirrel|sqs-producer|@google-cloud/tasks|@trigger\.dev/sdk|@upstash/qstash|@temporalio/client"
)
# A package that is named like this is taken for one too.
_LIKELY = r"(@[\w-]+/)?[\w-]*(queue|jobs|[_-]tasks|task_?q|job_?q|[a-z_-]mq)\w*"
_IN_MEMORY = re.compile(r"p-queue|queue|queue-microtask|yocto-queue|.*priority.*|pyzmq|zmq|zeromq")


def strangers(program: Program, *, by_name_too: bool) -> Iterator[str]:
    """Each package once."""
    pattern = f"{_KNOWN}|{_LIKELY}" if by_name_too else _KNOWN
    seen = set(library_packages())
    for each in program.imports_like(r"queue|job|task|mq\b|" * by_name_too + _KNOWN):
        found = re.match(rf"({pattern})(?![\w-])", f"{each.module}.{each.name}")
        if found and found[1] not in seen and not _IN_MEMORY.fullmatch(found[1]):
            seen.add(found[1])
            yield found[1]
