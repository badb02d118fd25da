"""The catalogue's entries: each class, with what its examples' mutants and twins read like."""

import re
import tempfile
import textwrap
from pathlib import Path

from redproof.analysis.languages import languages
from redproof.defects import Change, Defect, Example
from redproof.discover.naming import merged
from redproof.model import Entry, Illustration, Source
from redproof.project.declarations import Declarations, DeclaredQueue
from redproof.project.sources import edited
from redproof.queues import library_packages
from redproof.queues.sites import Sites

_FILE = "app.py"
# Python has no library with the rules of BullMQ for Node, so a project declares that it follows them.
_IMPORTS = {"arq": "from arq import ArqRedis as Queue", "bullmq-node": "from node import Queue"}
_NODE = DeclaredQueue(call="node.Queue.add", contract="bullmq-node")


def entry(defect: Defect) -> Entry:
    examples = tuple(_illustration(defect, each) for each in defect.examples)
    return Entry(defect=defect.description, twin=defect.twin, lint=defect.lint, examples=examples)


def module_of(example: Example) -> str:
    """The example as a file in which its queue can be traced."""
    head = _IMPORTS.get(example.library, f"from {example.library} import Queue")
    return re.sub(r"(def \w+\(queue)\b", r"\1: Queue", f"{head}\n\n{_tidy(example.code)}\n")


def changes_in(defect: Defect, example: Example) -> list[Change]:
    declarations = Declarations(queues=(_NODE,) if example.library == _NODE.contract else ())
    with tempfile.TemporaryDirectory(prefix="redproof-") as folder:
        Path(folder, _FILE).write_bytes(module_of(example).encode())
        (language,) = languages([_FILE], library_packages())
        return list(defect.changes(Sites(Path(folder), language, declarations)))


def _illustration(defect: Defect, example: Example) -> Illustration:
    code = module_of(example)
    change = next((each for each in changes_in(defect, example) if each.kind == example.kind), None)
    mutant, twin = (
        edited(Source(code), edits).decode() if edits else ""
        for edits in ((merged(change.edits), merged(change.twin)) if change else ((), ()))
    )
    return Illustration(title=example.title, code=code, mutant=mutant, twin=twin, guard=_tidy(example.guard))


def _tidy(code: str) -> str:
    return textwrap.dedent(code).strip()
