"""Discovery on small projects, with each mutant shown as the lines that it adds."""

import difflib
import warnings

from redproof.discover import discover
from redproof.project.sources import decode, edited
from support import write_project


def applied(root, edits):
    """The files that the edits change, as bytes."""
    paths = dict.fromkeys(edit.path for edit in edits)
    return {
        path: edited(decode(path, (root / path).read_bytes()), [edit for edit in edits if edit.path == path])
        for path in paths
    }


def check_compiles(root, mutant):
    for edits in (mutant.edits, mutant.twin):
        assert len({(edit.path, edit.start) for edit in edits}) == len(edits)
        for path, stored in applied(root, edits).items():
            with warnings.catch_warnings(action="ignore"):
                compile(stored, path, "exec")


def found(root, files, *classes):
    """A lone text stands for app.py."""
    project = write_project(root, files if isinstance(files, dict) else {"app.py": files})
    discovery = discover(project, classes or None)
    for mutant in discovery.mutants:
        check_compiles(root, mutant)
    return discovery


def added(root, edits):
    lines = []
    for path, stored in applied(root, edits).items():
        before, after = (
            decode(path, each).text.splitlines() for each in ((root / path).read_bytes(), stored)
        )
        lines += [line[1:].strip() for line in difflib.ndiff(before, after) if line.startswith("+")]
    return " ".join(lines)


def mutated(root, files, defect):
    return [added(root, mutant.edits) for mutant in found(root, files, defect).mutants]
