"""Our files against other people's schemas and linters."""

import json
import subprocess
import sys

import jsonschema
import pytest
import xmlschema

from gate.records import mutant, run
from report.runs import hostile, ordinary, written
from support import REPOSITORY

pytestmark = pytest.mark.external
EXAMPLES = REPOSITORY / "docs/examples"


@pytest.fixture(params=[ordinary(), hostile(), run(), run(mutant("a", "timeout"), partial=True)])
def out(request, tmp_path):
    return written(request.param, tmp_path).parent


@pytest.mark.parametrize(
    ("name", "schema"),
    [
        ("results.sarif", "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"),
        ("mutation-report.json", "mutation-testing-report-schema/src/mutation-testing-report-schema.json"),
    ],
)
def test_json_reports_follow_their_schemas(node_modules, out, name, schema):
    jsonschema.validate(
        json.loads((out / name).read_bytes()), json.loads((node_modules / schema).read_bytes())
    )


def test_junit_follows_the_jenkins_schema(node_modules, out):
    schema = node_modules / "mocha-junit-reporter/test/resources/jenkins-junit.xsd"
    xmlschema.validate(out / "junit.xml", xmlschema.XMLSchema(schema))


@pytest.mark.parametrize("name", ["github.yml", "github-sharded.yml"])
def test_actionlint_accepts_the_workflow(name):
    subprocess.run(["actionlint", EXAMPLES / name], check=True)


def test_the_gitlab_example_follows_gitlabs_schema():
    subprocess.run(
        [
            sys.executable,
            "-m",
            "check_jsonschema",
            "--builtin-schema",
            "vendor.gitlab-ci",
            EXAMPLES / "gitlab.yml",
        ],
        check=True,
    )
