"""Plans the runs that confirm, for many mutants at a time, what their short runs showed.

A short run cannot show what the other tests do to its own, or what its own leave behind for the others.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from msgspec.structs import replace

from redproof.execute.plan import Plan, Rung
from redproof.execute.suite import Aside, Run, Trial
from redproof.model import Edit, Failure, Mutant, Record
from redproof.model.evidence import Evidence, is_echoed

# A batch takes no more mutants once their tests are this share of the suite's time.
_FULL = 0.5
_TWIN = " twin"


class Claim(Record, frozen=True, eq=False):
    """What a short run showed of a mutant."""

    mutant: Mutant
    plan: Plan
    evidence: Evidence


class Confirmation(Record, frozen=True):
    """One run, with all of the claims' mutants in place at once."""

    claims: tuple[Claim, ...]
    # None for the whole suite.
    tests: tuple[str, ...] | None = None

    @property
    def trial(self) -> Trial:
        mutants = tuple(claim.mutant for claim in self.claims)
        edits = tuple(edit for mutant in mutants for edit in mutant.edits)
        return Trial(rung=Rung.WARM, mutants=mutants, edits=edits, tests=self.tests)

    def doubted(self, run: Run, flaky: set[str]) -> tuple[Claim, ...]:
        """Any mutant may be behind a surprise, even in another's test."""
        expected = tuple(failure for claim in self.claims for failure in claim.evidence.red)
        red = tuple(failure for failure in run.red if failure.test not in flaky)
        is_alike = all(is_echoed(each, red) for each in expected) and all(
            is_echoed(each, expected) for each in red
        )
        return () if _is_sound(run) and is_alike else self.claims

    def retries(self, doubted: tuple[Claim, ...]) -> Sequence[Confirmation]:
        half = len(doubted) // 2
        return [replace(self, claims=part) for part in (doubted[:half], doubted[half:])] if half else []


class GuardConfirmation(Confirmation, frozen=True):
    """The unchanged suite, in which each mutant and its twin are put in for just one of its guards."""

    @property
    def trial(self) -> Trial:
        asides = tuple(
            Aside(claim.mutant.id + label, _guard(claim), edits)
            for claim in self.claims
            for label, edits in (("", claim.mutant.edits), (_TWIN, claim.mutant.twin))
            if edits
        )
        return Trial(rung=Rung.WARM, asides=asides, until=frozenset(aside.test for aside in asides))

    def doubted(self, run: Run, flaky: set[str]) -> tuple[Claim, ...]:
        passed = set(run.passed)
        return tuple(
            claim
            for claim in self.claims
            if _guard(claim) not in passed
            or not _shows_a_guard(claim, run.asides.get(claim.mutant.id, ()))
            or _shows_a_guard(claim, run.asides.get(claim.mutant.id + _TWIN, ()))
        )

    def retries(self, doubted: tuple[Claim, ...]) -> Sequence[Confirmation]:
        with_twin = (claim for claim in doubted if claim.mutant.twin)
        return [
            *(PrefixConfirmation((claim,)) for claim in doubted),
            *(PrefixConfirmation((claim,), of_twin=True) for claim in with_twin),
        ]


class PrefixConfirmation(Confirmation, frozen=True):
    """One mutant, or its twin, in place from the start of the suite until its first guard."""

    of_twin: bool = False

    @property
    def trial(self) -> Trial:
        (claim,) = self.claims
        edits = claim.mutant.twin if self.of_twin else claim.mutant.edits
        return replace(super().trial, edits=edits, until=frozenset({_guard(claim)}))

    def doubted(self, run: Run, flaky: set[str]) -> tuple[Claim, ...]:
        is_as_claimed = _shows_a_guard(self.claims[0], run.red) is not self.of_twin
        return () if _is_sound(run) and is_as_claimed else self.claims


class JointConfirmation(Confirmation, frozen=True):
    """A batch's run, which confirms guards on its way."""

    @property
    def trial(self) -> Trial:
        batch, guards = _apart(self.claims)
        return replace(batch.trial, asides=guards.trial.asides)

    def doubted(self, run: Run, flaky: set[str]) -> tuple[Claim, ...]:
        return tuple(claim for part in _apart(self.claims) for claim in part.doubted(run, flaky))

    def retries(self, doubted: tuple[Claim, ...]) -> Sequence[Confirmation]:
        return [part for part in _apart(doubted) if part.claims]


def confirmations(claims: Sequence[Claim], seconds: Mapping[str, float], workers: int) -> list[Confirmation]:
    """`seconds` has every test of the suite, in order."""
    unguarded, guarded = (part.claims for part in _apart(claims))
    places = {test: place for place, test in enumerate(seconds)}
    guards = set(map(_guard, guarded))
    suite_seconds, guard_seconds = (
        sum(seconds.values()),
        sum(seconds.get(_guard(each), 0) for each in guarded),
    )
    planned: list[Confirmation] = []
    for batch in reversed(_batches(unguarded, seconds)):
        own = batch.in_order(places)
        is_light = batch.seconds + guard_seconds <= _FULL / 2 * suite_seconds
        if guarded and is_light and batch.tests.isdisjoint(guards):
            planned += [JointConfirmation(own + guarded), *_followed_by(guards, own, places)]
            guarded = ()
        else:
            planned.append(Confirmation(own))
        planned += _unmasking(own, places)
    # Where the guards take longer than the suite, it pays to share them out.
    parts = min(len(guarded), workers, 1 + int(2 * guard_seconds / (suite_seconds or 1)))
    return [*(GuardConfirmation(guarded[part::parts]) for part in range(parts)), *planned]


def _apart(claims: Sequence[Claim]) -> tuple[Confirmation, GuardConfirmation]:
    return (
        Confirmation(tuple(claim for claim in claims if not claim.evidence.unechoed)),
        GuardConfirmation(tuple(claim for claim in claims if claim.evidence.unechoed)),
    )


def _batches(claims: Sequence[Claim], seconds: Mapping[str, float]) -> list[_Batch]:
    """No test runs two mutants of a batch."""
    room = _FULL * sum(seconds.values())
    costs = {claim: sum(map(seconds.__getitem__, claim.plan.acting)) for claim in claims}
    batches: list[_Batch] = []
    for claim in sorted(claims, key=costs.__getitem__, reverse=True):
        batch = next(
            (each for each in batches if each.seconds + costs[claim] <= room and each.suits(claim)), None
        )
        if not batch:
            batches.append(batch := _Batch())
        batch.add(claim, costs[claim])
    return batches


class _Batch:
    def __init__(self) -> None:
        self.seconds = 0.0
        self.tests: set[str] = set()
        self._claims: list[Claim] = []
        self._edits: dict[str, list[Edit]] = {}

    def in_order(self, places: Mapping[str, int]) -> tuple[Claim, ...]:
        return tuple(sorted(self._claims, key=lambda claim: _first_place((claim,), places)))

    def suits(self, claim: Claim) -> bool:
        return self.tests.isdisjoint(_own_tests(claim)) and not any(
            edit.start <= other.end and other.start <= edit.end
            for edit in claim.mutant.edits
            for other in self._edits.get(edit.path, ())
        )

    def add(self, claim: Claim, seconds: float) -> None:
        self._claims.append(claim)
        self.seconds += seconds
        self.tests |= _own_tests(claim)
        for edit in claim.mutant.edits:
            self._edits.setdefault(edit.path, []).append(edit)


def _unmasking(claims: tuple[Claim, ...], places: Mapping[str, int]) -> Iterator[Confirmation]:
    """One mutant could hide from its tests what another has left. So each half runs the other's tests too.

    In the end, every later test has been run after a mutant's own, with no other mutant acting in it.
    """
    half = len(claims) // 2
    for own, other in ((claims[:half], claims[half:]), (claims[half:], claims[:half])) if half else ():
        yield from _followed_by(chain.from_iterable(map(_own_tests, other)), own, places)
        yield from _unmasking(own, places)


def _followed_by(
    tests: Iterable[str], claims: tuple[Claim, ...], places: Mapping[str, int]
) -> Iterator[Confirmation]:
    """The claims' own tests, and those of `tests` that could find what they leave."""
    first = _first_place(claims, places)
    if later := {test for test in tests if places.get(test, 0) > first}:
        chosen = later.union(*map(_own_tests, claims)) & places.keys()
        yield Confirmation(claims, tuple(sorted(chosen, key=places.__getitem__)))


def _first_place(claims: tuple[Claim, ...], places: Mapping[str, int]) -> int:
    return min((places[test] for claim in claims for test in claim.plan.acting), default=len(places))


def _own_tests(claim: Claim) -> frozenset[str]:
    red = claim.evidence.red
    return frozenset(chain(claim.plan.acting, (each.test for each in red))) if red else claim.plan.acting


def _guard(claim: Claim) -> str:
    return claim.evidence.unechoed[0].test


def _shows_a_guard(claim: Claim, red: tuple[Failure, ...]) -> bool:
    return is_echoed(claim.evidence.unechoed[0], red)


def _is_sound(run: Run) -> bool:
    return run.complete and not (run.declined or run.refused or run.problem)
