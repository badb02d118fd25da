"""The gaps and findings of a run that bear on its gate."""

from collections import Counter

from redproof.model import GENERIC, Finding, Judged, Results, Verdict
from redproof.model.stored import PastMutant, PastRun
from redproof.project.sources import mutant_id


def is_gap(mutant: Judged | PastMutant) -> bool:
    return mutant.verdict not in (Verdict.CAUGHT, Verdict.IGNORED)


def gated_classes(results: Results) -> set[str]:
    return {defect.name for defect in results.classes if defect.gated} - {GENERIC}


def gated_mutants(results: Results) -> list[Judged]:
    gated = gated_classes(results)
    return [mutant for mutant in results.mutants if mutant.defect in gated and mutant.gateable]


def gated_gaps(results: Results) -> list[Judged]:
    return list(filter(is_gap, gated_mutants(results)))


def live_findings(results: Results) -> dict[str, Finding]:
    """Those that are not suppressed, by id. A second one that is just like the first has another id."""
    seen: Counter[tuple[str, str]] = Counter()
    found = {}
    for finding in sorted(results.findings, key=lambda finding: (finding.path, finding.line, finding.column)):
        if finding.ignored is None:
            identity = finding.address, finding.defect
            seen[identity] += 1
            found[mutant_id("finding", *identity, seen[identity])] = finding
    return found


def gated_findings(results: Results) -> dict[str, Finding]:
    gated = gated_classes(results)
    return {
        name: each for name, each in live_findings(results).items() if each.certain or each.defect in gated
    }


def sees_everything(results: Results | PastRun) -> bool:
    return not (results.narrowed or results.partial or results.shard)
