"""The mutants that a change affects whatever the tests run. The suite knows about the rest."""

import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from redproof.model import GENERIC, REPLAY, Mutant
from redproof.model.errors import UsageError
from redproof.pipeline.finding import find
from redproof.pipeline.request import Request
from redproof.project import CODE_SUFFIXES, Project, git

# They decide what is installed, or how the tests are started. So may any file above the project.
_SHAPES_THE_ENVIRONMENT = re.compile(
    r"(^|/)((requirements|constraints)[^/]*/|\.(github|circleci|ci)/)"
    r"|(requirements|constraints)[^/]*\.(txt|in)$|(^|/)(setup|noxfile)\.py$|[.-]lock(\.\w+)?$"
    r"|^(\.\./)+(?![^/]*\.(md|rst)$)[^/]+$"
)
_MARKS = re.compile(rb"(?:redproof:|pragma:).*")
_READ_IN_DISCOVERY = re.compile(r"(^|/)(package|[tj]sconfig[^/]*)\.json$")


class Change:
    """Since the merge base of the request's commit and HEAD."""

    def __init__(self, project: Project, request: Request, ref: str) -> None:
        self._project = project
        self._request = request
        every = git.contents_before(project.root, ref)
        # The old content of each changed file, or None for a new one.
        self.before: Mapping[str, bytes | None] = {
            path: content for path, content in every.items() if not project.is_left_out(project.root / path)
        }

    def altered(self, mutants: Sequence[Mutant]) -> set[Mutant]:
        if self._is_sweeping():
            return set(mutants)
        remarked = set(filter(self._has_other_marks, self.before))
        targeted = [each for each in mutants if each.defect not in (GENERIC, REPLAY)]
        known = self._found_before(targeted)
        new = {each for each in targeted if _essence(each) not in known}
        return new.union(each for each in mutants if each.path in remarked)

    def _is_sweeping(self) -> bool:
        changed = {(self._project.root / path).resolve() for path in self.before}
        is_gate_changed = any(file.resolve() in changed for file in self._request.gate_files)
        return is_gate_changed or any(map(_SHAPES_THE_ENVIRONMENT.search, self.before))

    def _has_other_marks(self, path: str) -> bool:
        """Suppressions and pragmas are comments, which no test runs."""
        file = self._project.root / path
        if not (path.endswith(CODE_SUFFIXES) and file.is_file()):
            return False
        old, new = (text.splitlines() for text in (self.before[path] or b"", file.read_bytes()))
        return _marks(old) != _marks(new)

    def _found_before(self, mutants: Sequence[Mutant]) -> set[object]:
        """A change in one file can make a site of a call in another."""
        project = self._project
        changed = [
            path for path in self.before if path.endswith(CODE_SUFFIXES) and not path.startswith("../")
        ]
        if not (changed and mutants):
            return set(map(_essence, mutants))
        needed = {*project.traced, *filter(_READ_IN_DISCOVERY.search, project.files)}
        needed.update(plugin for plugin in project.settings.plugins if plugin.endswith(".py"))
        with tempfile.TemporaryDirectory(prefix="redproof-") as scratch:
            for path in needed.union(changed):
                copy = Path(scratch, path)
                copy.parent.mkdir(parents=True, exist_ok=True)
                if path not in self.before:
                    shutil.copyfile(project.root / path, copy)
                elif (content := self.before[path]) is not None:
                    copy.write_bytes(content)
            earlier = Project(
                Path(scratch), replace(project.settings, replay=()), is_for_node=project.is_for_node
            )
            classes = tuple(name for name in self._request.classes if name != GENERIC)
            try:
                return set(map(_essence, find(earlier, Request(classes=classes)).mutants))
            except UsageError:  # today's settings do not fit the old code
                return set()


def _marks(lines: Sequence[bytes]) -> list[Sequence[bytes]]:
    """Each with the line after it, which is what it may cover."""
    return [lines[at : at + 2] for at, line in enumerate(lines) if _MARKS.search(line)]


def _essence(mutant: Mutant) -> object:
    texts = (tuple(edit.text for edit in edits) for edits in (mutant.edits, mutant.twin))
    return mutant.id, mutant.gateable, mutant.ignored is None, *texts
