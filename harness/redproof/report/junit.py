"""The run as JUnit XML: a case for each mutant and finding, which fails where it fails the gate."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from redproof.model import Results, Verdict
from redproof.report.problems import problems
from redproof.report.text import one_line, visible
from redproof.report.wording import account, by_class, finding_status, place, run_faults
from redproof.verdicts.gate import Decision


def render(results: Results, decision: Decision) -> bytes:
    root = Element("testsuites", name="redproof")
    _add_run_faults(root, decision)
    _add_findings(root, results, decision)
    _add_mutants(root, results, decision)
    for element in (root, *root):
        element.set("tests", str(sum(1 for _ in element.iter("testcase"))))
        element.set("failures", str(sum(1 for _ in element.iter("failure"))))
        element.set("errors", "0")
    for suite in root:
        suite.set("skipped", str(sum(1 for _ in suite.iter("skipped"))))
    indent(root)
    return b'<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode").encode() + b"\n"


def _add_run_faults(root: Element, decision: Decision) -> None:
    case = _case(SubElement(root, "testsuite", name="gate"), "the run is whole and meets its threshold")
    if faults := run_faults(decision):
        _fail(case, "; ".join(faults), "\n".join(faults))


def _add_findings(root: Element, results: Results, decision: Decision) -> None:
    if not results.findings:
        return
    suite = SubElement(root, "testsuite", name="findings")
    for finding in results.findings:
        case = _case(suite, f"{place(finding)}:{finding.column} {finding.defect}")
        if finding in decision.new_findings:
            _fail(case, finding.message, f"{place(finding)}: {finding.message}")
        else:
            status = finding_status(finding, decision)
            SubElement(case, "skipped").text = one_line(f"{finding.message} ({status})")


def _add_mutants(root: Element, results: Results, decision: Decision) -> None:
    failing = {each.id: each.message for each in problems(results, decision) if each.level == "error"}
    accepted = {gap.id for gap in decision.accepted_gaps}
    for defect, mutants in by_class(results).items():
        suite = SubElement(root, "testsuite", name=one_line(defect))
        for mutant in mutants:
            # No line number: CI systems follow a case from run to run by its name.
            case = _case(suite, " ".join(filter(None, (mutant.path, mutant.function, mutant.id))))
            if mutant.id in failing:
                _fail(case, account(mutant), f"{place(mutant)}: {failing[mutant.id]}", type=mutant.verdict)
            elif mutant.verdict != Verdict.CAUGHT:
                excuse = "accepted by the baseline" if mutant.id in accepted else "not gated"
                excuse = "ignored" if mutant.verdict == Verdict.IGNORED else excuse
                SubElement(case, "skipped").text = one_line(f"{place(mutant)}: {account(mutant)} ({excuse})")


def _fail(case: Element, message: str, text: str, **attributes: str) -> None:
    """GitLab shows only the text, and others only the message."""
    SubElement(case, "failure", attributes, message=one_line(message)).text = visible(text)


def _case(suite: Element, name: str) -> Element:
    return SubElement(suite, "testcase", classname=f"redproof.{suite.get('name')}", name=one_line(name))
