"""Edits are narrow and exact, and every mutant compiles."""

import ast
import importlib
from pathlib import Path

import pytest

from generic.helpers import assert_sound, discover, meaning, mutated_files, summaries, variants
from generic.programs import random_module

PLAIN = """def price(é, b):
    name = "é"
    if (é and
            b):
        return f(name, 2) if (é or
            b) else é + 1
"""


@pytest.mark.parametrize(
    ("code", "old", "new", "summary"),
    [
        ("a  +  b", "+", "-", "`+` becomes `-`"),
        ("a is  not b", "is  not", "is", "`is not` becomes `is`"),
        ("a += b", "+=", "=", "`+=` becomes `=`"),
        ("- a", "-", "+", "`-` becomes `+`"),
        ("not (a or b)", "not ", "", "`not` is dropped"),
        ("a = (b or c)", "(b or c)", "None", "`(b or c)` becomes `None`"),
        ("a(b).lower()", "lower", "upper", "`lower` becomes `upper`"),
        ("dict(key=a)", "key", "keyXX", "`key` becomes `keyXX`"),
        ("f(a, k=b)", "a, ", "", "the argument `a` is dropped"),
        ("f(a, k=b)", ", k=b", "", "the argument `k=b` is dropped"),
        ("a if b or c else d", "b or c", "(b or c) and False", "`b or c` becomes `(b or c) and False`"),
        ("match a:\n case B(): pass\n case _: pass", " case B(): pass\n", "", "`case B()` is dropped"),
    ],
)
def test_an_edit_covers_only_what_changes(tmp_path, code, old, new, summary):
    mutants = discover(tmp_path, code).mutants
    made = [(code[edit.start : edit.end], edit.text, each.summary) for each in mutants for edit in each.edits]
    assert (old, new, summary) in made


@pytest.mark.parametrize(
    "stored",
    [
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace("\n", "\r").encode(),
        PLAIN.replace("\n", "\r\n", 2).encode(),
        PLAIN.replace("    ", "\t").encode(),
        PLAIN.encode("utf-8-sig"),
        f"# coding: latin-1\n{PLAIN}".encode("latin-1"),
        f"\f\n\f{PLAIN}".encode(),
        PLAIN.rstrip().encode(),
        PLAIN.replace("name = ", "name = \\\n  ").encode(),
    ],
    ids=["crlf", "cr", "mixed", "tabs", "bom", "latin-1", "form feed", "no last newline", "backslash"],
)
def test_a_file_gives_the_same_mutants_however_it_is_saved(tmp_path, stored):
    def outcome(code):
        mutants = discover(tmp_path, code).mutants
        return [mutant.id for mutant in mutants], list(map(meaning, mutated_files(tmp_path, mutants)))

    assert outcome(stored) == outcome(PLAIN)


@pytest.mark.parametrize(
    "code",
    [
        "for a in b:\n  break",
        "def f():\n  class A:\n    for a in b: break",
        "def f():\n  try: pass\n  except* A:\n    for a in b: break",
        "match a:\n  case -1 | 1+2j | {1: b, 2: c} | {'a': b, 'A': c} | {-1: b, -2: c}: pass".replace(
            " | ", ": pass\n  case "
        ),
        "def f():\n  g(a := 1, 2)\n  def h():\n    nonlocal a",
        "def f():\n  match b:\n    case [a]: pass\n    case _: pass\n  def h():\n    nonlocal a",
        "dict(a=1, aXX=2)",
        "def f(copy, deepcopy=1): g(copy=1, deepcopy=2)",
        "a = 0x1.real",
        "def f(): return~a",
        "a = [lambda:'x'for b in c]",
        "a = b if(c)else d",
        "a = 1e16, 1e999, 1e99j, '', '1'",
        "f(a, a); f(not None); b = not not a",
        "try: a = 1\nexcept A : a = 2",
        f"a = 0x{'f' * 3000}",
        "# coding: latin-1\na = 'ÿ'".encode("latin-1"),
    ],
    ids=lambda code: repr(code[:40]),
)
def test_awkward_code_gives_only_sound_mutants(tmp_path, code):
    assert assert_sound(tmp_path, code) or code.count("break")


def test_a_statement_after_a_semicolon_survives(tmp_path):
    assert variants(tmp_path, "while a: continue; b()") == ["while a: break; b()"]


def test_a_long_value_is_abridged_in_the_summary(tmp_path):
    assert summaries(tmp_path, f"a = [{'b, ' * 99}c]") == [
        "`[b, b, b, b, b, b, b…b, b, b, b, b, b, c]` becomes `None`"
    ]


@pytest.mark.parametrize("seed", range(100, 125))
def test_mutants_of_a_random_module_are_sound(tmp_path, seed):
    assert assert_sound(tmp_path, random_module(seed))


@pytest.mark.parametrize("name", ["bisect", "colorsys", "fnmatch"])
def test_mutants_of_the_standard_library_are_sound(tmp_path, name):
    code = Path(importlib.import_module(name).__file__).read_text()
    assert (
        sum(assert_sound(tmp_path, ast.get_source_segment(code, node)) for node in ast.parse(code).body) > 50
    )


def test_a_backtick_in_the_code_does_not_break_the_summary(tmp_path):
    assert summaries(tmp_path, 'a = b"`"')[0] == """`b"'"` becomes `None`"""
