"""Draws a verdict from evidence. Pure."""

import re
from collections.abc import Set

from msgspec.structs import asdict

from redproof.model import CHECK_PREFIX, GENERIC, REPLAY, Failure, Judged, Mutant, Verdict
from redproof.model.evidence import Evidence, is_echoed

_BROKEN_IMPORTS = {"ImportError", "ModuleNotFoundError"}
_UNDEFINED_NAMES = {"NameError", "UnboundLocalError", "ReferenceError"}
# How Python, its mocks and JavaScript say that a name is missing. A None that lacks one is another matter.
_MISSING_NAME = re.compile(
    r"(?:(?<!'NoneType' object )has no attribute|not have the attribute|unexpected keyword argument) '(\w+)'"
    r"|([\w$]+)[)']? is not (?:a function|a constructor|defined)"
)


def judge(mutant: Mutant, evidence: Evidence, flaky: Set[str] = frozenset()) -> Judged:
    """`flaky` names the tests that were seen red on the unchanged code; they earn nothing."""
    red = tuple(failure for failure in evidence.red if failure.test not in flaky)
    doubtful = evidence.doubtful + tuple(failure for failure in evidence.red if failure.test in flaky)
    guards = tuple(dict.fromkeys(each.test for each in red if _is_guard(mutant, each, evidence)))
    verdict, reason = _verdict(mutant, evidence, guards, red, doubtful)
    return Judged(
        **asdict(mutant),
        verdict=verdict,
        reason=reason,
        guards=guards,
        red=red + doubtful,
        twin_red=evidence.twin_red,
        green=evidence.green,
    )


def _is_guard(mutant: Mutant, failure: Failure, evidence: Evidence) -> bool:
    if _is_malformed(mutant, failure) or _only_misses_a_name(mutant, failure):
        return False
    return failure.test not in evidence.twin_untried and not is_echoed(failure, evidence.twin_red)


def _is_malformed(mutant: Mutant, failure: Failure) -> bool:
    """No class of defect is about an undefined name."""
    return mutant.defect not in (GENERIC, REPLAY) and failure.exception in _UNDEFINED_NAMES


def _only_misses_a_name(mutant: Mutant, failure: Failure) -> bool:
    """Undoing a fix removes names. A test that cannot run without them says nothing about the bug."""
    if mutant.defect == REPLAY and (failure.collecting or failure.exception in _BROKEN_IMPORTS):
        return True
    missing = _MISSING_NAME.search(failure.message)
    return missing is not None and (missing[1] or missing[2]) in mutant.lost_names


def _verdict(
    mutant: Mutant,
    evidence: Evidence,
    guards: tuple[str, ...],
    red: tuple[Failure, ...],
    doubtful: tuple[Failure, ...],
) -> tuple[Verdict, str]:
    red_tests = [failure for failure in red if not failure.test.startswith(CHECK_PREFIX)]
    if mutant.ignored is not None:
        return Verdict.IGNORED, ""
    if guards:
        return Verdict.CAUGHT, ""
    if evidence.problem:
        return Verdict.ERROR, evidence.problem
    if evidence.hang:
        return Verdict.TIMEOUT, evidence.hang
    if evidence.twin_untried:
        return Verdict.ERROR, f"{evidence.twin_untried[0]} goes red, but did not finish on the twin"
    if any(_only_misses_a_name(mutant, failure) for failure in red_tests):
        return Verdict.ERROR, "the tests only miss a name that the fix added, which is not a guard"
    if any(_is_malformed(mutant, failure) for failure in red_tests):
        return Verdict.ERROR, "the mutant leaves a name undefined, which is not the defect"
    if red_tests:
        return Verdict.PINNED, ""
    if doubtful:
        return Verdict.FLAKY, f"{doubtful[0].test} went red, but not every time, or without the defect too"
    return (Verdict.MISSED if evidence.reached else Verdict.UNREACHED), ""
