"""The contract with mutmut: its table is as we expect, and we make every mutant that it makes."""

import subprocess
import sys
import textwrap
from contextlib import suppress

import pytest
from mutmut.configuration import reset_config
from mutmut.mutation.file_mutation import create_mutations

from generic.helpers import discover, meaning, mutated_files
from generic.programs import random_module
from redproof.discover.generic.table import operator_table

KINDS = {
    *("number", "string.wrap", "string.lower", "string.upper", "string.method.swap", "name", "assignment"),
    *("assignment.augmented", "operator", "operator.unary", "argument.keyword", "argument.removal"),
    *("lambda", "keyword", "match", "if_expression"),
}
EVERY_OPERATOR = """
    def run(a, b=2):
        text = a.lower().split("Ab", 1) + a.rsplit(maxsplit=b) + a.split(",")
        a = None
        b: int = deepcopy(dict(k=not a, j=-1.5))
        for a in b:
            b //= 2
            if a is None and b not in a or ~a <= 3j:
                continue
            break
        match a:
            case 1: return lambda: None
            case _: return lambda: True if a or b else False
"""
PRAGMAS = {
    "after a statement": "a = 1  # pragma: no mutate\nb = 2",
    "among other pragmas": "a = 1  # pragma: no cover, no mutate\nb = 2  # pragma: no cover",
    "with a reason": "a = 1  # pragma: no mutate blocked upstream\nb = 2",
    "inside a string": "a = '# pragma: no mutate'",
    "inside brackets": "a = f(\n  1,  # pragma: no mutate\n  2,\n  3\n)",
    "after brackets": "a = f(1,\n  2,\n  3)  # pragma: no mutate",
    "after an operator": "a = [\n  2 -  # pragma: no mutate\n  3]",
    "after a header": "if a > 1:  # pragma: no mutate\n  b = 2",
    "after a suite": "if a > 1: b = 2  # pragma: no mutate\nb = 3",
    "block after a header": "if a > 1:  # pragma: no mutate block\n  b = 2\nelse:\n  b = 3",
    "block after else": "if a > 1:\n  b = 2\nelse:  # pragma: no mutate: block\n  b = 3\nb = 4",
    "block after def": "def f(a=1):  # pragma: no mutate block\n  b = 2\nb = 3",
    "block after class": "class A:  # pragma: no mutate block\n  def f(s):\n    b = 2\nb = 3",
    "block after match": "match a + 1:  # pragma: no mutate block\n  case 1: b = 2\n  case 2: pass\nb = 3",
    "block after case": "match a:\n  case 1:  # pragma: no mutate block\n    b = 2\n  case 2: pass",
    "block before case": "match a:\n  case 1: pass\n  # pragma: no mutate block\n  case 2: pass\nb = 3",
    "block before match": "a = 1\n# pragma: no mutate block\nmatch a:\n  case 1: pass\nb = 3",
    "block on its own line": "if a:\n  b = 1\n  # pragma: no mutate block\n  b = 2\n  b = 3\nb = 4",
    "start and end": "a = 1\n# pragma: no mutate start\nif a:\n  b = 3\n# pragma: no mutate end\nb = 4",
    "bare on its own line": "a = 1\n# pragma: no mutate\nb = 2",
}


@pytest.fixture
def both(tmp_path, monkeypatch):
    """The programs that we make of some code, and those that mutmut makes."""
    monkeypatch.chdir(tmp_path)

    def compare(code, settings=""):
        pyproject = f"[tool.mutmut]\nsource_paths = ['app.py']\n{settings}"
        found = discover(tmp_path, code, {"pyproject.toml": pyproject})
        reset_config()
        original = (tmp_path / "app.py").read_bytes()
        module, mutations, *_ = create_mutations("app.py", original.decode())
        theirs = set()
        for mutation in mutations:
            with suppress(SyntaxError):
                theirs.add(meaning(module.deep_replace(mutation.original_node, mutation.mutated_node).code))
        return set(map(meaning, mutated_files(tmp_path, found.mutants))), theirs - {meaning(original)}

    return compare


def test_the_table_has_the_kinds_that_we_document():
    assert {row.kind for row in operator_table()} == KINDS


def test_every_operator_gives_the_same_mutants(both):
    ours, theirs = both(EVERY_OPERATOR)
    assert len(theirs) > 50
    assert ours == theirs


@pytest.mark.parametrize("seed", range(10))
def test_no_mutant_of_a_random_module_is_left_out(both, seed):
    ours, theirs = both(random_module(seed))
    assert theirs
    assert ours >= theirs


@pytest.mark.parametrize("code", PRAGMAS.values(), ids=PRAGMAS)
def test_a_pragma_protects_the_same_code(both, code):
    ours, theirs = both(f"def run(a):\n{textwrap.indent(code, '  ')}\n  return 9\n")
    assert ours == theirs


@pytest.mark.parametrize(
    "settings",
    [
        "disable_mutation_types = ['string', 'operator.unary']",
        r"do_not_mutate_patterns = ['deep\w+', 'break']",
    ],
)
def test_a_setting_leaves_out_the_same_mutants(both, settings):
    ours, theirs = both(EVERY_OPERATOR, settings)
    assert ours == theirs


def test_a_pattern_protects_the_whole_expression_that_starts_on_its_line(both):
    ours, theirs = both("def run():\n  a = 1\n  audit(\n    2,\n  )\n", "do_not_mutate_patterns = ['audit']")
    assert ours == theirs


def test_libcst_and_mutmut_are_imported_only_to_make_mutants():
    script = "import sys, redproof.discover.generic; assert not {'mutmut', 'libcst'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
