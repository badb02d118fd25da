"""Each profile's claims, against the real library."""

import pytest

from contracts.library import RefusedError
from redproof.queues import profiles

pytestmark = pytest.mark.external

IDS = ["a-1", "a:1", "a:b:c", "a:b:c:d", "123", "007", "-5", "0", "0:x", "", "é", "a b", "a.b", "a_b"]


def claims(names, rows=lambda _: [()]):
    """Runs a test for every row that `rows` reads from every profile."""
    cases = [
        pytest.param(profile, *row, id="-".join(map(label, (profile.name, *row))))
        for profile in profiles().values()
        for row in rows(profile)
    ]
    return pytest.mark.parametrize(["profile", *names.split()], cases)


def label(value):
    return "+".join(value.parameters[:1]) if hasattr(value, "methods") else str(value)


def where(condition):
    return claims("", lambda profile: [()] if condition(profile) else [])


def methods(profile):
    spellings = [False, True] if profile.language == "python" else [False]
    return [(call, name, by_name) for call in profile.calls for name in call.methods for by_name in spellings]


def unique(profile):
    option = profile.duplicates.only_with
    return {option: True} if option else {}


def second_job(library, *, waiting=0, **options):
    """What becomes of another job with the id `k`."""
    try:
        library.enqueue("k", **options)
    except RefusedError:
        return "raises"
    return {waiting: "dropped", waiting + 1: "runs"}[len(library.work())]


@claims("call method by_name", methods)
def test_each_call_enqueues_a_job_with_its_id(library, call, method, by_name):
    library.send(call, method, {call.id: "k"} if call.id else {}, by_name=by_name)
    (job_id,) = library.ask("schedules") if call.repeating else library.work()
    assert call.id is None or job_id == "k"


@claims("call", lambda profile: [(call,) for call in profile.calls if call.children])
def test_children_are_jobs_with_ids_of_their_own(library, call):
    library.send(call, call.methods[0], {call.id: "parent"}, child_options={call.id: "child"})
    assert library.work() == ["child", "parent"]


@claims("")
def test_an_enqueue_is_awaited_where_the_profile_says(library, profile):
    assert library.enqueue("k")["awaited"] == profile.awaited


@claims("job_id", lambda _: [(job_id,) for job_id in IDS])
def test_the_id_rule(library, profile, job_id):
    if profile.id.refusal(job_id):
        with pytest.raises(RefusedError):
            library.enqueue(job_id)
        assert library.work() == []
        return
    library.enqueue(job_id)
    ran = library.work()
    if profile.id.zero == "lost" and job_id.startswith("0:"):
        assert ran == []
    elif profile.id.empty == "automatic" and not job_id:
        assert len(ran) == 1
        assert ran[0]
    else:
        assert ran == [job_id]


@where(lambda profile: profile.id.integers != "refused")
def test_an_integer_id_collides_with_automatic_ones_where_the_profile_says(library, profile):
    library.enqueue(None)
    library.enqueue("1")
    assert len(library.work()) == (1 if profile.id.integers == "collide" else 2)


@claims("option", lambda profile: [(option,) for option in profile.misspellings])
def test_a_misspelt_option_raises_nothing_and_sets_no_id(library, profile, option):
    direct = [call for call in profile.calls if not call.via]
    call = next((call for call in direct if call.id), direct[-1])
    library.send(call, call.methods[0], {option: "k"})
    (job_id,) = library.work()
    assert job_id != "k"


@claims("")
def test_the_id_of_a_waiting_job(library, profile):
    library.enqueue("k", **unique(profile))
    assert second_job(library, waiting=1, **unique(profile)) == profile.duplicates.waiting


@claims("failing", lambda _: [(False,), (True,)])
def test_the_id_of_a_finished_job(library, profile, failing):
    library.enqueue("k", **unique(profile))
    assert library.work(failing=failing) == ["k"]
    assert second_job(library, **unique(profile)) == profile.duplicates.finished


@where(lambda profile: profile.duplicates.only_with)
def test_without_the_option_every_duplicate_runs(library):
    library.enqueue("k")
    assert second_job(library, waiting=1) == "runs"
    assert second_job(library) == "runs"


@where(lambda profile: profile.duplicates.waiting == "dropped")
def test_a_dropped_job_gives_none_where_the_profile_says(library, profile):
    assert [library.enqueue("k")["none"] for _ in range(2)] == [False, profile.duplicates.returns_none]


@claims("removal", lambda profile: [(removal,) for removal in profile.duplicates.removals])
def test_a_removal_frees_the_id(library, profile, removal):
    library.enqueue("k", **unique(profile))
    library.work()
    library.ask("remove", removal, "k")
    assert second_job(library, **unique(profile)) == "runs"


def retentions(profile):
    retention = profile.retention
    places = [*["job"][: retention.per_job], *retention.queues, *retention.workers, *retention.tasks]
    values = [*((value, True) for value in retention.frees), (retention.keeps, False)]
    rows = [(place, *value) for place in places for value in values if retention.options]
    if profile.language == "typescript":  # The types of a Worker's options admit no shorthand.
        # NestJS and the paid edition hand their options to these.
        rows = [row for row in rows if row[0] in ("job", "Queue", "Worker")]
        return [row for row in rows if row[0] != "Worker" or isinstance(row[1], dict) or not row[2]]
    return rows


@claims("place value frees", retentions)
def test_retention_decides_whether_a_completed_id_is_free(library, profile, place, value, frees):
    options = dict.fromkeys(profile.retention.options, value)
    if place != "job":
        library.ask("configure", place, options)
    library.enqueue("k", **unique(profile), **(options if place == "job" else {}))
    assert library.work() == ["k"]
    assert second_job(library, **unique(profile)) == ("runs" if frees else profile.duplicates.finished)


@where(lambda profile: profile.retention.options and profile.retention.frees)
def test_the_retention_options_free_the_id_of_a_failed_job_too(library, profile):
    options = dict.fromkeys(profile.retention.options, profile.retention.frees[0])
    if not profile.retention.per_job:
        library.ask("configure", profile.retention.workers[0], options)
    library.enqueue("k", **unique(profile), **(options if profile.retention.per_job else {}))
    assert library.work(failing=True) == ["k"]
    assert second_job(library, **unique(profile)) == "runs"


@where(lambda profile: not profile.retention.per_job)
def test_a_job_cannot_set_its_own_retention(library, profile):
    library.enqueue("k", **dict.fromkeys(profile.retention.options, profile.retention.frees[0]))
    library.work()
    assert second_job(library) == profile.duplicates.finished
