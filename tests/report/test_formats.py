"""Markdown, SARIF, JUnit, Stryker's format, annotations, and the schema of results.json."""

import json
import re
from html import unescape
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema
import msgspec
import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from gate.records import mutant, run
from redproof.model import Accepted, Baseline
from redproof.model.stored import results_schema
from redproof.report import github, junit, markdown, sarif, stryker
from redproof.verdicts.gate import decide
from report.runs import HOSTILE, REAL, hostile, large, ordinary, written
from support import REPOSITORY

ACCEPTING = Baseline((Accepted(path="shop/jobs.py", site="", defect="colon-job-id", id="pinned1"),))


def rendered(module, results, **gate):
    return module.render(results, decide(results, **gate)).decode()


def test_the_summary_gives_findings_first_then_the_table_and_the_gaps():
    summary = rendered(markdown, ordinary())
    landmarks = [
        "The gate fails",
        "in the code now\n",
        "| Class |",
        "`tests/conftest.py:12`",
        "--update-baseline",
    ]
    assert sorted(landmarks, key=summary.index) == landmarks


def test_hostile_text_stays_text_in_markdown():
    html = MarkdownIt("commonmark").enable("table").render(rendered(markdown, hostile()))
    ours = {"h2", "h3", "p", "strong", "code", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}
    assert set(re.findall(r"<(\w+)", html)) <= ours
    assert html.count("<td") == 5
    assert HOSTILE.partition("\x1b")[0] in unescape(html)


def test_the_summary_of_a_large_run_fits_in_a_comment():
    assert len(rendered(markdown, large(2000))) < 65_536


def test_sarif_levels_follow_the_gate_and_accepted_gaps_are_left_out():
    results = json.loads(rendered(sarif, ordinary(), baseline=ACCEPTING))["runs"][0]["results"]
    assert [(each["ruleId"], each["level"]) for each in results] == [
        ("colon-job-id", "error"),
        ("swallowed-catch", "error"),
        ("generic", "note"),
    ]
    assert results[1]["partialFingerprints"]["primaryLocationLineHash"] == "missed1:1"


def test_a_sarif_path_starts_at_the_top_of_the_repository():
    assert '"uri":"services/shop/jobs.py"' in rendered(sarif, replace(ordinary(), folder="services/"))


def test_the_text_of_a_junit_failure_says_where_and_why():
    texts = [each.text for each in ElementTree.fromstring(rendered(junit, ordinary())).iter("failure")]
    assert [text.partition(": ")[0] for text in texts] == [f"shop/jobs.py:{line}" for line in (10, 10, 13)]
    assert "Remedy of swallowed-catch" in texts[2]


def test_a_sarif_path_is_a_uri():
    first = json.loads(rendered(sarif, hostile()))["runs"][0]["results"][0]
    uri = first["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert re.fullmatch(r"[\w%./-]+", uri)
    assert unquote(uri) == hostile().findings[0].path


@pytest.mark.parametrize(
    ("results", "gate", "failures"),
    [
        (ordinary(), {}, 3),
        (ordinary(), {"baseline": ACCEPTING}, 2),
        (hostile(), {}, 3),
        (run(mutant("a", defect="generic")), {}, 0),
        (run(mutant("a", defect="generic")), {"fail_under": 1}, 1),
        (run(partial=True), {}, 1),
    ],
)
def test_junit_has_a_failure_for_each_thing_that_fails_the_gate(results, gate, failures):
    root = ElementTree.fromstring(rendered(junit, results, **gate))
    assert len(root.findall(".//failure")) == int(root.get("failures")) == failures
    assert int(root.get("tests")) == len(results.mutants) + len(results.findings) + 1


def test_strykers_format_locates_each_edit_and_counts_a_pin_as_a_survivor():
    report = json.loads(stryker.render(ordinary()))
    file = report["files"]["shop/jobs.py"]
    assert [each["status"] for each in file["mutants"]] == [
        "Killed",
        "Survived",
        "Survived",
        "Ignored",
        "NoCoverage",
    ]
    killed = file["mutants"][0]
    start, end = killed["location"]["start"], killed["location"]["end"]
    assert (
        file["source"].splitlines()[start["line"] - 1][start["column"] - 1 : end["column"] - 1] == "receipt-"
    )
    assert killed["replacement"] == "receipt:"
    names = {test["id"]: test["name"] for tests in report["testFiles"].values() for test in tests["tests"]}
    assert [names[test] for test in killed["killedBy"]] == [REAL]


@pytest.fixture
def actions(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))


def test_annotations_name_files_from_the_top_of_the_repository(actions, tmp_path, capfd):
    (tmp_path / "summary").write_text("Earlier step\n")
    github.publish(replace(ordinary(), folder="services/shop/"), decide(ordinary()))
    places = re.findall(r"^::error file=(.*?),line=(\d+),", capfd.readouterr().out, re.MULTILINE)
    assert places == [("services/shop/shop/jobs.py", line) for line in ("10", "10", "13")]
    assert (tmp_path / "summary").read_text() == "Earlier step\n" + rendered(markdown, ordinary())


def test_hostile_text_cannot_add_a_workflow_command(actions, capfd):
    github.publish(hostile(), decide(hostile()))
    lines = capfd.readouterr().out.splitlines()
    assert len(lines) == 3
    assert all(re.fullmatch(r"::error file=[^:,]+,line=1,title=[^:,]+::.*%250A.*", line) for line in lines)


def test_nothing_is_published_outside_github_actions(actions, tmp_path, capfd, monkeypatch):
    monkeypatch.delenv("GITHUB_ACTIONS")
    github.publish(ordinary(), decide(ordinary()))
    assert capfd.readouterr().out == ""
    assert not (tmp_path / "summary").exists()


def test_the_published_schema_is_current_and_describes_the_results(tmp_path):
    published = json.loads((REPOSITORY / "docs/results.schema.json").read_text())
    assert published == json.loads(results_schema()), "`make reports` renews it"
    document = json.loads(msgspec.json.encode(ordinary()))
    jsonschema.validate(document, published)
    document["mutants"][0]["verdict"] = "killed"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document, published)


def test_no_report_names_the_folder_that_it_is_in(tmp_path):
    written(ordinary(), tmp_path)
    for file in tmp_path.iterdir():
        assert str(tmp_path) not in file.read_text()
        assert str(REPOSITORY) not in file.read_text()
