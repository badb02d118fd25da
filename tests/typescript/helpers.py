"""Discovery on small TypeScript projects, with each mutant shown as the lines that it adds."""

from pathlib import Path

from discovery.helpers import added, applied
from redproof.analysis.files import File
from redproof.analysis.languages.typescript.parsing import parsed
from redproof.discover import discover
from redproof.project.sources import decode
from support import write_project

# An application with every way of writing an enqueue that must still type-check when mutated.
SHAPES = Path(__file__).with_name("shapes")
QUEUE = 'import { Queue } from "bullmq";\nconst queue = new Queue("jobs");\n'


def found(root, files, *classes):
    """A lone text stands for app.ts, after the lines that make `queue`."""
    discovery = discover(
        write_project(root, files if isinstance(files, dict) else {"app.ts": QUEUE + files}), classes or None
    )
    for edits in (edits for mutant in discovery.mutants for edits in (mutant.edits, mutant.twin)):
        for path, stored in applied(root, edits).items():
            parsed(File(path, decode(path, stored)))
    return discovery


def mutated(root, files, defect):
    return [added(root, mutant.edits) for mutant in found(root, files, defect).mutants]


def shapes():
    return {path.relative_to(SHAPES).as_posix(): path.read_bytes() for path in SHAPES.rglob("*.*")}
