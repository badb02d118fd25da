"""Loads the classes of a Python file or an entry point, and turns their failures into clear errors."""

import dataclasses
import posixpath
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

import msgspec

from redproof.analysis.syntax import Node
from redproof.defects import Change, Defect
from redproof.model import DefectClass, Edit, Finding
from redproof.model.errors import UsageError
from redproof.project import Project
from redproof.project.entry_points import entry_point
from redproof.queues.sites import Sites

_NOT_THEIRS = {"redproof", *sys.stdlib_module_names}


def plugin_defects(project: Project, plugin: str) -> list[Defect]:
    if plugin.endswith(".py"):
        path = posixpath.normpath(plugin)
        # Only the project's files are watched for changes, and only they are there in CI.
        if path not in project.files:
            raise UsageError(f"`plugins` names {plugin}, which is not a file in the project")
        with _blaming(plugin, "cannot be loaded"):
            loaded: object = _executed(project.root / path)
    else:
        point = entry_point(plugin)
        with _blaming(plugin, "cannot be loaded"):
            loaded = point.load()
    if isinstance(loaded, ModuleType):
        loaded = getattr(loaded, "DEFECTS", None) or getattr(loaded, "DEFECT", None)
    given = list(loaded) if isinstance(loaded, list | tuple) else [loaded]
    defects = [each for each in given if isinstance(each, Defect)]
    if not defects or len(defects) < len(given):
        raise UsageError(
            f"the plugin {plugin} must define `DEFECT`, a `redproof.defects.Defect`, or a list `DEFECTS`"
        )
    return [_guarded(plugin, defect) for defect in defects]


def _executed(file: Path) -> ModuleType:
    """Not imported, which would write bytecode into the project."""
    module = ModuleType(f"redproof_plugin_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))
    return module


def _guarded(plugin: str, defect: Defect) -> Defect:
    def checked[Item](
        key: str, call: Callable[[Sites], Iterable[Item]], check: Callable[[Item], object]
    ) -> Callable[[Sites], list[Item]]:
        def items(sites: Sites) -> list[Item]:
            with _blaming(plugin, f"failed in `{key}` of `{defect.name}`"):
                found = list(call(sites))
                for each in found:
                    check(each)
                return found

        return items

    def check_finding(finding: Finding) -> None:
        _check_record(finding, Finding)
        if finding.defect != defect.name:
            raise ValueError(f"a finding names the class `{finding.defect}`")

    with _blaming(plugin, "has a malformed class"):
        _check_record(defect.description, DefectClass)
    return dataclasses.replace(
        defect,
        changes=checked("changes", defect.changes, _check_change),
        findings=checked("findings", defect.findings, check_finding),
        harmless_with=_blaming(plugin, f"failed in `harmless_with` of `{defect.name}`")(defect.harmless_with),
    )


def _check_change(change: Change) -> None:
    if not isinstance(change, Change):
        raise TypeError(f"expected a Change, got {type(change).__name__}")
    if not (isinstance(change.at, Node) and isinstance(change.summary, str)):
        raise TypeError("a change's `at` must be a node, and its `summary` a string")
    for edits in (change.edits, change.twin):
        if not isinstance(edits, tuple):
            raise TypeError("a change's `edits` and `twin` must be tuples")
        for edit in edits:
            _check_record(edit, Edit)
            if not 0 <= edit.start <= edit.end:
                raise ValueError(f"an edit runs from {edit.start} to {edit.end}")


def _check_record(record: object, kind: type) -> None:
    if not isinstance(record, kind):
        raise TypeError(f"expected {kind.__name__}, got {type(record).__name__}")
    msgspec.convert(msgspec.to_builtins(record), kind)


@contextmanager
def _blaming(plugin: str, what: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.walk_tb(error.__traceback__)
        theirs = (
            f" ({Path(frame.f_code.co_filename).name}, line {line})"
            for frame, line in frames
            if frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_THEIRS
        )
        told = f"{type(error).__name__}: {error}{next(theirs, '')}"
        raise UsageError(f"the plugin {plugin} {what}: {told}") from None
