"""Which mutants a change to the project can affect, from the surveys of before and after it."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from functools import cache

from redproof.execute.runners.pytest.units import Unit, Units, names_a_test
from redproof.execute.runners.pytest.usage import Usage
from redproof.model import Mutant
from redproof.project import is_test_code

_WORD = re.compile(r"\w+")
_SETTINGS = re.compile(r"settings|config(?!ure)")
# What such a function makes serves later tests, which do not run it again.
_KEEPS_ITS_RESULT = re.compile(
    rb"""@[\w.]*(cache|memo|lazy|once|singleton)|scope\s*=\s*["'](?!function)|\bglobal\s"""
    rb"|def (?i:set_?up_?(class|module|testdata))"
)
_MEMOIZES = re.compile(rb"(?i:cache|memo|lazy|once|singleton)\w*\(")
# A function that asks whether it has a value already, and stores one.
_ASKS = re.compile(rb"is None|not in |if not |KeyError|hasattr|AttributeError|\.get\(|setdefault")
_STORES = re.compile(rb"(\]|\.\w+) *= |setdefault|setattr|nonlocal |\.(set|add|append|update)\(")


class _SweepingError(Exception):
    """The change can affect anything."""


def affected_by(
    before: Mapping[str, bytes | None],
    read: Callable[[str], bytes | None],
    earlier: Usage,
    now: Usage,
    mutants: Sequence[Mutant],
) -> list[Mutant]:
    """`before` has the old content of each changed file, and `read` gives today's."""
    usages = earlier, now
    try:
        changed = _changed_units(before, read, usages)
        for usage in usages:
            _add_memos(changed, usage)
        exposed = changed.union(*(_run_together_with(changed, usage) for usage in usages))
    except _SweepingError:
        return list(mutants)
    exposed |= _no_longer_called(earlier, now)

    def is_affected(mutant: Mutant) -> bool:
        holders = map(now.holder, mutant.edits)
        return any(unit.key in exposed if unit else exposed for unit in holders)

    return list(filter(is_affected, mutants))


def _changed_units(
    before: Mapping[str, bytes | None], read: Callable[[str], bytes | None], usages: Sequence[Usage]
) -> set[str]:
    changed: set[str] = set()
    for path, content in before.items():
        if any(usage.is_data(path) for usage in usages):
            raise _SweepingError
        if not path.endswith(".py"):
            continue
        old, new = (
            {unit.key: unit for unit in Units(path, text or b"").all} for text in (content, read(path))
        )
        for key in old.keys() | new.keys():
            versions = [side[key] for side in (old, new) if key in side]
            if len(versions) == 1 or versions[0].text != versions[1].text:
                changed.add(key)
                if len(versions) == 1 or versions[0].head != versions[1].head:
                    for usage in (each for each in usages if path in each.files):
                        if _may_be_read_by_a_library(usage, path, versions[-1]):
                            raise _SweepingError
                        _add_users(changed, usage, path, versions[-1], set())
    return changed


def _may_be_read_by_a_library(usage: Usage, path: str, unit: Unit) -> bool:
    """As a setting is: it is in a module of settings, or no other code mentions it."""
    if unit.body or unit.is_quiet or not unit.binds or usage.is_test_module(path):
        return False
    others = (each for each in usage.units.values() if each.binds != unit.binds)
    return bool(_SETTINGS.search(path)) or not any(_mentions(each, unit.binds) for each in others)


def _mentions(unit: Unit, names: Set[str]) -> bool:
    return not _words(unit.text).isdisjoint(names)


@cache
def _words(text: bytes) -> frozenset[str]:
    return frozenset(_WORD.findall(text.decode(errors="replace")))


def _add_users(changed: set[str], usage: Usage, path: str, unit: Unit, done: set[str]) -> None:
    """A statement that runs at import acts through the code that uses its names."""
    done.add(unit.key)
    acts_unnamed = unit.binds is None or any(
        name.startswith(("pytest", "collect_ignore")) for name in unit.binds
    )
    if usage.is_test_module(path) and (acts_unnamed or not unit.body):
        changed.update(each.key for each in usage.files[path].all)
    elif acts_unnamed:
        raise _SweepingError
    is_local = usage.is_test_module(path) or (unit.is_import and not path.endswith("__init__.py"))
    for place in usage.files.keys() & {path} if is_local else usage.files:
        for user in usage.files[place].all:
            if user.key in done or not _mentions(user, unit.binds or set()):
                continue
            changed.add(user.key)
            if not user.body:
                _add_users(changed, usage, place, user, done)


def _add_memos(changed: set[str], usage: Usage) -> None:
    """A memo hands on what changed code gave it to later tests, which do not run that code."""
    wrappers = [each for each in usage.units.values() if not each.body and _MEMOIZES.search(each.text)]
    for key in {key for calls in usage.calls[1:] for key in _callers_among(calls, changed & calls, usage)}:
        unit = usage.units[key]
        if _ASKS.search(unit.text) and _STORES.search(unit.text):
            changed.add(key)
        # Later tests do not even run the memo where a decorator, or a statement at import, wraps it.
        is_wrapped = any(_mentions(each, unit.binds or set()) for each in wrappers)
        if is_wrapped or _KEEPS_ITS_RESULT.search(unit.text):
            _add_users(changed, usage, key.partition("::")[0], unit, set())


def _callers_among(calls: set[str], met: set[str], usage: Usage) -> set[str]:
    """These functions, and those of one test that lead to them by name."""
    found, edge = set(met), met
    while edge:
        names = {name for key in edge for name in usage.units[key].binds or ()}
        edge = {key for key in calls - found if not names_a_test(key) and _mentions(usage.units[key], names)}
        found |= edge
    return found


def _run_together_with(changed: set[str], usage: Usage) -> set[str]:
    exposed: set[str] = set()
    lingers = False
    keepers = {key for key, unit in usage.units.items() if unit.body and _KEEPS_ITS_RESULT.search(unit.text)}
    kept: set[str] = set()
    for number, calls in enumerate(usage.calls):
        met = changed & calls
        if met and not number:
            raise _SweepingError
        if met or lingers or (changed and usage.survey.opaque >> number & 1):
            exposed |= calls | kept
        if number and not keepers.isdisjoint(calls):
            kept |= calls
        lingers |= any(map(_is_fixture_or_helper, met))
    # A test that guards a function may guard a constant too, or a function that runs at import.
    at_import = usage.calls[0].union(key for key, unit in usage.units.items() if not unit.body)
    return exposed | at_import if exposed else exposed


def _no_longer_called(earlier: Usage, now: Usage) -> set[str]:
    """By a test that is gone, is skipped, or has been given a mock."""
    today = dict(zip(now.survey.names, now.calls[1:], strict=True))
    pairs = zip(earlier.survey.names, earlier.calls[1:], strict=True)
    return {key for name, calls in pairs for key in calls - today.get(name, set())}


def _is_fixture_or_helper(key: str) -> bool:
    """What it leaves behind, such as a mock, serves the tests that follow."""
    return is_test_code(key.partition("::")[0]) and not names_a_test(key)
