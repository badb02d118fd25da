"""LAB.md, followed with real runs."""

import re
import shutil

import pytest

from sample.helpers import THREE_CLASSES, copy_of_sample, environment
from support import SAMPLE, read_results, redproof

STEPS = re.split(r"^## Step \d", (SAMPLE / "LAB.md").read_text(), flags=re.MULTILINE)[1:]


def audit(sample):
    classes = [f"--class={name}" for name in THREE_CLASSES]
    done = redproof("run", *classes, "--", "tests/lenient", cwd=sample, env=environment())
    assert done.returncode in (0, 1), done.stdout + done.stderr
    return done.returncode, {mutant["id"]: mutant for mutant in read_results(sample)["mutants"]}


@pytest.fixture(scope="module")
def audits(tmp_path_factory):
    """The exit code and the mutants at the start, and after each step's solution."""
    sample = copy_of_sample(tmp_path_factory.mktemp("lab"))
    audits = [audit(sample)]
    for step in STEPS:
        (solution,) = re.findall(r"Solution: `cp (\S+)/\* tests/lenient/`", step)
        shutil.copytree(sample / solution, sample / "tests/lenient", dirs_exist_ok=True)
        audits.append(audit(sample))
    return audits


def verdicts(mutants):
    return {mutant["verdict"] for mutant in mutants.values()}


def test_the_steps_lead_from_nothing_caught_to_everything_caught_as_their_tables_say(audits):
    codes, mutants = zip(*audits, strict=True)

    assert verdicts(mutants[0]) == {"missed", "pinned"}
    for step, before, after in zip(STEPS, mutants[:-1], mutants[1:], strict=True):
        promised = re.findall(r"^\| `(\S+)` \| `(\S+)` \| `(\w+)` \| `(\w+)` \|$", step, flags=re.MULTILINE)
        changed = {
            (mutant["class"], mutant["function"], before[key]["verdict"], mutant["verdict"])
            for key, mutant in after.items()
            if mutant["verdict"] != before[key]["verdict"]
        }
        assert changed == set(promised)
    assert verdicts(mutants[-1]) == {"caught"}
    assert codes == (1,) * len(STEPS) + (0,)
