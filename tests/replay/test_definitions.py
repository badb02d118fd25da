"""Undoing a fix brings back its bug, not a missing name."""

import pytest

from redproof.model.errors import UsageError
from replay.helpers import history, replayed, undone

BUGGY = '"""Prices."""\n\n\ndef total(price):\n    return price\n'
HELPER = """import math


def _cents(price):
    return math.floor(price)


def rounded(price):
    return _cents(price)
"""
FIXED = f'"""Prices."""\n\n{HELPER}\n\ndef total(price):\n    return rounded(price)\n'
KEPT = FIXED.replace("return rounded(price)", "return price")


@pytest.mark.parametrize(
    "test",
    [
        "from app import total, rounded",
        "from app import (\n    rounded,\n)",
        "import app\napp.rounded(1)",
        "patch('app.rounded')",
    ],
)
def test_what_the_tests_import_stays_with_all_that_it_needs(tmp_path, test):
    fix = history(tmp_path, BUGGY, {"app.py": FIXED, "tests/test_app.py": test})
    assert undone(tmp_path, fix) == {"app.py": KEPT}
    assert "`rounded` is left in app.py" in replayed(tmp_path, fix).notes[-1].message


def test_an_added_definition_that_nothing_uses_is_removed(tmp_path):
    fix = history(tmp_path, BUGGY, {"app.py": FIXED, "tests/test_app.py": "from app import total"})
    assert undone(tmp_path, fix) == {"app.py": BUGGY}


def test_what_later_code_uses_stays(tmp_path):
    later = "\n\ndef tax(price):\n    return rounded(price / 5)\n"
    assert undone(tmp_path, history(tmp_path, BUGGY, FIXED, FIXED + later)) == {"app.py": KEPT + later}


def test_one_name_of_an_import_can_stay(tmp_path):
    fixed = "from math import ceil, floor\nX = 1\na = floor(1)\n"
    fix = history(tmp_path, "from math import ceil\nX = 1\na = ceil(1)\n", fixed, fixed + "b = floor(2)\n")
    names = {}
    exec(undone(tmp_path, fix)["app.py"].replace("(1)", "(1.5)"), names)
    assert (names["a"], names["b"]) == (2, 2)


def test_an_import_line_that_has_grown_since_is_no_obstacle(tmp_path):
    code = "from math import {}\nX = 1\na = {}(1)\n".format
    fix = history(
        tmp_path, code("ceil", "ceil"), code("ceil, floor", "floor"), code("ceil, e, floor", "floor")
    )
    assert undone(tmp_path, fix) == {"app.py": code("ceil, e, floor", "ceil")}


def test_a_missing_import_that_was_the_bug_comes_back(tmp_path):
    buggy = "X = 1\n\n\ndef f():\n    return math.pi\n"
    fix = history(tmp_path, buggy, "import math\n" + buggy.replace("pi", "e"))
    assert undone(tmp_path, fix) == {"app.py": buggy}


def test_a_fix_that_only_adds_a_definition_loses_it(tmp_path):
    fix = history(tmp_path, BUGGY, {"app.py": KEPT, "test_app.py": "from app import rounded"})
    assert undone(tmp_path, fix) == {"app.py": BUGGY}


def test_old_code_that_needs_a_name_removed_since_no_longer_applies(tmp_path):
    fix = history(
        tmp_path, "import os\nX = 1\na = os.sep\n", "import os\nX = 1\na = '/'\n", "X = 1\na = '/'\n"
    )
    with pytest.raises(UsageError, match=r"no longer applies.*needs `os`"):
        replayed(tmp_path, fix)


def test_old_lines_that_would_not_parse_no_longer_apply(tmp_path):
    fix = history(tmp_path, "a = 1\n", "a = 1\nif a:\n    b = 2\n", "a = 1\nif a:\n    b = 2\n    c = 3\n")
    with pytest.raises(UsageError, match="do not parse"):
        replayed(tmp_path, fix)
