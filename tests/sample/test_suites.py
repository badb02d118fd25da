import sys

import pytest
from redis import Redis

from sample.helpers import copy_of_sample, environment, output_of
from support import SAMPLE, read_results, redproof

PYTEST = (sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-v", "-W", "error")


def test_both_python_suites_pass():
    output = output_of(*PYTEST, "tests/lenient", "tests/strict", cwd=SAMPLE)

    assert "tests/lenient/" in output
    assert "tests/strict/" in output
    assert "skipped" not in output


@pytest.mark.external
def test_both_python_suites_pass_on_a_real_redis_and_delete_only_their_own_keys(redis_url):
    with Redis.from_url(redis_url) as redis:
        redis.set("bull:emails:id", "someone else's")

        output_of(*PYTEST, "tests/lenient", "tests/strict", cwd=SAMPLE, REDIS_URL=redis_url)

        assert redis.info("commandstats")["cmdstat_evalsha"]["calls"] > 0
        assert redis.keys() == [b"bull:emails:id"]
        assert redis.get("bull:emails:id") == b"someone else's"


@pytest.mark.external
def test_the_python_edition_type_checks(tmp_path):
    assert "Success" in output_of(sys.executable, "-m", "mypy", "--cache-dir", tmp_path, cwd=SAMPLE)


@pytest.mark.external
def test_the_typescript_edition_type_checks(typescript):
    assert "error" not in output_of("npm", "run", "typecheck", cwd=typescript)


@pytest.mark.external
def test_the_lenient_typescript_suite_passes_without_redis(typescript):
    assert "passed" in output_of("npm", "test", "--", "tests/lenient", cwd=typescript)


@pytest.mark.external
def test_the_strict_typescript_suite_passes_and_leaves_no_keys(typescript, redis_url):
    output_of("npm", "test", "--", "tests/strict", cwd=typescript, REDIS_URL=redis_url)

    with Redis.from_url(redis_url) as redis:
        assert redis.info("commandstats")["cmdstat_zadd"]["calls"] > 0
        assert redis.keys() == []


@pytest.mark.external
def test_the_strict_setup_catches_every_mutant_and_its_lint_check_all_that_it_claims(tmp_path):
    sample = copy_of_sample(tmp_path)

    redproof("run", "--settings", "strict.toml", "--", "tests/strict", cwd=sample, env=environment())

    mutants = read_results(sample)["mutants"]
    assert all(set(mutant["guards"]) - {"check:lint"} for mutant in mutants)
    for mutant in mutants:
        assert ("check:lint" in mutant["guards"]) == (mutant["class"] in ("colon-job-id", "swallowed-catch"))
