"""Findings and gaps as SARIF 2.1.0, for code scanning."""

from typing import Any
from urllib.parse import quote

import msgspec

from redproof.model import DefectClass, Results
from redproof.report.problems import Problem, problems
from redproof.report.text import encoded, visible
from redproof.report.wording import classes_of
from redproof.verdicts.gate import Decision

# GitHub refuses a run with more.
MOST_RESULTS = 25_000


def render(results: Results, decision: Decision) -> bytes:
    run = {
        "tool": {"driver": {"name": "redproof", "rules": [*map(_rule, classes_of(results).values())]}},
        "invocations": [{"executionSuccessful": not (results.partial or decision.blind_spots)}],
        "results": [encoded(_result(each)) for each in problems(results, decision)[:MOST_RESULTS]],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return msgspec.json.encode({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _rule(defect: DefectClass) -> dict[str, Any]:
    return {
        "id": defect.name,
        "shortDescription": {"text": defect.title},
        "fullDescription": {"text": defect.story or defect.title},
        "help": {"text": defect.remedy or defect.title},
    }


def _result(problem: Problem) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(problem.path)},
        "region": {"startLine": max(problem.line, 1)},
    }
    # Even in plain text, SARIF reads square brackets as a link.
    text = visible(f"{problem.title}. {problem.message}").replace("[", r"\[").replace("]", r"\]")
    return {
        "ruleId": problem.defect,
        "level": problem.level,
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
        # GitHub follows an alert by the first of these alone.
        "partialFingerprints": {"primaryLocationLineHash": f"{problem.id}:1", "redproof/v1": problem.id},
    }
