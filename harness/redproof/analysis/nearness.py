"""The files that can bear on the findings in a few files, so that a large project is not read whole."""

import re
from collections.abc import Collection

from redproof.analysis.program import Program

# Up to here a whole project is read in a moment.
_SMALL_PROJECT = 500_000
# How many bytes of other files are read. Wrappers and id builders are short, so the short ones come first.
_BUDGET = 250_000
_DEEPEST_IMPORT = 3
# A name in more files than this says nothing about any of them.
_RARE = 8
_OF_QUEUES = re.compile(r"queue|job|task|work|outbox", re.IGNORECASE)


def near(program: Program, paths: Collection[str]) -> set[str] | None:
    """The files, what they import, and those that share a rare function's name with them; None for all."""
    sizes = program.sizes
    if sum(sizes.values()) <= _SMALL_PROJECT or 2 * len(paths) >= len(sizes):
        return None
    found, room = set(paths), _BUDGET
    edge = {each for path in paths for each in (*_imported(program, path), *_sharing(program, path))}
    for _ in range(_DEEPEST_IMPORT):
        taken = []
        for path in sorted(edge - found, key=lambda path: (not _OF_QUEUES.search(path), sizes[path], path)):
            if sizes[path] <= room:
                room -= sizes[path]
                taken.append(path)
        found.update(taken)
        edge = {each for path in taken for each in _imported(program, path)}
    return found


def _sharing(program: Program, path: str) -> set[str]:
    if not (module := program.module(path)):
        return set()
    module.file.complete_with("")
    names = {*module.file.calls, *(scope.name for scope in module.file.scopes)}
    return {each for paths in map(program.paths_with, names) if len(paths) <= _RARE for each in paths}


def _imported(program: Program, path: str) -> set[str]:
    reader, module = program.language.reader, program.module(path)
    if not module:
        return set()
    module.file.complete_with("import ")
    names = [each.module for _, each in module.file.imports]
    names += filter(
        None, (reader.submodule(each.module, each.name) for _, each in module.file.imports if each.name)
    )
    return set(filter(None, (reader.locate(name, path) for name in names)))
