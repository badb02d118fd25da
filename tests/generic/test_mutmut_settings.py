"""A project that uses mutmut switches with no edits."""

import pytest

from generic.helpers import discover
from redproof.discover.generic import generic_mutants
from redproof.model.errors import UsageError
from redproof.project.mutmut_settings import with_mutmut_defaults
from redproof.project.settings import Settings
from support import write_project

PYPROJECT = """
    [tool.mutmut]
    source_paths = ["src/", "lib"]
    pytest_add_cli_args = ["-m", "not slow"]
    pytest_add_cli_args_test_selection = ["tests/unit"]
    debug = true
"""
SETUP_CFG = """\
[mutmut]
source_paths =
    src/
    lib
pytest_add_cli_args =
    -m
    not slow
pytest_add_cli_args_test_selection = tests/unit
"""
OLD_NAMES = "[mutmut]\npaths_to_mutate=src/, lib\npytest_add_cli_args=-m\n not slow\ntests_dir=tests/unit"


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": PYPROJECT, "setup.cfg": "[mutmut]\nsource_paths = other"},
        {"pyproject.toml": "[project]", "setup.cfg": SETUP_CFG},
        {"setup.cfg": SETUP_CFG.replace("\n", "\r\n").encode("utf-8-sig")},
        {"setup.cfg": OLD_NAMES},
    ],
)
def test_sources_and_test_arguments_come_from_mutmut(tmp_path, files):
    write_project(tmp_path, files)
    expected = Settings(sources=("src/", "lib"), test_args=("-m", "not slow", "tests/unit"))
    assert with_mutmut_defaults(tmp_path, Settings()) == expected


def test_our_own_settings_win(tmp_path):
    write_project(tmp_path, {"pyproject.toml": PYPROJECT})
    assert with_mutmut_defaults(tmp_path, Settings(sources=("app",))).sources == ("app",)
    assert with_mutmut_defaults(tmp_path, Settings(test_args=("-q",))).test_args == ("-q",)


def test_a_project_without_mutmut_keeps_its_settings(tmp_path):
    write_project(tmp_path, {"setup.cfg": "[tool:pytest]\nlog_format = %(message)s"})
    assert with_mutmut_defaults(tmp_path, Settings()) == Settings()


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("do_not_mutate = ['*/old/*', 'b.py']", ["src/a.py"]),
        ("only_mutate = ['src/*']", ["src/a.py", "src/old/c.py"]),
        ("paths_to_exclude = 'old,b.*'", ["src/a.py"]),
    ],
)
def test_excluded_files_get_no_mutants(tmp_path, setting, expected):
    code = dict.fromkeys(["src/a.py", "b.py", "src/old/c.py"], "a = b")
    project = write_project(tmp_path, {"pyproject.toml": f"[tool.mutmut]\n{setting}", **code})
    assert [mutant.path for mutant in generic_mutants(project).mutants] == expected


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("source_paths = 3", "pyproject.toml.*`source_paths`"),
        ("do_not_mutate_patterns = ['(']", r"`do_not_mutate_patterns` holds '\('"),
        ("disable_mutation_types = ['numbers']", "`numbers`; the nearest valid type is `number`"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, setting, message):
    with pytest.raises(UsageError, match=message):
        discover(tmp_path, "a = 1", {"pyproject.toml": f"[tool.mutmut]\n{setting}"})
