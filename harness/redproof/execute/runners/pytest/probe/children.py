"""The processes that tests start."""

import functools
import itertools
import marshal
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from typing import Any

from . import sitecustomize
from .effects import Effects
from .places import Places

_FLAGS = re.compile(r"-[bBdEiIOPqsSuvx]*[cm]?")  # those that take no value, and then -c or -m


class Children:
    """For the survey: has each Python child report on itself, and reads the reports."""

    def __init__(self, places: Places, effects: Effects) -> None:
        self._places = places
        self._effects = effects
        self._bytes_read = self._pythons_started = 0
        folder = os.path.join(places.private, "site")
        os.makedirs(folder, exist_ok=True)
        shutil.copy(sitecustomize.__file__, folder)
        with open(os.path.join(folder, sitecustomize.SETUP), "wb") as file:
            marshal.dump((sys.executable, places.setup), file)
        if not os.path.lexists(link := os.path.join(folder, "redproof_probe")):
            with suppress(OSError):  # where links are not allowed, no child is watched
                os.symlink(os.path.dirname(__file__), link)
        effects.written.clear()
        pass_on([folder], is_installed=bool(places.import_roots))
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=lambda: sitecustomize.record_lines(places.private))

    def add_to(self, lines: dict[str, list[int]]) -> bool:
        """Adds the lines run since the last call. True if Pythons ran, and none used anything shared."""
        entries = [entry.partition(b" ") for entry in self._fresh_entries()]
        for line, _, name in entries:
            if path := self._places.of_code(os.fsdecode(name)):
                lines.setdefault(path, []).append(int(line))
        names = [name for _, _, name in entries]
        started = self._effects.pythons_started - self._pythons_started
        self._pythons_started += started
        return 0 < started == names.count(sitecustomize.WATCHED) and sitecustomize.SHARING not in names

    def _fresh_entries(self) -> list[bytes]:
        if self._effects.spawned:
            with suppress(FileNotFoundError), open(self._places.private + sitecustomize.LOG, "rb") as log:
                log.seek(self._bytes_read)
                fresh = log.read()
                self._bytes_read += len(fresh)
                return fresh.splitlines()
        return []


def pass_on(folders: list[str], *, is_installed: bool) -> None:
    """Puts these first on each child's import path, whatever environment it is given."""

    def with_folders(environment: Any) -> dict[str, str]:
        present = environment.get("PYTHONPATH", "").split(os.pathsep)
        path = [*folders, *(entry for entry in present if entry and entry not in folders)]
        return {**environment, "PYTHONPATH": os.pathsep.join(path)}

    start: Any = subprocess.Popen.__init__

    @functools.wraps(start)
    def starting(self: Any, args: Any, *more: Any, env: Any = None, **kwargs: Any) -> None:
        env = os.environ if env is None else env
        if is_installed and (opened := _without_isolation(args)):
            args, env = opened, {name: env[name] for name in env if not name.startswith("PYTHON")}
        start(self, args, *more, env=with_folders(env), **kwargs)

    subprocess.Popen.__init__ = starting  # type: ignore[method-assign]
    os.environ.update(with_folders(os.environ))


def _without_isolation(command: Any) -> list[Any] | None:
    """With `-I` or `-E`, Python would ignore PYTHONPATH and load the installed project."""
    if not isinstance(command, list | tuple) or not command or command[0] != sys.executable:
        return None
    flags = list(itertools.takewhile(_FLAGS.fullmatch, map(str, command[1:])))
    letters = "".join(flags).replace("-", "")
    kept = letters.replace("E", "").replace("I", "sP" if sys.version_info >= (3, 11) else "s")
    return (
        [command[0], *(f"-{each}" for each in kept), *command[1 + len(flags) :]] if kept != letters else None
    )
