"""The proof that the tests load the sandbox's sources, and not the user's files or an old build of them."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from redproof.execute.runners.node.journal import Journal
from redproof.execute.runners.node.outcomes import relative
from redproof.execute.runners.node.reach import Reach
from redproof.execute.sandbox.sandbox import Sandbox
from redproof.model import Edit
from redproof.model.errors import NothingJudgedError

_BUILT = re.compile(r"(?P<package>(?:[^/]+/)*?)(?P<folder>dist|build|out|lib)/.*\.[cm]?js")


def require_loaded(edits: Sequence[Edit], reach: Reach, journal: Journal, sandbox: Sandbox) -> None:
    project = sandbox.project
    files = {Path(event.path).resolve() for event in journal.of("loaded")}
    inside = sorted(relative(str(file), sandbox.root) for file in files if file.is_relative_to(sandbox.root))
    for path, is_loaded in {edit.path: reach.is_loaded(edit) for edit in edits}.items():
        if project.root / path in files:
            raise NothingJudgedError(
                f"the tests load {project.root / path}, and not redproof's copy of it, so no mutant would"
                " run. Look for an absolute path in an alias. If another workspace package imports it,"
                " audit the whole workspace from its root"
            )
        if not is_loaded and (build := next((file for file in inside if _is_built_from(file, path)), None)):
            raise NothingJudgedError(
                f"the tests load {build}, and not its source {path}, so no mutant would run."
                " Build in the `test` or `pretest` script, or point the tests at the sources"
            )
    loads_some = any(map(reach.is_loaded, edits)) or not set(project.sources).isdisjoint(inside)
    if edits and not loads_some and not reach.opaque:
        raise NothingJudgedError(
            f"the tests load none of the code to be mutated, such as {edits[0].path}."
            " Check the `sources` setting, and which tests are chosen"
        )


def _is_built_from(file: str, source: str) -> bool:
    is_namesake = PurePosixPath(file).stem == PurePosixPath(source).stem
    if file != source and PurePosixPath(file).with_suffix("") == PurePosixPath(source).with_suffix(""):
        return True
    built = _BUILT.fullmatch(file)
    if not built or source.startswith(f"{built['package']}{built['folder']}/"):
        return False
    # Code is also written by hand in `lib`. In the others, one bundle may hold many sources.
    if built["folder"] == "lib":
        return is_namesake and source.startswith(f"{built['package']}src/")
    return source.startswith(built["package"])
