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
        SubElement(case, "failure", message="; ".join(faults))


def _add_findings(root: Element, results: Results, decision: Decision) -> None:
    if not results.findings:
        return
    suite = SubElement(root, "testsuite", name="findings")
    for finding in results.findings:
        case = _case(suite, f"{place(finding)}:{finding.column} {finding.defect}")
        status = finding_status(finding, decision)
        if status == "certain":
            SubElement(case, "failure", message=one_line(finding.message))
        else:
            SubElement(case, "skipped").text = one_line(f"{finding.message} ({status})")


def _add_mutants(root: Element, results: Results, decision: Decision) -> None:
    gaps = {problem.id: problem for problem in problems(results, decision)}
    for defect, mutants in by_class(results).items():
        suite = SubElement(root, "testsuite", name=one_line(defect))
        for mutant in mutants:
            # No line number: CI systems follow a case from run to run by its name.
            case = _case(suite, " ".join(filter(None, (mutant.path, mutant.function, mutant.id))))
            gap = gaps.get(mutant.id)
            if gap and gap.level == "error":
                failure = SubElement(case, "failure", type=mutant.verdict, message=one_line(account(mutant)))
                failure.text = visible(f"{place(mutant)}: {gap.message}")
            elif mutant.verdict != Verdict.CAUGHT:
                excuse = "ignored" if not gap else "accepted by the baseline" if gap.accepted else "not gated"
                SubElement(case, "skipped").text = one_line(f"{place(mutant)}: {account(mutant)} ({excuse})")


def _case(suite: Element, name: str) -> Element:
    return SubElement(suite, "testcase", classname=f"redproof.{suite.get('name')}", name=one_line(name))
