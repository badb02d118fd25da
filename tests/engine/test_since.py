"""`--since` runs what a change can affect, which includes a change that only loosens the tests."""

import pytest

from engine.trying import audit
from redproof.execute.runners.pytest import suite
from redproof.model.errors import RedSuiteError
from replay.helpers import commit

PROJECT = {
    "limits.py": "MOST = 5\n",
    "app.py": """
        import limits

        def one():
            return 1

        def two():
            return min(2, limits.MOST)

        def three():
            return 3
    """,
    "test_one.py": "import app\n\ndef test_one():\n    assert app.one() == 1\n",
    "test_rest.py": """
        import app

        def test_two(expected):
            assert app.two() == expected

        def test_three():
            assert app.three() == 3
    """,
    "conftest.py": "import pytest\n\n@pytest.fixture\ndef expected():\n    return 2\n",
    "README.md": "Words.",
    "settings.json": "{}",
}
CHANGES = ("return 1", "return 9"), ("min(2", "min(9"), ("return 3", "return 9")
ALL = {"m0": "caught", "m1": "caught", "m2": "caught"}


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("README.md", "Words", "More", {}),
        ("app.py", "def two", "# A comment.\ndef two", {}),
        ("app.py", "return 3", "return 3 + 0", {"m2": "caught"}),
        ("app.py", "import limits", "import limits\nimport os", {}),
        ("limits.py", "5", "2", {"m1": "missed"}),
        ("test_rest.py", "app.three() == 3", "app.three()", {"m2": "missed"}),
        ("test_rest.py", "app.three() == 3", "True", {"m2": "unreached"}),
        (
            "test_rest.py",
            "def test_three",
            "import pytest\n@pytest.mark.skip\ndef test_three",
            {"m1": "caught", "m2": "unreached"},
        ),
        ("test_one.py", PROJECT["test_one.py"], None, {"m0": "unreached"}),
        ("conftest.py", "return 2", "return pytest.approx(2, abs=9)", {"m1": "missed", "m2": "caught"}),
        (
            "conftest.py",
            "import pytest",
            "import pytest\ncollect_ignore = ['test_one.py']",
            ALL | {"m0": "unreached"},
        ),
        ("settings.json", "{}", "[]", ALL),
    ],
)
def test_the_mutants_chosen(tmp_path, path, old, new, expected):
    commit(tmp_path, PROJECT)
    commit(tmp_path, {path: new and (tmp_path / path).read_text().replace(old, new)})
    results = audit(tmp_path, {}, *CHANGES, since="HEAD~")
    assert {mutant.id: mutant.verdict for mutant in results.mutants} == expected
    assert results.narrowed


@pytest.mark.parametrize(
    "keeper",
    [
        "@pytest.fixture(scope='module')\ndef one(): return app.one()",
        "@pytest.fixture\n@functools.cache\ndef one(): return app.one()",
    ],
    ids=["wide-fixture", "memo"],
)
def test_a_loosened_test_of_a_value_that_an_earlier_test_computed(tmp_path, keeper):
    tests = f"import app, functools, pytest\n{keeper}\ndef test_first(one):\n    pass\n"
    commit(tmp_path, PROJECT | {"test_one.py": tests + "def test_one(one):\n    assert one == 1\n"})
    commit(tmp_path, {"test_one.py": tests + "def test_one(one):\n    assert one\n"})
    results = audit(tmp_path, {}, *CHANGES, since="HEAD~")
    assert {mutant.id: mutant.verdict for mutant in results.mutants} == {"m0": "missed"}


def test_a_constant_that_only_a_library_can_be_reading_chooses_all(tmp_path):
    commit(tmp_path, PROJECT | {"limits.py": "MOST = 5\nCACHES = 1\n"})
    commit(tmp_path, {"limits.py": "MOST = 5\nCACHES = 2\n"})
    assert len(audit(tmp_path, {}, *CHANGES, since="HEAD~").mutants) == 3


BYSTANDER = {"test_slow.py": "import time\ndef test_slow(): time.sleep(0.3)\n"}


@pytest.fixture
def surveys(monkeypatch):
    """The tests of each traced run; None for all of them."""
    seen, traced_run = [], suite.traced_run

    def noted(launcher, tests=None, **options):
        seen.append(tests)
        return traced_run(launcher, tests, **options)

    monkeypatch.setattr(suite, "traced_run", noted)
    return seen


@pytest.mark.parametrize(
    ("path", "old", "new", "traced", "expected"),
    [
        ("app.py", "def one():", "def one():\n    pass", [("test_one.py::test_one",)], {"m0": "caught"}),
        (
            "test_rest.py",
            "app.three() == 3",
            "app.three()",
            [("test_rest.py::test_three",)],
            {"m2": "missed"},
        ),
        # What the test no longer runs may fall to another, so all are traced after it.
        (
            "test_rest.py",
            "app.three() == 3",
            "True",
            [("test_rest.py::test_three",), None],
            {"m2": "unreached"},
        ),
        ("limits.py", "5", "2", [None], {"m1": "missed"}),
    ],
)
def test_the_survey_of_the_last_audit_is_reused(tmp_path, surveys, path, old, new, traced, expected):
    commit(tmp_path, PROJECT | BYSTANDER)
    audit(tmp_path, {}, *CHANGES, use_cache=True)
    surveys.clear()
    (tmp_path / path).write_text((tmp_path / path).read_text().replace(old, new))
    results = audit(tmp_path, {}, *CHANGES, since="HEAD", use_cache=True)
    assert {mutant.id: mutant.verdict for mutant in results.mutants} == expected
    assert surveys == traced


def test_a_change_that_breaks_its_test_is_a_red_suite_with_a_reused_survey(tmp_path):
    commit(tmp_path, PROJECT | BYSTANDER)
    audit(tmp_path, {}, *CHANGES, use_cache=True)
    (tmp_path / "app.py").write_text((tmp_path / "app.py").read_text().replace("return 3", "return 30"))
    with pytest.raises(RedSuiteError, match="test_three"):
        audit(tmp_path, {}, *CHANGES, since="HEAD", use_cache=True)
