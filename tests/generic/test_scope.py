"""What is mutated, what is left alone, and how mutants are named."""

import pytest

from generic.helpers import discover, summaries
from redproof.discover.generic import GENERIC_CLASS, generic_mutants
from support import write_project

SHOP = """
    LIMIT = 10

    class Cart:
        size = 20

        @property
        def total(self):
            def inner():
                return 30

    @route(retries=40)
    async def pay(amount=(50,)):
        return len(amount[60:])
"""


def test_code_that_mutmut_skips_is_mutated_and_named_by_its_function(tmp_path):
    found = discover(tmp_path, SHOP)
    numbers = [(m.edits[0].text, m.line, m.function) for m in found.mutants if m.edits[0].text.isdigit()]
    assert numbers == [
        ("11", 2, ""),
        ("21", 5, "Cart"),
        ("31", 10, "Cart.total.inner"),
        ("41", 12, "pay"),
        ("51", 13, "pay"),
        ("61", 14, "pay"),
    ]
    assert found.classes == (GENERIC_CLASS,)


@pytest.mark.parametrize(
    "code",
    [
        "'About.'\ndef f():\n  'About ' 'f.'",
        "def f(a: Literal['x', 1]) -> int | None: b: 'B'",
        "Id: TypeAlias = int | str",
        "type Id = Literal[1]\ndef f[T: Literal[2]](): pass",
        "TYPE_CHECKING = False\nif TYPE_CHECKING:\n  a = 1",
        "if typing.TYPE_CHECKING and a > 1:\n  a = 1",
        "if not TYPE_CHECKING:\n  pass\nelse:\n  a = 1",
        "__all__ = ['a']\n__all__ += ('b',)\n__version__: str = '1.0'",
        "T = typing.TypeVar('T', bound=int | str)",
        "@t.overload\ndef f(a=1): ...",
        "logger.info('Sent')",
        "self._log.warning(msg='Sent ' 'twice')",
        "logging.getLogger().error(f'Lost {job}')",
        "log.bind().debug('Sent')",
    ],
)
def test_noise_is_left_alone(tmp_path, code):
    found = discover(tmp_path, code)
    assert (found.mutants, found.notes) == ((), ())


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("if TYPE_CHECKING:\n  pass\nelse:\n  a = b", ["`b` becomes `None`"]),
        ("log.info(f'Sent {a + b}')", ["`+` becomes `-`"]),
        ("log.info('Sent %s' % a)", ["`%` becomes `/`"]),
        ("log.info('Sent %s', a)", ["`a` becomes `None`", "the argument `a` is dropped"]),
        ("log.log(level, 'Sent')", ["`level` becomes `None`", "the argument `level` is dropped"]),
        ("out = getLogger()\nout.info('Sent')", ["`getLogger()` becomes `None`"]),
        ("catalog.info(a); dialog.error(b)", ["`a` becomes `None`", "`b` becomes `None`"]),
        ("def f(a=1): ...\nx.__all__ = b", ["`1` becomes `2`", "`b` becomes `None`"]),
        ("math.log(a)", ["`a` becomes `None`"]),
    ],
)
def test_behaviour_next_to_noise_is_mutated(tmp_path, code, expected):
    assert summaries(tmp_path, code) == expected


@pytest.mark.parametrize(
    "code",
    [
        "@route(1)\ndef f():  # pragma: no mutate block\n  return 2",
        "@route(1)  # pragma: no mutate\ndef f(): pass",
        "# pragma: no mutate block\na = 1\nb = 2",
    ],
)
def test_pragmas_reach_the_code_that_mutmut_skips(tmp_path, code):
    assert summaries(tmp_path, code) == []


def test_an_unpaired_pragma_is_reported(tmp_path):
    found = discover(tmp_path, "# pragma: no mutate end\na = b\n# pragma: no mutate start\nc = d\n")
    assert [mutant.line for mutant in found.mutants] == [2]
    assert [(note.kind, note.line) for note in found.notes] == [("suppression", 1), ("suppression", 3)]


def test_ids_outlive_moved_lines_reformatting_and_other_changes(tmp_path):
    before = discover(tmp_path, "def f():\n  return g(a+1, 'x', a+1)\n").mutants
    code = 'def e():\n  return a + 1\n\ndef f():\n  b = a + 1\n  return g(\n    a + 1, "x", a + 1,\n  )\n'
    after = [mutant.id for mutant in discover(tmp_path, code).mutants if mutant.line > 5]
    assert after == [mutant.id for mutant in before]


def test_a_file_gives_the_same_mutants_alone_as_among_others(tmp_path):
    project = write_project(tmp_path, {"a.py": SHOP, "b.py": SHOP, "c.js": "1", "test_a.py": "a = 1"})
    together = generic_mutants(project).mutants
    assert together == generic_mutants(project, ["a.py"]).mutants + generic_mutants(project, ["b.py"]).mutants
    assert len({mutant.id for mutant in together}) == len(together)


@pytest.mark.parametrize(
    "stored",
    [
        b"def f(:",
        b"a = '\xff'",
        b"# coding: nonsense\n",
        b"a = 1\0",
        b"a = " + b"(" * 50_000 + b")" * 50_000,
        b"a = " + b"-" * 50_000 + b"1",
        b"a = 1" + b" + 1" * 50_000,
        b"a = b" + b".c()" * 50_000,
        b"a = f'{" + b"-" * 50_000 + b"1}'",
        b"if a: pass\n" + b"elif a: pass\n" * 50_000,
        b"a = 1\n" * 2_000_000,
    ],
    ids=[
        "syntax",
        "bytes",
        "coding",
        "null",
        "brackets",
        "signs",
        "sum",
        "calls",
        "field",
        "branches",
        "size",
    ],
)
def test_an_unreadable_file_is_named_and_the_rest_goes_on(tmp_path, stored):
    found = discover(tmp_path, stored, {"good.py": "a = b"})
    assert [(note.kind, note.path) for note in found.notes] == [("unreadable", "app.py")]
    assert [mutant.path for mutant in found.mutants] == ["good.py"]


@pytest.mark.parametrize(
    "code",
    [
        "a = [" + "-b.c(), " * 2000 + "]",
        "a.b\n" * 2000 + "a = b",
        f"a = f'''{'-(' * 2000}{{b}}'''  # {'-(' * 2000}",
    ],
    ids=["items", "statements", "text"],
)
def test_long_code_is_not_taken_for_deep_code(tmp_path, code):
    found = discover(tmp_path, code)
    assert found.mutants
    assert not found.notes
