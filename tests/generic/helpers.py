"""Generic mutants of one module, and the files that they give."""

import ast
import warnings

from redproof.discover.generic import generic_mutants
from redproof.project.sources import decode, edited
from support import write_project


def discover(root, code, files=None):
    return generic_mutants(write_project(root, {"app.py": code, **(files or {})}))


def mutated_files(root, mutants):
    source = decode("app.py", (root / "app.py").read_bytes())
    return [edited(source, mutant.edits) for mutant in mutants]


def variants(root, code, files=None):
    found = discover(root, code, files)
    assert not found.notes
    return [stored.decode().strip() for stored in mutated_files(root, found.mutants)]


def summaries(root, code, files=None):
    return [mutant.summary for mutant in discover(root, code, files).mutants]


def meaning(code):
    with warnings.catch_warnings(action="ignore"):
        compile(code, "app.py", "exec", dont_inherit=True)
        return ast.dump(ast.parse(code))


def assert_sound(root, code):
    """Every mutant compiles, and differs from the original and from the others."""
    found = discover(root, code)
    assert not found.notes
    original = (root / "app.py").read_bytes()
    files = mutated_files(root, found.mutants)
    assert meaning(original) not in map(meaning, files)
    assert len(set(files)) == len({mutant.id for mutant in found.mutants}) == len(files)
    return len(files)
