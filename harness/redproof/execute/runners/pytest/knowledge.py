"""What all of a suite's runners know, once it has been surveyed."""

from collections.abc import Callable, Mapping
from functools import cached_property

from redproof.execute.runners.pytest.outcomes import Outcomes
from redproof.execute.runners.pytest.reach import SourceMap
from redproof.execute.runners.pytest.routes import Planner
from redproof.execute.runners.pytest.survey import Survey
from redproof.execute.runners.pytest.trail import Trails
from redproof.execute.runners.pytest.usage import Usage


class Knowledge:
    def __init__(
        self, survey: Survey, maps: Mapping[str, SourceMap], read: Callable[[str], bytes | None]
    ) -> None:
        self.survey = survey
        self.planner = Planner(survey, maps)
        self.outcomes = Outcomes(survey.names)
        self.trails = Trails()
        self.spoilt_skips = 0
        self._maps = maps
        self._read = read

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.survey, self._read, self._maps)
