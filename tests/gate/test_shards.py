import random

import pytest
from msgspec.structs import replace

from gate.records import CLASSES, finding, mutant, run
from redproof import model
from redproof.model import Double, Note, Shard, Source
from redproof.model.errors import UsageError
from redproof.verdicts.gate import decide
from redproof.verdicts.shards import merge, pick

MUTANTS = [mutant(f"{n:02}", "caught", path=f"shop/{n // 5}.py", line=n // 2) for n in range(23)]
WHOLE = run(
    *MUTANTS,
    tests=(model.Test(name="test_b", doubles=(Double(name="add"),)), model.Test(name="test_a")),
    findings=(finding(certain=False, defect="silent-failure"),),
    notes=(Note(kind="untraced", message="No id."),),
    sources={each.path: Source(each.path) for each in MUTANTS},
)


def split(count):
    def part(shard):
        own = pick(MUTANTS, shard)
        sources = {each.path: WHOLE.sources[each.path] for each in own}
        return replace(WHOLE, shard=shard, mutants=own, sources=sources, tests=WHOLE.tests if own else ())

    return [part(Shard(index, count)) for index in range(1, count + 1)]


@pytest.mark.parametrize("count", [1, 2, 3, 7, 30])
def test_shards_are_balanced_and_merge_into_the_one_run_in_any_order(count):
    parts = split(count)
    sizes = [len(part.mutants) for part in parts]
    assert max(sizes) - min(sizes) <= 1
    random.Random(count).shuffle(parts)
    assert merge(parts) == WHOLE


def test_the_choice_does_not_depend_on_the_order_of_discovery():
    assert pick(reversed(MUTANTS), Shard(2, 3)) == pick(MUTANTS, Shard(2, 3))


def test_a_run_that_was_not_sharded_merges_alone():
    assert merge([WHOLE]) == WHOLE


ONE, TWO, THREE = split(3)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([], "no results"),
        ([ONE, THREE], "2/3 is missing"),
        ([ONE, TWO, TWO], "2/3 is given 2 times"),
        ([WHOLE, WHOLE], "given 2 times"),
        ([ONE, TWO, THREE, WHOLE], "not the shards of one run"),
        ([ONE, TWO, replace(THREE, shard=Shard(4, 3))], "no shard 4/3"),
        ([ONE, TWO, replace(THREE, fingerprint="other")], "different code"),
        ([ONE, TWO, replace(THREE, test_args=("-k", "fast"))], "same options"),
        ([ONE, TWO, replace(THREE, classes=CLASSES[1:])], "same options"),
    ],
)
def test_anything_but_each_shard_of_one_run_is_refused(parts, message):
    with pytest.raises(UsageError, match=message):
        merge(parts)


def test_one_interrupted_shard_fails_the_merge():
    assert decide(merge([ONE, TWO, THREE])).passed
    assert not decide(merge([ONE, replace(TWO, partial=True), THREE])).passed
