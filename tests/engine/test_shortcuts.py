"""The law of verdicts, on projects where running less than the whole suite could break it."""

import tomllib
from pathlib import Path

import pytest

from engine.trying import PADDING, as_in_a_slow_suite, audit, is_red_in_plain_pytest, verdicts

SHAPES = tomllib.loads(Path(__file__).with_name("shapes.toml").read_text())


@pytest.mark.parametrize(
    "short_runs", [pytest.param(False, marks=pytest.mark.slow), True], ids=["whole", "short"]
)
@pytest.mark.parametrize("name", SHAPES)
def test_the_verdict_is_that_of_plain_pytest(tmp_path, monkeypatch, name, short_runs):
    shape = SHAPES[name]
    if short_runs:
        as_in_a_slow_suite(monkeypatch)
    files = {"app.py": shape["app"], "test_app.py": f"import app, pytest\n{shape['tests']}\n{PADDING}"}
    (mutant,) = audit(
        tmp_path, files | {"conftest.py": shape.get("conftest", "")}, shape["change"], jobs=1
    ).mutants
    assert mutant.verdict == shape["verdict"]
    assert short_runs or is_red_in_plain_pytest(tmp_path, mutant) == (mutant.verdict == "caught")


def test_mutants_confirmed_together_keep_their_own_verdicts(tmp_path, monkeypatch):
    as_in_a_slow_suite(monkeypatch)
    app = "left = []\n" + "".join(f"def f{n}():\n    return {n}\n" for n in range(4))
    tests = """
        import app
        def test_0(): assert app.f0() == 0
        def test_1(): app.f1()
        def test_2(): app.f2()
        def test_prepares(): app.ready = True
        def test_3(): assert app.f3() and app.ready
        def test_nothing_is_left(): assert not app.left
    """
    changes = (
        ("return 0", "return 9"),
        ("return 1", "return 9"),
        ("return 2", "left.append(2)"),
        ("return 3", "return 9"),
    )
    results = audit(tmp_path, {"app.py": app, "test_app.py": tests}, *changes, full_matrix=True)
    guards = [[guard.partition("::")[2] for guard in mutant.guards] for mutant in results.mutants]
    assert guards == [["test_0"], [], ["test_nothing_is_left"], []]


@pytest.mark.parametrize(
    ("loading", "net"),
    [("app.rate()", "0 + net"), ("assert app.rate() == 120", "-net")],
    ids=["both-green", "pinned-and-caught"],
)
def test_what_one_mutant_of_a_batch_leaves_is_not_blamed_on_another(tmp_path, monkeypatch, loading, net):
    as_in_a_slow_suite(monkeypatch)
    app = """
        import functools
        @functools.cache
        def rate():
            return 120
        def gross(net):
            return net * rate() / 100
    """
    tests = f"import app\ndef test_loads(): {loading}\n"
    tests += "def test_gross(): assert round(app.gross(100)) == 120"
    leaking = ("return 120", ("return 121", "return 120.001"))
    other = ("net * ", (f"{net} * ", "1 * net * "))
    results = audit(tmp_path, {"app.py": app, "test_app.py": tests}, leaking, other)
    assert results.mutants[0].guards == ("test_app.py::test_gross",)


COUNTED = {
    "app.py": "def one():\n    return 1\n\ndef two():\n    return 2\n",
    "test_app.py": """
        import app
        def test_one(): assert app.one() == 1
        def test_one_again(): assert app.one() + 1 == 2
        def test_two(): app.two()
    """,
}


def test_a_generic_mutant_stops_at_its_first_red_test(tmp_path):
    (mutant,) = audit(tmp_path, COUNTED, ("return 1", "return 5")).mutants
    assert mutant.guards == ("test_app.py::test_one",)
    assert (mutant.red[0].exception, mutant.red[0].line) == ("AssertionError", 3)
    assert "5 == 1" in mutant.red[0].message


def test_the_full_matrix_names_every_red_test_and_the_green_ones(tmp_path):
    one, two = audit(
        tmp_path, COUNTED, ("return 1", "return 5"), ("return 2", "return 5"), full_matrix=True
    ).mutants
    assert one.guards == ("test_app.py::test_one", "test_app.py::test_one_again")
    assert (two.verdict, two.green) == ("missed", ("test_app.py::test_two",))


def test_a_test_that_fails_alike_on_the_twin_only_pins(tmp_path):
    pinned, caught = audit(
        tmp_path, COUNTED, ("return 1", ("return 5", "return 6")), ("return 1", ("return 5", "return 1 + 0"))
    ).mutants
    assert (pinned.verdict, caught.verdict) == ("pinned", "caught")


def test_verify_agrees_and_says_so(tmp_path):
    results = audit(tmp_path, COUNTED, ("return 1", "return 5"), ("return 2", "return 5"), verify=True)
    assert [note.message for note in results.notes] == ["verify: 2 of 2 verdicts agree with the plain run"]


def test_a_defect_in_a_handler_is_missed_by_the_tests_that_run_its_try(tmp_path):
    app = "def one():\n    try:\n        return 1\n    except OSError:\n        raise\ndef two(): pass"
    defect, generic = audit(
        tmp_path, COUNTED | {"app.py": app}, ("raise", ("pass", "raise")), ("raise", "pass")
    ).mutants
    assert (defect.verdict, defect.green) == (
        "missed",
        ("test_app.py::test_one", "test_app.py::test_one_again"),
    )
    assert generic.verdict == "unreached"


@pytest.mark.parametrize("between", [0, 2])
def test_a_mutant_cannot_hide_what_another_of_its_batch_leaves(tmp_path, monkeypatch, between):
    as_in_a_slow_suite(monkeypatch)
    others = range(between)
    app = "cache = []\ndef load():\n    cache.append(True)\n"
    app += "def validate():\n    strict = True\n    assert not strict or all(cache)\n"
    app += "".join(f"def other_{each}():\n    return {each}\n" for each in others)
    tests = "import app\ndef test_load(): app.load()\n"
    tests += "".join(f"def test_{each}(): app.other_{each}()\n" for each in others)
    tests += "def test_validate(): app.validate()\n"
    changes = (
        ("(True)", "(False)"),
        ("= True", "= False"),
        *((f"return {each}", "return 9") for each in others),
    )
    found = verdicts(tmp_path, {"app.py": app, "test_app.py": tests}, *changes)
    assert found == ["caught"] + ["missed"] * (1 + between)


def test_a_guard_that_an_earlier_test_disarms_is_no_guard(tmp_path, monkeypatch):
    as_in_a_slow_suite(monkeypatch)
    tests = """
        import app
        most = 1
        def test_loosens():
            global most
            most = 9
        def test_one(): assert app.one() <= most
    """
    change = ("return 1", ("return 5", "return 0"))
    assert verdicts(tmp_path, COUNTED | {"test_app.py": tests}, change) == ["missed"]


def test_a_generic_mutants_guard_may_be_red_only_by_itself(tmp_path):
    tests = "import app\ndef test_loosens(): app.most = 9\n"
    tests += "def test_one(): assert app.one() <= vars(app).get('most', 1)"
    results = audit(tmp_path, COUNTED | {"test_app.py": tests}, ("return 1", "return 5"), verify=True)
    assert results.mutants[0].guards == ("test_app.py::test_one",)
    assert [note.message for note in results.notes] == ["verify: 1 of 1 verdicts agree with the plain run"]
