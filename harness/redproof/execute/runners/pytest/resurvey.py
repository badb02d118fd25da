"""Brings a stored survey up to date after a change to some functions' bodies, by tracing only their tests."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from redproof.execute.runners.pytest.survey import Survey, Trace
from redproof.execute.runners.pytest.tracing.messages import Step
from redproof.execute.runners.pytest.units import Units

# Beyond this share of the suite's time, a whole survey is as good.
_MOST_RETRACED = 0.6
# By file: where each old line is now. Those of a changed body are missing.
_Moves = dict[str, dict[int, int]]


def brought_up_to_date(
    earlier: Survey,
    before: Mapping[str, bytes | None],
    read: Callable[[str], bytes | None],
    retrace: Callable[[tuple[str, ...]], Trace | None],
) -> Trace | None:
    """None where that is not sure to give what a whole survey would."""
    moves: _Moves = {}
    stale = earlier.opaque
    for path in filter(earlier.may_need, before):
        old, new = (
            Units(path, text).all if text and path.endswith(".py") else None
            for text in (before[path], read(path))
        )
        if (
            not old
            or not new
            or [(each.key, each.head) for each in old] != [(each.key, each.head) for each in new]
        ):
            return None
        moves[path], stale = {0: 0}, stale | earlier.reading(path)
        for was, now in zip(old, new, strict=True):
            end = was.last + 1 if was.text == now.text else was.body or was.first
            moves[path] |= {line: line + now.first - was.first for line in range(was.first, end)}
            stale |= earlier.running(path, end, was.last)
    is_new_code = any(path.endswith(".py") and content is None for path, content in before.items())
    tests = list(earlier.tests_in(stale))
    seconds = [step.seconds for step in earlier.steps[1 : len(earlier.names) + 1]]
    if is_new_code or stale & 1 or sum(seconds[each] for each in tests) > _MOST_RETRACED * sum(seconds):
        return None
    # At least one test, so that collection is seen to work.
    names = tuple(earlier.names[each] for each in tests or [0])
    fresh = retrace(names)
    if not fresh or Survey(fresh).names != list(names):
        return None
    return _patched(earlier, fresh, moves)


def _patched(earlier: Survey, fresh: Trace, moves: _Moves) -> Trace | None:
    kept = [step._replace(lines=_moved(step, moves)) for step in earlier.steps]
    # The fixtures of the new run are steps of their own, beside those that the other tests use.
    renewed = [
        step._replace(
            name=step.name + "'" * (step.kind not in ("collection", "test")),
            fixtures=[f"{name}'" for name in step.fixtures],
        )
        for step in fresh.steps
    ]
    tests = {step.name: step for step in renewed if step.kind == "test"}
    own = [renewed[0], *(tests.get(step.name, step) for step in kept if step.kind == "test")]
    used = {name for step in own for name in step.fixtures}
    steps = own + [step for step in kept + renewed if step.kind != "test" and step.name in used]
    # What a test no longer runs, such as an import or a memoized call, may now fall to another.
    if not _lines(kept) <= _lines(steps):
        return None
    old = earlier.trace
    return replace(
        old,
        steps=steps,
        opened=fresh.opened,
        **{
            name: list(dict.fromkeys(getattr(old, name) + getattr(fresh, name)))
            for name in ("read", "modules", "read_elsewhere", "variables_read", "effects")
        },
    )


def _moved(step: Step, moves: _Moves) -> dict[str, list[int]]:
    """A negative line, which has raised, keeps its sign."""
    return step.lines | {
        path: [moved[abs(line)] * (-1 if line < 0 else 1) for line in step.lines[path] if abs(line) in moved]
        for path, moved in moves.items()
        if path in step.lines
    }


def _lines(steps: list[Step]) -> set[tuple[str, int]]:
    by_path: dict[str, set[int]] = {}
    for step in steps:
        for path, lines in step.lines.items():
            by_path.setdefault(path, set()).update(lines)
    return {(path, line) for path, lines in by_path.items() for line in lines if line > 0}
