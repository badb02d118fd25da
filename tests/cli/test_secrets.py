"""No report holds a secret from the environment or from `.env`."""

import pytest

from redproof.project.secrets import Secrets
from support import redproof, write_project

SECRETS = Secrets(
    {
        "API_TOKEN": "tok_4f9a8b7c6d5e4f3a",
        "DB_URL": "postgres://app:p%40ssw0rd@db/app",
        "STAGE": "production",
    }.items()
)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("assert 'tok_4f9a8b7c6d5e4f3a' == ''", "assert '$API_TOKEN' == ''"),
        ("assert 'tok_4f9a8b...6d5e4f3a' == ''", "assert '$API_TOKEN...$API_TOKEN' == ''"),
        ("login with p@ssw0rd failed", "login with $DB_URL failed"),
        ("assert 1 == 2", "assert 1 == 2"),
    ],
)
def test_a_value_gives_way_to_its_name(text, shown):
    assert SECRETS.hidden_in(text) == shown


def test_an_everyday_value_stays_in_a_tests_name():
    assert SECRETS.hidden_in_test_id("test_production[tok_4f9a8b7c6d5e4f3a]") == "test_production[$API_TOKEN]"


def test_no_output_of_a_run_has_one(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    secret = "s3cr3t-9f8e7d6c5b4a"
    files = {
        ".env": f'\ufeffexport PUSH_KEY="{secret}"  # ours\r\n',
        "jobs.py": "from rq import Queue\ndef send(queue: Queue, n): queue.enqueue('t', job_id=f'send-{n}')",
        "test_jobs.py": """
            import pathlib, pytest, jobs
            from unittest.mock import Mock

            @pytest.mark.parametrize("key", [pathlib.Path(".env").read_text("utf-8").split('"')[1]])
            def test_send(key):
                jobs.send(queue := Mock(), 7)
                assert ":" not in queue.enqueue.call_args.kwargs["job_id"], key
        """,
    }
    write_project(tmp_path, files)
    run = redproof("run", cwd=tmp_path)
    written = [each.read_text() for each in (tmp_path / "reports").rglob("*.*")]
    assert "test_send[$PUSH_KEY]" in (tmp_path / "reports/redproof/results.json").read_text()
    assert not any(secret in text for text in (run.stdout, run.stderr, *written))
