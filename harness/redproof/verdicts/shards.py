"""Splits a run over several machines, and joins their results."""

from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec

from redproof.model import Double, Mutant, Results, Shard, Test
from redproof.model.errors import UsageError

_WHOLE = Shard(1, 1)


def pick(mutants: Iterable[Mutant], shard: Shard) -> tuple[Mutant, ...]:
    """Deals the mutants out like cards, so that a slow file is shared. `shard.index` counts from 1."""
    return tuple(sorted(mutants, key=order)[shard.index - 1 :: shard.count])


def merge(parts: Sequence[Results]) -> Results:
    if not parts:
        raise UsageError("there are no results to merge")
    parts = sorted(parts, key=lambda part: (part.shard or _WHOLE).index)
    _require_every_shard([part.shard or _WHOLE for part in parts])
    _require_one_run(parts)
    return msgspec.structs.replace(
        parts[0],
        shard=None,
        narrowed=any(part.narrowed for part in parts),
        partial=any(part.partial for part in parts),
        seconds=max(part.seconds for part in parts),
        tests=_joined_tests(parts),
        findings=tuple(dict.fromkeys(finding for part in parts for finding in part.findings)),
        mutants=tuple(sorted((mutant for part in parts for mutant in part.mutants), key=order)),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        sources=dict(sorted({path: text for part in parts for path, text in part.sources.items()}.items())),
    )


def order(mutant: Mutant) -> tuple[str, int, str, str]:
    return mutant.path, mutant.line, mutant.defect, mutant.id


def _require_every_shard(shards: list[Shard]) -> None:
    count = shards[0].count
    if any(shard.count != count for shard in shards):
        names = ", ".join(f"{shard.index}/{shard.count}" for shard in shards)
        raise UsageError(f"these are not the shards of one run: {names}")
    given = Counter(shard.index for shard in shards)
    for index, times in given.items():
        if not 1 <= index <= count:
            raise UsageError(f"there is no shard {index}/{count}")
        if times > 1:
            raise UsageError(f"shard {index}/{count} is given {times} times; merge takes each shard once")
    if len(given) < count:
        first = next(index for index in range(1, count + 1) if index not in given)
        raise UsageError(
            f"shard {first}/{count} is missing; merge needs all {count} and was given {len(given)}"
        )


def _require_one_run(parts: Sequence[Results]) -> None:
    if len({part.fingerprint for part in parts}) > 1:
        raise UsageError("the shards ran on different code or chose different mutants; run all on one commit")
    if len({(part.classes, part.test_args, part.fail_under, part.baseline) for part in parts}) > 1:
        raise UsageError(
            "the shards ran with different classes, gates or test arguments; give all the same options"
        )


def _joined_tests(parts: Sequence[Results]) -> tuple[Test, ...]:
    doubles: dict[str, dict[Double, None]] = {}
    for part in parts:
        for test in part.tests:
            doubles.setdefault(test.name, {}).update(dict.fromkeys(test.doubles))
    return tuple(Test(name=name, doubles=tuple(called)) for name, called in doubles.items())
