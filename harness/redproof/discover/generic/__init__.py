"""Generic mutants: mutmut's operators, applied wherever a test could notice them."""

from collections.abc import Sequence

from redproof.model import GENERIC, DefectClass, Discovery
from redproof.project import Project
from redproof.project.mutmut_settings import load_mutmut_settings

GENERIC_CLASS = DefectClass(
    name=GENERIC,
    title="A small slip in the code",
    story=(
        "The classic mutants: an operator is swapped, a number is off by one, a string is altered, "
        "an argument is dropped. One that no test notices marks behaviour that nothing checks."
    ),
    remedy=(
        "Assert on the result that the changed code produces. "
        "If the change cannot matter, mark the line with `# pragma: no mutate`."
    ),
    gated=False,
)


def generic_mutants(project: Project, paths: Sequence[str] | None = None) -> Discovery:
    """What a file yields depends only on that file and on `load_mutmut_settings(project.root)`."""
    settings = load_mutmut_settings(project.root)
    offered = project.sources if paths is None else paths
    chosen = [path for path in offered if path.endswith(".py") and settings.allows(path)]
    if not chosen:
        return Discovery(classes=(GENERIC_CLASS,))

    from redproof.discover.generic.mutants import file_mutants

    files = [file_mutants(project.root, path, settings) for path in chosen]
    return Discovery(
        classes=(GENERIC_CLASS,),
        mutants=tuple(mutant for file in files for mutant in file.mutants),
        notes=tuple(note for file in files for note in file.notes),
    )
