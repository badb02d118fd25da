"""Makes a test function's items only when its turn comes.

A mutant in code that runs at import needs a collection of its own, and most of them fail an early test.
Every test module is still imported first, and the tests still run in their order.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Set, ValuesView
from typing import Any

import pytest
from _pytest.mark.structures import get_unpacked_marks

from .direct import has_foreign_hooks, warnings_are_errors

_HOOKS_THAT_SEE_ITEMS = (
    *("pytest_generate_tests", "pytest_make_parametrize_id", "pytest_itemcollected"),
    *("pytest_collection_modifyitems", "pytest_collection_finish", "pytest_pycollect_makeitem"),
)


class _Placeholder(pytest.Item):
    definition: object

    def runtest(self) -> None:
        raise AssertionError("a placeholder is expanded before it is due")


class Deferral:
    def __init__(self, is_wanted: Callable[[], bool], on_error: Callable[[Any, BaseException], None]) -> None:
        self._is_wanted = is_wanted
        self._on_error = on_error
        self._as_made: list[pytest.Item] = []
        self._is_expanding = False

    def would_change_nothing(self, session: pytest.Session) -> bool:
        """Whether nothing chooses among the items, reorders them or looks at them all."""
        config, modules = session.config, {getattr(item, "module", None) for item in session.items}
        classes = {getattr(item, "cls", None) for item in session.items}
        return self._as_made == session.items and not (
            any(config.getoption(name, None) for name in ("keyword", "markexpr", "deselect"))
            or any("::" in argument for argument in config.args)
            or any(hasattr(holder, "pytest_generate_tests") for holder in modules | classes)
            or has_foreign_hooks(config, _HOOKS_THAT_SEE_ITEMS)
            or warnings_are_errors(config)
        )

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._as_made.append(item)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: Any, name: str, obj: object) -> pytest.Item | None:
        if self._is_expanding or not self._is_wanted() or type(collector) is not pytest.Module:
            return None
        if not (inspect.isclass(obj) or (inspect.isfunction(obj) and collector.istestfunction(obj, name))):
            return None
        for marked in (collector.obj, *_with_members(obj)):
            _settle_parameters(marked)
        placeholder = _Placeholder.from_parent(collector, name=name)
        placeholder.definition = obj
        return placeholder

    def expanded(self, items: Iterable[Any]) -> Iterator[pytest.Item]:
        self._is_expanding = True
        for item in items:
            if not isinstance(item, _Placeholder):
                yield item
                continue
            try:
                made = item.ihook.pytest_pycollect_makeitem(
                    collector=item.parent, name=item.name, obj=item.definition
                )
            except (Exception, pytest.fail.Exception) as error:
                self._on_error(item.parent, error)
                continue
            for node in made if isinstance(made, list) else filter(None, [made]):
                yield from list(item.session.genitems(node))


def _with_members(definition: Any) -> Iterator[object]:
    if inspect.isfunction(definition) or inspect.isclass(definition):
        yield definition
    for base in inspect.getmro(definition) if inspect.isclass(definition) else ():
        members = (each for name, each in vars(base).items() if name.lower().startswith("test"))
        yield from (inner for each in members for inner in _with_members(each))


def _settle_parameters(marked: object) -> None:
    """Collection would read them now, before any test can add to the list or registry that they are."""
    for mark in get_unpacked_marks(marked):
        if mark.name == "parametrize":
            named = {key: _settled(each) for key, each in mark.kwargs.items()}
            vars(mark).update(args=tuple(map(_settled, mark.args)), kwargs=named)


def _settled(argument: object) -> object:
    return list(argument) if isinstance(argument, list | Set | Mapping | ValuesView) else argument
