"""Where a failed enqueue can be swallowed."""

import pytest

from discovery.helpers import added, found


def sending(body):
    return "import rq, contextlib\ndef send(queue):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("try: queue.enqueue('t')\nexcept OSError: pass", 0),
        ("with contextlib.suppress(OSError):\n    queue.enqueue('t')", 0),
        ("try: queue.enqueue('t')\nexcept DuplicateJobError: pass", 1),
        ("try: queue.enqueue('t')\nfinally: pass", 1),
        ("try: pass\nexcept OSError: queue.enqueue('t')", 1),
        ("try: queue.enqueue('t')\nexcept OSError: raise\nexcept Exception: raise", 2),
        ("try: pass\nexcept* OSError: queue.enqueue('t')", 0),
    ],
)
def test_only_a_failure_that_gets_out_can_be_swallowed(tmp_path, body, count):
    assert len(found(tmp_path, sending(body), "swallowed-catch").mutants) == count


def test_callers_of_a_wrapper_that_swallows_have_no_site(tmp_path):
    code = """
        import rq
        def submit(queue, task):
            try:
                queue.enqueue(task)
            except Exception:
                return None
        def send(queue):
            submit(queue, "t")
    """

    assert not found(tmp_path, code, "swallowed-catch").mutants


def test_each_handler_belongs_to_one_class(tmp_path):
    body = "try: queue.enqueue('t')\nexcept OSError: raise\ntry: int(queue)\nexcept ValueError: raise"

    mutants = found(tmp_path, sending(body), "swallowed-catch", "retry-disabled", "swallowed-error").mutants

    assert [(each.defect, each.line) for each in mutants] == [("swallowed-catch", 4), ("swallowed-error", 6)]


def test_a_masked_failure_gets_past_a_narrow_handler(tmp_path):
    body = "try:\n    queue.enqueue('t', job_id='a-1')\nexcept ConnectionError:\n    raise"

    (mutant,) = found(tmp_path, sending(body), "masked-failure").mutants

    assert "job_id='a:1') except Exception:" in added(tmp_path, mutant.edits)


@pytest.mark.parametrize(("parameter", "logger"), [("n", "log."), ("log", "logging.getLogger(__name__).")])
def test_the_modules_logger_is_used_unless_it_may_be_hidden(tmp_path, parameter, logger):
    code = (
        "import logging\nlog = logging.getLogger()\n"
        f"def f({parameter}) -> bool:\n  try: g()\n  except OSError:\n    raise"
    )

    (mutant,) = found(tmp_path, code).mutants

    assert added(tmp_path, mutant.edits).startswith(logger)
    assert added(tmp_path, mutant.edits).endswith("return False")


@pytest.mark.parametrize(
    ("head", "parameter", "written"),
    [
        ("import structlog\nlog = structlog.get_logger()", "", "log.exception"),
        ("from loguru import logger", "", "logger.exception"),
        ("", "", "import logging logging.getLogger(__name__).exception"),
        ("import logging", "logging", "import logging as stdlib_logging stdlib_logging.getLogger"),
    ],
)
def test_a_handler_logs_as_a_person_would_write_it(tmp_path, head, parameter, written):
    code = f"{head}\ndef f({parameter}):\n  try: g()\n  except OSError:\n    raise"

    (mutant,) = found(tmp_path, code).mutants

    assert added(tmp_path, mutant.edits).startswith(written)
