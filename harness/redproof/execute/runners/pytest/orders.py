"""What a trunk is told, so that its fork follows a route. `probe/course.py` reads it."""

from typing import Any

from redproof.execute.runners.pytest.knowledge import Knowledge
from redproof.execute.runners.pytest.routes import Route
from redproof.execute.trials import Trial


def briefing(known: Knowledge) -> dict[str, Any]:
    """What a trunk must know before it runs or forks for any test."""
    return {"names": known.survey.names, "patterns": known.survey.patterns}


def order_for(trial: Trial, route: Route, known: Knowledge) -> dict[str, Any]:
    is_collected = isinstance(route.point, int)
    begins_at_the_mutant = bool(route.reaching) and all(each > route.reaching[0] for each in route.carriers)
    runs_all_in_turn = trial.stop_at_red and not (route.all_from or trial.until or known.survey.shared)
    return {
        "plain": route.point is None,
        "changes": known.planner.changes(trial.edits, with_old=False) if is_collected else (),
        "reaching": route.reaching,
        "carriers": route.carriers,
        "all_from": route.all_from,
        "last": known.outcomes.last_of(trial.until),
        "stop_at_red": trial.stop_at_red,
        "disregarded": trial.disregarded,
        "watch": not route.short,
        "watch_from_here": is_collected and begins_at_the_mutant and not route.short,
        "defer_items": runs_all_in_turn and isinstance(route.point, str) and known.survey.deferrable,
        "self_contained": () if trial.plain else known.planner.self_contained(trial.mutant),
        "may_write_to_project": known.survey.wrote_to_project,
    }
