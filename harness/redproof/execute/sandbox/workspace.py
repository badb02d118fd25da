"""The scratch folder of one run: a pristine copy of the project, and a sandbox for each worker."""

import hashlib
import itertools
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from redproof.execute.sandbox import janitor
from redproof.execute.sandbox.sandbox import Sandbox
from redproof.model.errors import UsageError
from redproof.project import Project

_SIZE_LIMIT = 10 * 2**30


class Workspace:
    def __init__(self, project: Project) -> None:
        _refuse_if_huge(project)
        self.project = project
        self.folder = Path(tempfile.mkdtemp(prefix="redproof-")).resolve()
        self.pristine = self.folder / "pristine"
        self._numbers = itertools.count()
        self._threads: list[threading.Thread] = []
        self._closing = threading.Event()
        # It outlives us however we end, and then clears up.
        self._janitor = subprocess.Popen(
            [sys.executable, janitor.__file__, self.folder], stdin=subprocess.PIPE, start_new_session=True
        )
        self._copy_project()

    def new_sandbox(self) -> Sandbox:
        # Beside the workspace and named for the project, so that two runs take turns as well.
        name = hashlib.sha256(os.fsencode(f"{Path.home()}:{self.project.root}")).hexdigest()[:16]
        lock = self.folder.with_name(f"redproof-{name}.lock")
        folder = self.folder / str(next(self._numbers))
        return Sandbox(self.project, self.pristine, folder, lock, self._closing)

    def start_thread(self, work: Callable[[], None]) -> threading.Thread:
        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        self._threads.append(thread)
        return thread

    def close(self) -> None:
        self._closing.set()
        for thread in self._threads:
            while thread.is_alive():
                janitor.end_processes(self.folder)
                thread.join(0.05)
        janitor.clear(self.folder)
        self._janitor.kill()
        self._janitor.communicate()

    def _copy_project(self) -> None:
        for entry in self.project.entries:
            original, copy = self.project.root / entry, self.pristine / entry
            if not entry or entry.endswith("/"):
                copy.mkdir()
            elif original.is_symlink():
                copy.symlink_to(self._link_target(original))
            elif os.access(original, os.R_OK):
                shutil.copy2(original, copy)
                copy.chmod(copy.stat().st_mode | stat.S_IWUSR)

    def _link_target(self, link: Path) -> str:
        """A link within the project must stay within the copy."""
        target = Path(os.path.realpath(link))
        inside = target.is_relative_to(self.project.root) and not self.project.is_left_out(target)
        return os.path.relpath(target, link.parent) if inside else str(target)


def _refuse_if_huge(project: Project) -> None:
    sizes = {path: os.lstat(project.root / path).st_size for path in project.files}
    if sum(sizes.values()) > _SIZE_LIMIT:
        raise UsageError(
            f"the project's files pass the limit of {_SIZE_LIMIT // 2**30} GB, and each worker needs a copy;"
            f" the largest is {max(sizes, key=sizes.__getitem__)}. Move data out, and leave a link to it"
        )
