"""Which language a project gets, and what its test script is taken to be. No test framework is run."""

import pytest

from node.helpers import manifest
from redproof.execute.runners.node.script import Script
from redproof.model.errors import UsageError
from support import write_project

PYTHON = {"shop/jobs.py": "", "tests/test_jobs.py": ""}
NODE = {"src/jobs.ts": "", "src/jobs.test.ts": "", "package.json": manifest("vitest run")}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (PYTHON, False),
        (NODE, True),
        (PYTHON | {"static/menu.js": "", "package.json": "{}"}, False),
        (NODE | {"scripts/release.py": ""}, True),
        (PYTHON | NODE | {"redproof.toml": 'sources = ["src"]'}, True),
        (PYTHON | NODE | {"redproof.toml": 'sources = ["shop"]'}, False),
    ],
)
def test_the_tested_language_is_chosen(tmp_path, files, expected):
    assert write_project(tmp_path, files).is_for_node == expected


def test_of_two_tested_languages_python_is_audited_unless_the_root_uses_bullmq(tmp_path):
    assert write_project(tmp_path, PYTHON | NODE | {"package.json": "{}"}).sources == ("shop/jobs.py",)
    manifest = {"package.json": '{"dependencies": {"bullmq": "5"}}'}
    assert write_project(tmp_path, manifest).sources == ("src/jobs.ts",)


def test_a_missing_node_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    with pytest.raises(UsageError, match="`node` is not on PATH"):
        Script(write_project(tmp_path, NODE))


@pytest.mark.external
@pytest.mark.parametrize(
    ("files", "message"),
    [
        (NODE, "has no node_modules"),
        (NODE | {"node_modules/mocha/index.js": ""}, "neither vitest nor jest"),
        ({"src/jobs.ts": ""}, "has no package.json"),
        (NODE | {"package.json": "{"}, "cannot read package.json"),
        ({"package.json": manifest("npm run test"), "node_modules/jest/index.js": ""}, "calls itself"),
    ],
)
def test_what_is_missing_is_named(tmp_path, files, message):
    with pytest.raises(UsageError, match=message):
        Script(write_project(tmp_path, files))


@pytest.mark.external
@pytest.mark.parametrize(
    ("scripts", "command", "is_one_run"),
    [
        ({"test": "echo 'Error: no test specified' && exit 1"}, "jest", True),
        ({"test": "cross-env TZ=UTC jest -t 'a|b'"}, "cross-env TZ=UTC jest -t 'a|b'", True),
        (
            {"test": "node --trace-warnings node_modules/jest/bin/jest.js"},
            "node --trace-warnings node_modules/.bin/jest",
            True,
        ),
        ({"test": "npm run unit -- --ci", "unit": "jest src"}, "jest src --ci", True),
        ({"test": "tsc && jest"}, "tsc && jest", False),
        ({"test": "A=1; jest"}, "A=1; jest", False),
        ({"test": "jest", "pretest": "tsc"}, "(tsc) && jest", False),
    ],
)
def test_only_a_lone_run_of_the_framework_may_stay(tmp_path, scripts, command, is_one_run):
    files = {"package.json": manifest("", scripts=scripts), "node_modules/jest/index.js": ""}

    script = Script(write_project(tmp_path, files))

    assert (script.command, script.is_one_run) == (command, is_one_run)
