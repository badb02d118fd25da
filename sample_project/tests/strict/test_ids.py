import pytest

from answers.ids import InvalidJobId, build_job_id, validate_job_id


def test_a_built_id_is_valid_when_its_parts_hold_colons():
    validate_job_id(build_job_id("news", "18:30"))


def test_the_builder_refuses_a_bare_number():
    with pytest.raises(InvalidJobId):
        build_job_id(123)


@pytest.mark.parametrize("job_id", ["stt:1", "a:b:c:d", "123", "0:a:b"])
def test_the_validator_refuses_what_node_refuses(job_id):
    with pytest.raises(InvalidJobId):
        validate_job_id(job_id)
