"""Finds today's ids for what the first release stored, whose ids went by the order within a function."""

from collections import defaultdict
from collections.abc import Iterable

from redproof.model import Accepted, Finding, Judged, Results
from redproof.model.stored import PastMutant
from redproof.project.sources import words
from redproof.verdicts.gaps import is_gap, live_findings


def todays_ids(stored: Iterable[Accepted | PastMutant | Judged], results: Results) -> dict[str, str]:
    """By the old id. An item is known by its place and its summary, and stands for one of today's."""
    items = {each.id: each for each in stored}
    if all(each.site is not None for each in items.values()):
        return {}
    mutants = sorted(results.mutants, key=lambda mutant: not is_gap(mutant))
    todays: list[tuple[str, Judged | Finding, str]] = [(each.id, each, each.summary) for each in mutants]
    todays += [(name, each, each.message) for name, each in live_findings(results).items()]
    unclaimed: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for name, each, summary in todays:
        if items.pop(name, None) is None:
            unclaimed[each.path, each.function, each.defect][name] = words(summary)
    ids = {}
    for old in sorted(items.values(), key=lambda old: not isinstance(old, Accepted) and not is_gap(old)):
        near = unclaimed[old.path, old.function, old.defect] if old.site is None else {}
        if new := next((name for name in near if not old.summary or near[name] == words(old.summary)), None):
            ids[old.id] = new
            del near[new]
    return ids
