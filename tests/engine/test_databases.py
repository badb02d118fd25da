"""Django suites on a real PostgreSQL, which these tests start, and on SQLite."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from engine.trying import Listener, as_in_a_slow_suite, audit, environment_with
from support import write_project

pytestmark = pytest.mark.external

SERVICE = {
    "pytest.ini": "[pytest]\npythonpath = .\naddopts = -p pytest_django.plugin --ds settings",
    "shop/__init__.py": "",
    "shop/models.py": "from django.db.models import *\nclass Box(Model):\n    size = IntegerField()",
    "conftest.py": """
        import os, time
        from django.db.models.signals import pre_migrate
        def log(**details):
            with open(os.environ["MIGRATIONS_LOG"], "a") as file:
                file.write(".")
            time.sleep(0.05)
            pre_migrate.disconnect(log)
        pre_migrate.connect(log)
    """,
    "app.py": "def pack(boxes):\n    return boxes.create(size=3)\n",
    "test_app.py": """
        import app, django.test, pytest
        from shop.models import Box
        class Packing(django.test.TestCase):
            def test_first_box(self): assert app.pack(Box.objects).pk == 1
        @pytest.mark.django_db(transaction=True)
        def test_only_box(): assert app.pack(Box.objects).size and Box.objects.count() == 1
    """,
}
# It commits a row, and ends before anything can clear up.
LITTER = (
    "return boxes",
    "import django.db, os; boxes.create(size=1); django.db.connection.connection.commit(); os._exit(1)\n"
    "    return boxes",
)
SAME, EMPTY = ("size=3", "size=4"), ("size=3", "size=0")


class Postgres:
    def __init__(self, programs, port):
        self._programs = programs
        self.port = port

    def ask(self, query, database="postgres"):
        command = [
            self._programs / "psql",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-U",
            "tester",
            "-Atc",
            query,
        ]
        return subprocess.check_output([*command, database], text=True).split()

    def databases(self):
        return sorted(self.ask("SELECT datname FROM pg_database WHERE NOT datistemplate"))


@pytest.fixture(scope="module")
def postgres():
    programs = (
        max(Path("/usr/lib/postgresql").glob("*/bin"), default=None) or Path(shutil.which("initdb")).parent
    )
    user = {"user": "nobody"} if os.geteuid() == 0 else {}  # it refuses to run as root
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, **user)

        def run(program, *args):
            subprocess.run([programs / program, "-D", folder, *args], cwd=folder, check=True, **user)

        run("initdb", "--auth=trust", "--username=tester", "--no-sync", "--encoding=UTF8")
        run("pg_ctl", "-w", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -c fsync=off", "start")
        server = Postgres(programs, port)
        server.ask("CREATE DATABASE test_shop")
        server.ask("CREATE TABLE kept AS SELECT 1", "test_shop")
        yield server
        run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return environment_with(
        tmp_path_factory.mktemp("env"), sys.executable, "pytest-django", "django", "psycopg[binary]"
    )


def service_on(tmp_path, monkeypatch, engine, **database):
    monkeypatch.setenv("MIGRATIONS_LOG", str(tmp_path / "migrations"))
    databases = {"default": {"ENGINE": f"django.db.backends.{engine}", "NAME": "shop", **database}}
    return SERVICE | {"settings.py": f"INSTALLED_APPS = ['shop']\nDATABASES = {databases}"}


@pytest.fixture
def on_postgres(tmp_path, monkeypatch, postgres):
    return service_on(
        tmp_path, monkeypatch, "postgresql", HOST="127.0.0.1", PORT=postgres.port, USER="tester"
    )


def assert_isolated(tmp_path, files, **request):
    listener = Listener()
    results = audit(tmp_path / "p", files, *[LITTER, SAME, EMPTY] * 3, progress=listener, **request)
    assert [mutant.verdict for mutant in results.mutants] == ["caught", "missed", "caught"] * 3
    assert not any("connect" in line or ".sqlite3" in line for line in listener.said)
    return len((tmp_path / "migrations").read_text())


@pytest.mark.parametrize("arguments", [(), ("--reuse-db",)], ids=["plain", "reuse-db"])
def test_each_run_has_a_clone_and_the_developers_database_is_left_alone(
    tmp_path, monkeypatch, postgres, python, on_postgres, arguments
):
    as_in_a_slow_suite(monkeypatch)
    assert assert_isolated(tmp_path, on_postgres, python=python, test_args=arguments) <= 4
    assert postgres.databases() == ["postgres", "test_shop"]
    assert postgres.ask("SELECT * FROM kept", "test_shop") == ["1"]


def test_the_reference_runner_leaves_it_alone_too(tmp_path, postgres, python, on_postgres):
    results = audit(tmp_path / "p", on_postgres, SAME, EMPTY, python=python, verify=True)
    assert [note.message for note in results.notes] == ["verify: 2 of 2 verdicts agree with the plain run"]
    assert postgres.databases() == ["postgres", "test_shop"]
    assert postgres.ask("SELECT * FROM kept", "test_shop") == ["1"]


@pytest.mark.parametrize(
    "name", [None, "test.sqlite3", "{}/kept.sqlite3"], ids=["memory", "file", "elsewhere"]
)
def test_sqlite(tmp_path, monkeypatch, python, name):
    (tmp_path / "kept.sqlite3").write_text("kept")
    files = service_on(tmp_path, monkeypatch, "sqlite3", TEST={"NAME": name and name.format(tmp_path)})
    assert assert_isolated(tmp_path, files, python=python) <= 4
    assert (tmp_path / "kept.sqlite3").read_text() == "kept"


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_our_databases_are_dropped_however_the_run_ends(tmp_path, postgres, python, on_postgres, ending):
    slow = SERVICE["test_app.py"] + "    def test_slow(db): __import__('time').sleep(60)\n"
    write_project(tmp_path / "p", on_postgres | {"test_app.py": slow})
    command = [sys.executable, "-m", "redproof", "run", "--generic", "--python", python]
    with subprocess.Popen(command, cwd=tmp_path / "p") as process:
        eventually(lambda: len(postgres.databases()) > 2)
        process.send_signal(ending)
    eventually(lambda: postgres.databases() == ["postgres", "test_shop"])
