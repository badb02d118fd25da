"""The node_modules folders that a project loads from, or a copy where its tests may write to them."""

import os
import shutil
from pathlib import Path

from redproof.execute.runners.node.script import Script, store_folders
from redproof.project import Project

CACHES = (".cache", ".vite", ".tmp", ".experimental-vitest-cache")
# These write into installed packages, and are often started from a test's set-up or a check.
_GENERATORS = ("prisma", "patch-package")


class Stores:
    def __init__(self, project: Project, script: Script, scratch: Path) -> None:
        """One copy, under `scratch`, serves all workers."""
        stores = store_folders(project)
        has_generator = any((store / name).exists() for store in stores for name in _GENERATORS)
        self._copied = [store.resolve() for store in stores] if has_generator or not script.is_one_run else []
        self._scratch = scratch
        for store in set(self._copied):
            self._copy(store)

    def in_place_of(self, path: Path) -> Path:
        if not self._copied:
            return path
        real = path.resolve()
        return self._mirrored(real) if any(map(real.is_relative_to, self._copied)) else real

    def _mirrored(self, path: Path) -> Path:
        """The folders above are kept, since Node looks for a package in each of them."""
        return self._scratch / path.relative_to(path.anchor)

    def _copy(self, store: Path) -> None:
        links: list[Path] = []

        def left_out(folder: str, names: list[str]) -> list[str]:
            own = [name for name in names if os.path.islink(os.path.join(folder, name))]
            links.extend(Path(folder, name) for name in own)
            return own + [name for name in names if folder == str(store) and name.startswith(CACHES)]

        shutil.copytree(store, self._mirrored(store), ignore=left_out, dirs_exist_ok=True)
        for link in links:
            self._mirrored(link).symlink_to(self.in_place_of(link))
