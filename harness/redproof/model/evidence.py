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
    # Set where it comes from short runs: the tests and the code that they were limited to.
    unconfirmed: tuple[str, ...] | None = None


def is_echoed(failure: Failure, others: tuple[Failure, ...]) -> bool:
    """Whether the same test fails in the same way among `others`."""
    return any(
        (failure.test, failure.exception, failure.line) == (other.test, other.exception, other.line)
        for other in others
    )
