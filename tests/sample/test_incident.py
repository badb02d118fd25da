"""The harness's own mutants do the incident's harm on real BullMQ."""

import json
import sys
import tomllib

import pytest

from redproof.discover import discover
from redproof.project import Project
from redproof.project.settings import load_settings
from redproof.project.sources import decode, edited
from sample.helpers import THREE_CLASSES, copy_of_sample, output_of
from support import SAMPLE

RETURNED = "The call returned normally"
HARM = {
    "colon-job-id": [
        "The call raised TranscriptionNotQueued: recording 1: Custom Id cannot contain :",
        "Jobs waiting: 0",
        "There is no transcript",
    ],
    "swallowed-catch": [RETURNED, "Jobs waiting: 0", "Emails sent to Ada: 0"],
    "fixed-job-id": [
        RETURNED,
        "Failed jobs that BullMQ keeps: 1",
        RETURNED,
        "Jobs waiting: 0",
        "Notifications sent to Ada: 0",
    ],
}


@pytest.fixture(scope="module")
def story_mutants():
    stories = tomllib.loads((SAMPLE / "incident/stories.toml").read_text())
    mutants = discover(Project(SAMPLE, load_settings(SAMPLE))).mutants
    return {
        name: [
            m for m in mutants if (m.defect, m.path, m.function) == (name, story["path"], story["function"])
        ]
        for name, story in stories.items()
    }


def play(name, edits, folder, **settings):
    sample = copy_of_sample(folder)
    for path in {edit.path for edit in edits}:
        source = decode(path, (sample / path).read_bytes())
        (sample / path).write_bytes(edited(source, [edit for edit in edits if edit.path == path]))
    return json.loads(output_of(sys.executable, "-m", "incident", name, cwd=sample, **settings))


@pytest.mark.parametrize("name", THREE_CLASSES)
def test_the_mutant_does_the_harm(name, story_mutants, tmp_path):
    (mutant,) = story_mutants[name]

    story = play(name, mutant.edits, tmp_path)

    assert story["harmed"]
    assert [step["saw"] for step in story["steps"]] == HARM[name]


@pytest.mark.parametrize("name", THREE_CLASSES)
def test_the_twin_harms_nobody(name, story_mutants, tmp_path):
    (mutant,) = story_mutants[name]

    assert not play(name, mutant.twin, tmp_path)["harmed"]


@pytest.mark.external
@pytest.mark.parametrize("name", THREE_CLASSES)
def test_on_a_real_redis_only_the_mutant_does_the_harm(name, story_mutants, tmp_path, redis_url):
    (mutant,) = story_mutants[name]

    unchanged = play(name, (), tmp_path / "unchanged", REDIS_URL=redis_url)
    mutated = play(name, mutant.edits, tmp_path / "mutated", REDIS_URL=redis_url)

    assert not unchanged["harmed"]
    assert [step["saw"] for step in mutated["steps"]] == HARM[name]
