"""Notices when tests leave anything changed in memory for later tests to find."""

import _thread
import abc
import functools
import gc
import io
import itertools
import operator
import os
import random
import sys
import types
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from .process import process_state

# As good as `id`, which raises an audit event, and so calls our hook.
address_of = object.__hash__
_ATOMS = (str, bytes, int, float, complex, bool, type(None))
_NEVER_ENTERED = (
    *_ATOMS,
    types.ModuleType,
    types.CodeType,
    types.FrameType,
    type(vars(abc.ABC)["_abc_impl"]),
)
_CLASS_NAMESPACE = vars(type)["__dict__"].__get__
_COUNTERS = (itertools.count, type(itertools.count().__next__))
_CONTAINERS = {dict, list, set, deque}
# What these refer to is watched, but they themselves cannot change.
_FROZEN = {
    tuple,
    frozenset,
    types.MethodType,
    types.BuiltinFunctionType,
    types.GetSetDescriptorType,
    types.MemberDescriptorType,
    types.MethodDescriptorType,
    types.WrapperDescriptorType,
    types.GenericAlias,
    types.UnionType,
}
_MEMO = type(functools.cache(len))
_MACHINERY = {"_pytest", "pytest", "pluggy", "redproof_probe", "__main__"}
# Standard modules whose state is a cache that no test can tell from its absence, or is pytest's to reset.
_FORGETFUL = {"re", "typing", "sys", "linecache", "warnings", "threading", "tempfile", "random", "inspect"}
# The inner modules of these keep accounts that change in every test.
_BUSY_INSIDE = {"asyncio", "importlib", "unittest"}
# Modules whose memoized functions only parse or fold their arguments.
_PURELY_MEMOIZED = ("fakeredis._command_args_parsing", "fakeredis._helpers")

# Objects that keep their state in C, where the collector does not see it.
_READERS: dict[str, Callable[[Any], object]] = {
    "builtins.bytearray": bytes,
    "array.array": bytes,
    "numpy.ndarray": lambda array: hash(array.tobytes()),
    "numpy.random.mtrand.RandomState": lambda generator: repr(generator.get_state()),
    "numpy.random._generator.Generator": lambda generator: repr(generator.bit_generator.state),
    "_io.StringIO": lambda stream: stream.closed or io.StringIO.getvalue(stream),
    "_io.BytesIO": lambda stream: stream.closed or io.BytesIO.getvalue(stream),
    "itertools.count": repr,
    "_thread.lock": repr,
    "_thread.RLock": repr,
    "_random.Random": lambda generator: super(random.Random, generator).getstate(),
    "sqlite3.Connection": lambda connection: connection.total_changes,
    "builtins.generator": lambda generator: generator.gi_frame and generator.gi_frame.f_lasti,
    "builtins.list_iterator": operator.length_hint,
    "builtins.tuple_iterator": operator.length_hint,
    "builtins.range_iterator": operator.length_hint,
    "itertools.cycle": lambda cycle: object(),  # unreadable, so never the same
}


class Snapshot:
    """Everything reachable from the project's modules, their libraries and the live wide fixtures.

    Any change shows in what some object of the snapshot refers to, and the collector lists that quickly.
    """

    def __init__(self, project_folder: str, fixtures: Iterable[object], more: Callable[[], object]) -> None:
        self._more = more
        self._disregarded: set[int] = set()
        self._objects: list[Any] = []
        self._opaque: list[tuple[Callable[[Any], object], object]] = []
        self._namespaces = _watched_modules(project_folder)
        self._walk(self._namespaces, fixtures, project_folder)
        self._containers = [each for each in self._objects if type(each) in _CONTAINERS]
        self._dicts = [each for each in self._containers if type(each) is dict]
        self._classes = [each for each in self._objects if issubclass(type(each), type)]
        self._references, self._values = self._read()
        self._modules = set(sys.modules)

    def disregard(self, swapped_in: Iterable[object]) -> None:
        """The mutant's own code is no trace of it."""
        self._disregarded = set(map(address_of, swapped_in))

    def has_changed(self) -> bool:
        packages = {name.partition(".")[0] for name in sys.modules.keys() ^ self._modules}
        if packages - sys.stdlib_module_names - _MACHINERY:
            return True
        references, values = self._read()
        if values != self._values or len(references) != len(self._references):
            return True
        moved = itertools.compress(
            zip(references, self._references, strict=True), map(operator.is_not, references, self._references)
        )
        return not all(
            address_of(new) in self._disregarded or _is_same_constant(new, old) for new, old in moved
        )

    def _read(self) -> tuple[list[object], list[object]]:
        for namespace in self._namespaces.values():
            namespace.pop("__warningregistry__", None)  # void for the next test in any case
        for kind in self._classes:
            _drop_caches(kind)
        references = gc.get_referents(*self._objects)
        references.extend(itertools.chain.from_iterable(self._dicts))  # the collector skips string keys
        values: list[object] = [list(map(len, self._containers)), process_state(), self._more()]
        values.extend(_attempt(read, each) for read, each in self._opaque)
        return references, values

    def _walk(
        self, watched: dict[str, dict[str, Any]], fixtures: Iterable[object], project_folder: str
    ) -> None:
        namespaces = [namespace_of(module) for module in list(sys.modules.values())]
        seen = {address_of(each) for each in (*namespaces, sys.modules, *_noise(namespaces))}
        kinds: dict[type, tuple[bool, Callable[[Any], object] | None]] = {}
        seen.update(map(address_of, _serial_numbers(watched.values(), project_folder)))
        self._objects.extend(watched.values())
        layer = [*gc.get_referents(*self._objects), *fixtures]
        while layer:
            fresh = []
            for each in layer:
                kind = type(each)
                if kind not in kinds:
                    kinds[kind] = _treatment(kind)
                entered, reader = kinds[kind]
                if not entered or address_of(each) in seen:
                    continue
                seen.add(address_of(each))
                if issubclass(kind, type) and _module_of(each) not in watched:
                    continue
                fresh.append(each)
                if reader:
                    self._opaque.append((reader, each))
            self._objects.extend(each for each in fresh if type(each) not in _FROZEN)
            layer = gc.get_referents(*fresh)


def _is_same_constant(new: object, old: object) -> bool:
    if type(new) is tuple and type(old) is tuple:
        return len(new) == len(old) and all(map(_is_same_constant, new, old))
    if type(new) is type(old) is _thread.LockType:  # libraries renew theirs after a fork
        return not (new.locked() or old.locked())
    return new is old or (type(new) is type(old) and type(new) in _ATOMS and new == old)


def _drop_caches(kind: type) -> None:
    """`copy`, `pickle` and `unittest` keep these on classes, and make them again when they are missing."""
    own = _CLASS_NAMESPACE(kind)
    for name in ("__slotnames__", "tearDown_exceptions"):
        if name in own:
            with suppress(TypeError):
                type.__delattr__(kind, name)


def _watched_modules(project_folder: str) -> dict[str, dict[str, Any]]:
    """All but the test runner and the standard library, and those standard modules that the project uses."""
    loaded = {name: namespace_of(module) for name, module in list(sys.modules.items())}
    used = {"logging", "builtins"}
    for namespace in loaded.values():
        if str(namespace.get("__file__")).startswith(project_folder):
            used.update(each.__name__ for each in namespace.values() if type(each) is types.ModuleType)
            used.update(each.__module__ for each in namespace.values() if type(each) is types.FunctionType)

    def is_watched(name: str) -> bool:
        package = name.partition(".")[0]
        if package in sys.stdlib_module_names:
            is_used = name in used or (package in used and package not in _BUSY_INSIDE)
            return is_used and package not in _FORGETFUL
        return package not in _MACHINERY or name == "pytest"  # tests do leave things there

    return {name: namespace for name, namespace in loaded.items() if is_watched(name)}


def namespace_of(module: object) -> dict[str, Any]:
    """Read without attribute access, which would load a lazy module."""
    is_module = issubclass(type(module), types.ModuleType)
    return object.__getattribute__(module, "__dict__") if is_module else {}


def _module_of(kind: object) -> str:
    try:
        return str(vars(type)["__module__"].__get__(kind))
    except AttributeError:
        return ""


def _treatment(kind: type) -> tuple[bool, Callable[[Any], object] | None]:
    if kind in _NEVER_ENTERED or issubclass(kind, types.ModuleType):
        return False, None
    if _module_of(kind).partition(".")[0] in _MACHINERY:
        return False, None
    names = (f"{_module_of(base)}.{base.__qualname__}" for base in type.mro(kind))
    return True, next((_READERS[name] for name in names if name in _READERS), None)


def _serial_numbers(namespaces: Iterable[dict[str, Any]], project_folder: str) -> Iterable[object]:
    """A library's private counters, as for tasks and sockets, whose values are of no meaning to a test."""
    for namespace in namespaces:
        if not str(namespace.get("__file__")).startswith(project_folder):
            counters = (pair for pair in list(namespace.items()) if type(pair[1]) in _COUNTERS)
            yield from (counter for name, counter in counters if name.startswith("_"))


def _noise(namespaces: list[dict[str, Any]]) -> Iterable[object]:
    yield from (namespace.get("__warningregistry__") for namespace in namespaces)
    yield from (
        getattr(os.environ, "_data", None),
        getattr(random, "_inst", None),
    )  # compared by value instead
    for name in _PURELY_MEMOIZED:
        yield from (each for each in namespace_of(sys.modules.get(name)).values() if type(each) is _MEMO)
    if logging := sys.modules.get("logging"):
        for logger in (logging.root, *logging.root.manager.loggerDict.values()):
            yield getattr(logger, "_cache", None)


def _attempt(read: Callable[[Any], object], each: object) -> object:
    try:
        return read(each)
    except Exception as error:
        return type(error)
