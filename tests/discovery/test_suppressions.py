"""`redproof: ignore[class] reason`."""

import pytest

from redproof.discover import discover
from redproof.discover.generic import generic_mutants
from redproof.discover.suppressions import suppress
from redproof.model import Discovery, Finding
from support import write_project

CODE = """import rq
def send(queue, n):
    {above}
    queue.enqueue(  {first}
        "t", job_id=f"a-{{n}}",  {inside}
    )  {last}
    queue.enqueue("t", job_id=f"b-{{n}}")
"""
PLACES = dict.fromkeys(("above", "first", "inside", "last"), "")


def suppressed(root, **comments):
    project = write_project(root, {"app.py": CODE.format(**PLACES | comments)})
    return suppress(project, discover(project, ["colon-job-id"]))


def complaints(discovery):
    return [note.message for note in discovery.notes if note.kind == "suppression"]


@pytest.mark.parametrize("place", PLACES)
def test_a_suppression_covers_its_statement_alone(tmp_path, place):
    discovery = suppressed(
        tmp_path, **{place: "# redproof: ignore[fixed-job-id, colon-job-id] checked upstream"}
    )

    assert [each.ignored for each in discovery.mutants] == ["checked upstream", None]
    assert complaints(discovery) == []


@pytest.mark.parametrize(
    ("comment", "complaint"),
    [
        ("# redproof: ignore[colon-job-id]", "needs a class and a reason"),
        ("# redproof: ignore why not", "needs a class and a reason"),
        ("# redproof: ignore[colon-id] why", "nearest valid one is `colon-job-id`"),
        ("pass  # redproof: ignore[colon-job-id] why", "matches nothing"),
    ],
)
def test_a_suppression_that_does_nothing_is_reported(tmp_path, comment, complaint):
    discovery = suppressed(tmp_path, above=comment)

    assert [each.ignored for each in discovery.mutants] == [None, None]
    assert complaint in complaints(discovery)[0]


def test_a_string_is_no_comment(tmp_path):
    assert complaints(suppressed(tmp_path, above='"# redproof: ignore[colon-job-id] why"')) == []


def test_generic_mutants_can_be_suppressed(tmp_path):
    project = write_project(
        tmp_path, {"app.py": "def f(n):\n    return n + 1  # redproof: ignore[generic] a guess"}
    )

    assert {each.ignored for each in suppress(project, generic_mutants(project)).mutants} == {"a guess"}


def test_a_finding_in_typescript_can_be_suppressed(tmp_path):
    code = 'const url = "http://a";\n// redproof: ignore[colon-job-id] three parts\nqueue.add(name);\n'
    finding = Finding(defect="colon-job-id", path="app.ts", line=3, column=1, message="", certain=True)

    discovery = suppress(write_project(tmp_path, {"app.ts": code}), Discovery(findings=(finding,)))

    assert discovery.findings[0].ignored == "three parts"
