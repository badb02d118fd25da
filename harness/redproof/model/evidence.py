"""What was seen of one mutant. Runners record it, and the judge draws the verdict from it."""

from redproof.model import Failure, Record


class Evidence(Record, frozen=True, kw_only=True):
    # Some test runs the changed lines.
    reached: bool = False
    # Red on the mutant every time, and green without it.
    red: tuple[Failure, ...] = ()
    # Red once but not again, or red on the unchanged code too.
    doubtful: tuple[Failure, ...] = ()
    green: tuple[str, ...] = ()
    twin_red: tuple[Failure, ...] = ()
    # Red tests that never got to their end on the twin.
    twin_untried: tuple[str, ...] = ()
    # How the run hung, if it did.
    hang: str = ""
    # Why it could not be run, if it could not.
    problem: str = ""
    # The run ended at a red test, so later tests may be red too.
    stopped_early: bool = False

    @property
    def unechoed(self) -> tuple[Failure, ...]:
        """The failures that the twin does not share."""
        return tuple(failure for failure in self.red if not is_echoed(failure, self.twin_red))


def is_echoed(failure: Failure, others: tuple[Failure, ...]) -> bool:
    """Whether the same test fails in the same way among `others`."""
    return _manner(failure) in map(_manner, others)


def _manner(failure: Failure) -> object:
    return failure.test, failure.subtest, failure.exception, failure.line
