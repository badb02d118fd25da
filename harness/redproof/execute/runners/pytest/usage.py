"""The survey in terms of units: which functions each step calls."""

from collections.abc import Callable, Mapping
from functools import cached_property

from redproof.execute.runners.pytest.reach import SourceMap
from redproof.execute.runners.pytest.survey import Survey
from redproof.execute.runners.pytest.units import Unit, Units
from redproof.model import Edit


class Usage:
    def __init__(
        self, survey: Survey, read: Callable[[str], bytes | None], maps: Mapping[str, SourceMap]
    ) -> None:
        self.maps = maps
        self.survey = survey
        stored = {path: read(path) for path in sorted(survey.files_run) if path.endswith(".py")}
        self._read = read
        self._unloaded: dict[str, Units] = {}
        self.files = {path: Units(path, content) for path, content in stored.items() if content is not None}
        self.units = {unit.key: unit for file in self.files.values() for unit in file.all}
        self.test_modules = {name.partition("::")[0] for name in survey.names}

    @cached_property
    def calls(self) -> list[set[str]]:
        """The keys of the functions that collection calls, and then each test with its wide fixtures."""
        own = [
            {
                key
                for path, lines in step.lines.items()
                if path in self.files
                for key in self.files[path].called(lines)
            }
            for step in self.survey.steps
        ]
        fixtures = self.survey.fixtures_of
        return [
            own[0],
            *(
                own[test + 1].union(*(own[each] for each in fixtures(test)))
                for test in range(len(self.survey.names))
            ),
        ]

    def holder(self, edit: Edit) -> Unit | None:
        """None unless one unit holds all of the edit."""
        if edit.path not in self.maps:
            return None
        if edit.path not in self.files and edit.path not in self._unloaded:
            self._unloaded[edit.path] = Units(edit.path, self._read(edit.path) or b"")
        file = self.files.get(edit.path) or self._unloaded[edit.path]
        first, last = map(file.at, self.maps[edit.path].lines_of(edit))
        return first if first is last else None

    def is_data(self, path: str) -> bool:
        """Whether the tests may depend on every byte of this file."""
        return (
            bool(self.survey.reading(path))
            if path in self.files and not self.survey.opaque
            else self.survey.may_need(path)
        )

    def is_test_module(self, path: str) -> bool:
        return path.rpartition("/")[2].startswith("test") and any(
            path.endswith(name) or name.endswith(path) for name in self.test_modules
        )
