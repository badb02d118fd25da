"""The sample's validator against BullMQ for Node."""

import json
import random
import runpy

import pytest

from sample.helpers import output_of
from support import SAMPLE

IDS = runpy.run_path(str(SAMPLE / "answers/ids.py"))
COLON, INTEGER = "Custom Id cannot contain :", "Custom Id cannot be integers"
ZERO = "JobId cannot be '0' or start with '0:'"
EDGES = {
    **dict.fromkeys(["", "a-1", "a:b:c", "::", "007", "00", "-0", "+5", "1.5", "1e3", "1e+21", "12\n", "١٢"]),
    **dict.fromkeys([str(2**53 + 1), "12345678901234567890", str(10**21), "9" * 400]),
    **dict.fromkeys(["123", "-5", "NaN", str(2**53), "12345678901234567000", str(10**20)], INTEGER),
    **dict.fromkeys([":", "a:1", "a:b:c:d"], COLON),
    **dict.fromkeys(["0", "0:x", "0:a:b"], ZERO),
}
# The real `Queue.addJob` has the check for zero. Its job goes to the real validator in place of Redis.
NODE = """
const { Job, Queue } = require("bullmq");
const create = (_, name, data, opts) =>
  Job.prototype.validateOptions.call({ name, opts }, { data: JSON.stringify(data) });
const queue = { Job: { create }, emit() {} };
const refusal = (jobId) =>
  Queue.prototype.addJob.call(queue, "job", {}, { jobId }).then(() => null, (error) => error.message);
const ids = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
Promise.all(ids.map(refusal)).then((refusals) => console.log(JSON.stringify(refusals)));
"""


def refusal(job_id):
    try:
        IDS["validate_job_id"](job_id)
    except IDS["InvalidJobId"] as error:
        return str(error)
    return None


def generated_ids(count):
    rng = random.Random(0)
    pieces = [*"::::--0019+.e aé٣\n", "NaN", "Infinity", "stt"]
    for _ in range(count):
        yield "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        number = rng.choice([1, -1]) * rng.randrange(10 ** rng.randint(1, 23))
        yield str(number)
        yield str(round(number, -rng.randint(1, 8)))


def test_the_validator_keeps_to_the_edges_of_the_node_rules():
    assert {job_id: refusal(job_id) for job_id in EDGES} == EDGES


@pytest.mark.external
def test_the_validator_agrees_with_npm_on_generated_ids(typescript):
    ids = [*EDGES, *generated_ids(5000)]

    output = output_of("node", "--input-type=commonjs", "-e", NODE, cwd=typescript, stdin=json.dumps(ids))

    expected = dict(zip(ids, json.loads(output), strict=True))
    assert set(expected.values()) == {None, COLON, INTEGER, ZERO}
    assert [job_id for job_id in ids if refusal(job_id) != expected[job_id]] == []
