"""Gives a sandbox the project's installed packages, as links in node_modules folders of its own.

So caches are written in the sandbox, and a workspace package resolves to the sandbox's copy of it.
"""

import json
import shlex
from pathlib import Path

from redproof.execute.runners.node.script import FRAMEWORKS, packages
from redproof.execute.runners.node.stores import CACHES, Stores
from redproof.execute.sandbox.sandbox import Sandbox

_DRIVER = Path(__file__).with_name("driver") / "main.mjs"
# A check may call the framework too. It has no order, and gets the real command.
_STAND_IN = """#!/usr/bin/env node
const [driver, framework, home, desk, real] = {};
const hasOrder = require("node:fs").existsSync(desk + "/order");
if (hasOrder) import(driver).then((it) => it.main(framework, home, desk));
else import(real);
"""
_COMMANDS = {"vitest": "vitest.mjs", "jest": "bin/jest.js"}


def link_modules(sandbox: Sandbox, stores: Stores, desk: Path) -> None:
    """`desk` is where the stand-ins for vitest and jest find their orders."""
    project = sandbox.project
    for package in packages(project):
        _link_store(sandbox, stores, project.root / package, sandbox.root / package)
        _link_commands(sandbox, stores, project.root / package, sandbox.root / package, desk)
    # The sandbox has fewer levels than the disk, so its top stands for all the higher ones.
    copies = [folder for folder in sandbox.root.parents if folder.is_relative_to(sandbox.folder)]
    for level, original in enumerate(project.root.parents):
        _link_store(sandbox, stores, original, copies[min(level, len(copies) - 1)])


def _link_store(sandbox: Sandbox, stores: Stores, original: Path, copy: Path) -> None:
    store, own = original / "node_modules", copy / "node_modules"
    if own.is_symlink():
        own.unlink()
    own.mkdir(exist_ok=True)
    for entry in _listed(store):
        if entry.name.startswith("@"):
            (own / entry.name).mkdir(exist_ok=True)
            for scoped in _listed(entry):
                _link(own / entry.name / scoped.name, _target(sandbox, stores, scoped))
        elif entry.name != ".bin" and not entry.name.startswith(CACHES):
            _link(own / entry.name, _target(sandbox, stores, entry))


def _link_commands(sandbox: Sandbox, stores: Stores, original: Path, copy: Path, desk: Path) -> None:
    """Each package gets every command that it could call, the nearest one first."""
    own = copy / "node_modules" / ".bin"
    own.mkdir(exist_ok=True)
    for store in (folder / "node_modules" for folder in (original, *original.parents)):
        for framework in FRAMEWORKS:
            if (home := stores.in_place_of(store / framework).resolve()).is_dir():
                facts = [_DRIVER.as_uri(), framework, home, desk, (home / _COMMANDS[framework]).as_uri()]
                _write_command(own / framework, _STAND_IN.format(json.dumps(facts, default=str)))
        for command in _listed(store / ".bin"):
            if command.is_symlink():
                _link(own / command.name, _target(sandbox, stores, command))
            else:  # pnpm's commands are scripts that look beside themselves
                script = shlex.quote(str(stores.in_place_of(command)))
                _write_command(own / command.name, f'#!/bin/sh\nexec {script} "$@"\n')


def _target(sandbox: Sandbox, stores: Stores, entry: Path) -> Path:
    project = sandbox.project
    if entry.is_symlink():
        real = entry.resolve()
        if real.is_relative_to(project.root) and not project.is_left_out(real):
            return sandbox.root / real.relative_to(project.root)
    return stores.in_place_of(entry)


def _listed(folder: Path) -> list[Path]:
    return list(folder.iterdir()) if folder.is_dir() else []


def _link(link: Path, target: Path) -> None:
    if not (link.is_symlink() or link.exists()):
        link.symlink_to(target)


def _write_command(file: Path, text: str) -> None:
    if not (file.is_symlink() or file.exists()):
        file.write_text(text)
        file.chmod(0o755)
