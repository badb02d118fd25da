"""The scratch folder of one run: the template, a sandbox for each worker, and what they have in common."""

import hashlib
import itertools
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Set
from concurrent.futures import Future
from functools import cached_property
from pathlib import Path

from redproof.execute.confinement.effects import Allowance, listening_ports
from redproof.execute.sandbox import janitor, site
from redproof.execute.sandbox.files import Snapshot, snapshot_in_place
from redproof.execute.sandbox.template import Template
from redproof.project import Project

# The parts of a sandbox that tests see, and that are put back after each run.
PARTS = ("copy", "tmp")


class Workspace:
    def __init__(self, project: Project, copied: Set[Path] = frozenset()) -> None:
        self.project = project
        self.folder = Path(tempfile.mkdtemp(prefix="redproof-")).resolve()
        self.allowance = Allowance()
        self.listening = listening_ports()
        self.closing = threading.Event()
        self.numbers = itertools.count()
        self.token = os.urandom(6).hex()
        # Beside the workspace and named for the project, so that two runs take turns as well.
        name = hashlib.sha256(os.fsencode(f"{Path.home()}:{project.root}")).hexdigest()[:16]
        self.lock_file = self.folder.with_name(f"redproof-{name}.lock")
        self._threads: list[threading.Thread] = []
        # It outlives us however we end, and then clears up.
        self._janitor = subprocess.Popen(
            [sys.executable, "-P", janitor.__file__, self.folder],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )
        try:
            self.site = site.install(self.folder / "site")
            self.template = Template(project, self.folder / "template", copied, lambda: self.is_supervised)
        except BaseException:
            self.close()
            raise
        self.pristine = self.template.root

    @cached_property
    def is_supervised(self) -> bool:
        return site.can_supervise(self.site)

    @cached_property
    def files(self) -> Snapshot:
        return snapshot_in_place(self.folder / "template", PARTS)

    def start_thread(self, work: Callable[[], None]) -> threading.Thread:
        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        self._threads.append(thread)
        return thread

    def in_background[Given, Result](self, work: Callable[[Given], Result], given: Given) -> Future[Result]:
        future: Future[Result] = Future()

        def run() -> None:
            try:
                future.set_result(work(given))
            except BaseException as error:
                future.set_exception(error)

        self.start_thread(run)
        return future

    def close(self) -> None:
        self.closing.set()
        for thread in self._threads:
            while thread.is_alive():
                janitor.end_processes(self.folder)
                thread.join(0.05)
        janitor.clear(self.folder)
        self._janitor.kill()
        self._janitor.communicate()
