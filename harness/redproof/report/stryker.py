"""The run in the mutation-testing-report format, for Stryker's viewer and dashboard."""

from typing import Any

import msgspec

from redproof.model import Judged, Results, Verdict
from redproof.report import diffs
from redproof.report.text import encoded
from redproof.report.wording import MEANINGS

_STATUS = {
    Verdict.CAUGHT: "Killed",
    Verdict.PINNED: "Survived",
    Verdict.MISSED: "Survived",
    Verdict.UNREACHED: "NoCoverage",
    Verdict.TIMEOUT: "Timeout",
    Verdict.FLAKY: "RuntimeError",
    Verdict.ERROR: "RuntimeError",
    Verdict.IGNORED: "Ignored",
}


def render(results: Results) -> bytes:
    lines = diffs.index(results.sources)
    test_ids = {test.name: str(number) for number, test in enumerate(results.tests)}
    files: dict[str, dict[str, Any]] = {}
    for mutant in results.mutants:
        if mutant.path not in files:
            source = results.sources[mutant.path].text.removeprefix("\ufeff") if mutant.path in lines else ""
            files[mutant.path] = {"language": _language(mutant.path), "source": source, "mutants": []}
        files[mutant.path]["mutants"].append(
            encoded(_verdict(mutant, test_ids) | _change(mutant, lines.get(mutant.path)))
        )
    test_files: dict[str, dict[str, list[dict[str, str]]]] = {}
    for name, test_id in test_ids.items():
        test_files.setdefault(name.partition("::")[0], {"tests": []})["tests"].append(
            {"id": test_id, "name": name}
        )
    return msgspec.json.encode(
        {
            "framework": {"name": "redproof"},
            "schemaVersion": "2",
            "thresholds": {"high": 80, "low": 60},
            "files": files,
            "testFiles": test_files,
        }
    )


def _language(path: str) -> str:
    if path.endswith(".py"):
        return "python"
    return "typescript" if path.endswith((".ts", ".tsx", ".mts", ".cts")) else "javascript"


def _verdict(mutant: Judged, test_ids: dict[str, str]) -> dict[str, Any]:
    def ids(*names: str) -> list[str]:
        return [test_ids.setdefault(name, str(len(test_ids))) for name in dict.fromkeys(names)]

    return {
        "id": mutant.id,
        "mutatorName": mutant.defect,
        "description": mutant.summary,
        "status": _STATUS[mutant.verdict],
        "statusReason": f"{mutant.verdict}: {mutant.ignored or mutant.reason or MEANINGS[mutant.verdict]}",
        "killedBy": ids(*mutant.guards),
        "coveredBy": ids(*mutant.guards, *(failure.test for failure in mutant.red), *mutant.green),
    }


def _change(mutant: Judged, lines: diffs.Lines | None) -> dict[str, Any]:
    """The format has one span to a mutant, so it covers all the edits in the mutant's own file."""
    edits = diffs.by_file(mutant.edits).get(mutant.path)
    start = end = (max(mutant.line, 1), 1)
    replacement = ""
    if lines and edits:
        start, end = lines.position(edits[0].start), lines.position(edits[-1].end)
        replacement = lines.replacement(edits)
    location = {"start": {"line": start[0], "column": start[1]}, "end": {"line": end[0], "column": end[1]}}
    return {"location": location, "replacement": replacement}
