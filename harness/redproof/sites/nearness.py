"""The files that can bear on the findings in a few files, so that a large project is not read whole."""

from collections.abc import Collection

from redproof.sites.program import Program

# Up to here a whole project is read in a moment.
_SMALL_PROJECT = 500_000
# Wrappers and id builders are short files; what a long one imports is not followed.
_SMALL_FILE = 20_000
_DEEPEST_IMPORT = 3
# A name in more files than this says nothing about any of them.
_RARE = 8


def near(program: Program, paths: Collection[str]) -> set[str] | None:
    """The files, what they import, and those that share a rare function's name with them; None for all."""
    if sum(program.sizes.values()) <= _SMALL_PROJECT or 2 * len(paths) >= len(program.sizes):
        return None
    found, edge = set(paths), set(paths)
    for depth in range(_DEEPEST_IMPORT):
        followed = (path for path in edge if not depth or program.sizes[path] <= _SMALL_FILE)
        edge = {each for path in followed for each in _imported(program, path)} - found
        found |= edge
    for module in filter(None, map(program.module, paths)):
        module.file.complete_with("")
        for name in {*module.file.calls, *(scope.name for scope in module.file.scopes)}:
            sharing = program.paths_with(name)
            found.update(sharing if len(sharing) <= _RARE else ())
    return found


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
