"""The results turned round: what each test and check does about each class."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from redproof.model import CHECK_PREFIX, GENERIC, Judged, Results, Verdict


@dataclass
class GuardRecord:
    """The counters hold mutants by class."""

    name: str
    catches: Counter[str] = field(default_factory=Counter)
    pins: Counter[str] = field(default_factory=Counter)
    passes: Counter[str] = field(default_factory=Counter)
    only_guard_of: list[Judged] = field(default_factory=list)
    runs_queue_code: bool = False

    @property
    def is_check(self) -> bool:
        return self.name.startswith(CHECK_PREFIX)


class _Records(dict[str, GuardRecord]):
    def __missing__(self, name: str) -> GuardRecord:
        return self.setdefault(name, GuardRecord(name))


class Worth(NamedTuple):
    guards: list[GuardRecord]
    only_pin: list[GuardRecord]
    never_red: list[GuardRecord]


def records(results: Results) -> list[GuardRecord]:
    """In the suite's order: every check, and every test that met a mutant."""
    found = _Records()
    for mutant in results.mutants:
        for name in mutant.guards:
            found[name].catches[mutant.defect] += 1
        if mutant.verdict in (Verdict.CAUGHT, Verdict.PINNED):
            for name in dict.fromkeys(failure.test for failure in mutant.red).keys() - mutant.guards:
                found[name].pins[mutant.defect] += 1
        # A generic mutant's run stops at the first red test and names few green ones, so it shows no more.
        if mutant.defect != GENERIC:
            for name in mutant.green:
                found[name].passes[mutant.defect] += 1
                found[name].runs_queue_code |= mutant.library is not None
            if len(mutant.guards) == 1:
                found[mutant.guards[0]].only_guard_of.append(mutant)
    suite = [test.name for test in results.tests if test.name in found or test.name.startswith(CHECK_PREFIX)]
    return [found[name] for name in dict.fromkeys((*suite, *sorted(found)))]


def sorted_by_worth(all_records: list[GuardRecord]) -> Worth:
    guards = [record for record in all_records if record.catches]
    others = [record for record in all_records if not record.catches]
    return Worth(
        guards=sorted(guards, key=lambda record: (-len(record.only_guard_of), -record.catches.total())),
        only_pin=[record for record in others if record.pins],
        never_red=[
            record for record in others if not record.pins and (record.runs_queue_code or record.is_check)
        ],
    )
