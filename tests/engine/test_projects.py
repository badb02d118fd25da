"""Layouts, environments and settings as people have them."""

import sys
import sysconfig
import venv

import pytest

from engine.trying import audit, environment_with, verdicts
from redproof.execute.plan import Rung
from redproof.model.errors import UsageError
from support import write_project

CORE = "def size():\n    return 3\n"
TEST = "from shop.core import size\ndef test_size(): assert size() == 3\n"
SRC = {"src/shop/__init__.py": "", "src/shop/core.py": CORE, "tests/test_core.py": TEST}


def both_verdicts(root, files, path, **request):
    changes = (path, "return 3", "return 4"), (path, "return 3", "return 3 + 0")
    return verdicts(root, files, *changes, **request) == ["caught", "missed"]


def environment(folder):
    """One that borrows our pytest. Returns its site-packages."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return packages


def test_a_namespace_package_in_a_folder_with_spaces(tmp_path):
    assert both_verdicts(tmp_path / "my shop é", {"shop/core.py": CORE, "test_core.py": TEST}, "shop/core.py")


def test_an_editable_install_in_the_projects_own_environment(tmp_path, monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    (environment(tmp_path / ".venv") / "shop.pth").write_text(str(tmp_path / "src"))
    assert both_verdicts(tmp_path, SRC, "src/shop/core.py", python=None)


@pytest.mark.parametrize("flags", [["-I", "-c"], ["-uEc"]])
def test_an_isolated_child_loads_the_copy_and_not_the_installed_project(tmp_path, monkeypatch, flags):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    (environment(tmp_path / ".venv") / "shop.pth").write_text(str(tmp_path / "src"))
    test = f"""
        import subprocess, sys
        def test_child():
            script = "from shop import core; assert core.size() == 3"
            subprocess.run([sys.executable, *{flags}, script], check=True)
    """
    files = {
        "src/shop/__init__.py": "",
        "src/shop/core.py": "def size():\n    return 3\n",
        "test_child.py": test,
    }
    assert verdicts(tmp_path, files, ("src/shop/core.py", "3", "4"), python=None) == ["caught"]


def test_a_regular_install_in_the_active_environment(tmp_path, monkeypatch):
    write_project(environment(tmp_path / "env"), {"shop/__init__.py": "", "shop/core.py": CORE})
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "env"))
    assert both_verdicts(tmp_path / "p", SRC, "src/shop/core.py", python=None)


def test_a_subfolder_of_a_monorepo_finds_its_settings_and_neighbours(tmp_path):
    shared = {
        "pytest.ini": "[pytest]\npythonpath = libs api/src",
        "libs/units.py": "ONE = 1",
        ".git/HEAD": "",
    }
    write_project(tmp_path, shared)
    assert both_verdicts(tmp_path / "api", SRC | {"tests/conftest.py": "import units"}, "src/shop/core.py")


@pytest.mark.parametrize(
    "stored",
    [
        b"\xef\xbb\xbfdef size():\r\n\t'\xc3\xa9'\r\n\treturn 3\r\n",
        b"# coding: latin-1\ndef size():\n    x = '\xe9'; return 3",
        b"def size(): return 3",
    ],
)
def test_sources_as_people_save_them(tmp_path, stored):
    assert both_verdicts(tmp_path, {"shop/core.py": stored, "test_core.py": TEST}, "shop/core.py")


def test_coverage_and_workers_in_addopts_change_nothing(tmp_path):
    options = "-p pytest_cov -p xdist.plugin --cov=shop --cov-fail-under=100 -n 2 -x"
    files = {"shop/core.py": CORE + "def unused():\n    return 0\n", "test_core.py": TEST}
    assert both_verdicts(tmp_path, files | {"pytest.ini": f"[pytest]\naddopts = {options}"}, "shop/core.py")


def test_a_shuffled_order_changes_nothing(tmp_path):
    shuffle = "import random\ndef pytest_collection_modifyitems(items): random.SystemRandom().shuffle(items)"
    others = "".join(f"def test_other_{number}(): pass\n" for number in range(9))
    files = {"shop/core.py": CORE, "test_core.py": TEST + others, "conftest.py": shuffle}
    assert both_verdicts(tmp_path, files, "shop/core.py")


def test_asynchronous_tests(tmp_path):
    files = {"shop/core.py": CORE, "test_core.py": TEST.replace("def test", "async def test")}
    ini = "[pytest]\naddopts = -p pytest_asyncio.plugin\nasyncio_mode = auto"
    assert both_verdicts(tmp_path, files | {"pytest.ini": ini}, "shop/core.py")


def test_a_python_without_pytest_is_named(tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    with pytest.raises(UsageError, match=r"pytest is not installed for .*env"):
        audit(tmp_path / "p", {"app.py": CORE}, ("3", "4"), python=str(tmp_path / "env"))


DJANGO = {
    "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = settings\naddopts = -p randomly\npythonpath = .",
    "settings.py": """
        INSTALLED_APPS = ["shop"]
        DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    """,
    "shop/__init__.py": "",
    "shop/models.py": "from django.db.models import *\nclass Box(Model):\n    size = IntegerField()",
    "shop/core.py": CORE,
    "test_core.py": """
        import pytest
        from shop.core import size
        from shop.models import Box

        @pytest.mark.django_db
        def test_stored(): assert Box.objects.create(size=size()).size == 3

        @pytest.mark.anyio
        async def test_awaited(): assert size()
    """,
}


@pytest.mark.external
@pytest.mark.parametrize(("version", "oldest"), [("3.10", True), ("3.12", False), ("3.15", False)])
def test_other_pythons_with_django_anyio_and_random_order(tmp_path, monkeypatch, version, oldest):
    monkeypatch.delenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
    packages = [
        "pytest==7.0.1" if oldest else "pytest",
        "django",
        "pytest-django",
        "anyio",
        "pytest-randomly",
    ]
    python = environment_with(tmp_path / "env", version, *packages)
    assert both_verdicts(tmp_path / "django", DJANGO, "shop/core.py", python=python)
    plain = {"shop/core.py": CORE + "LIMIT = 1", "test_core.py": TEST}
    request = {"python": python, "use_cache": True, "test_args": ("-p", "no:randomly", "-p", "no:django")}
    assert both_verdicts(tmp_path / "plain", plain, "shop/core.py", **request)
    stricter = {"test_core.py": TEST + "def test_source(): assert size.__code__.co_consts\n"}
    assert verdicts(tmp_path / "plain", stricter, ("shop/core.py", "LIMIT = 1", "1 / 0"), **request) == [
        "caught"
    ]


ASYNC_SERVICE = {
    "app.py": """
        import aiosqlite
        from starlette.applications import Starlette
        from starlette.responses import JSONResponse
        from starlette.routing import Route
        async def size(request):
            async with aiosqlite.connect(":memory:") as database:
                return JSONResponse((await database.execute_fetchall("SELECT 3"))[0][0])
        def health(request):
            return JSONResponse("up")
        api = Starlette(routes=[Route("/size", size), Route("/health", health)])
    """,
    "test_app.py": """
        import app, pytest
        from starlette.testclient import TestClient
        @pytest.fixture(scope="session")
        def client():
            with TestClient(app.api) as client:
                yield client
        def test_size(client): assert client.get("/size").json() == 3
        def test_health(client): assert client.get("/health").is_success
    """,
}


@pytest.mark.external
def test_an_async_service_with_helper_threads_keeps_its_warm_forks(tmp_path, trials):
    python = environment_with(tmp_path / "env", sys.executable, "pytest", "starlette", "httpx", "aiosqlite")
    results = audit(tmp_path / "p", ASYNC_SERVICE, ("SELECT 3", "SELECT 4"), ('"up"', '"on"'), python=python)
    assert [(mutant.verdict, mutant.green) for mutant in results.mutants] == [
        ("caught", ()),
        ("missed", ("test_app.py::test_health",)),
    ]
    assert {trial.rung for trial in trials} == {Rung.WARM}
