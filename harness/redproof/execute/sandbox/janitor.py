"""Ends a run's processes, and removes its databases and its scratch folder.

As a program, it does so once its input closes.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Set
from contextlib import suppress
from pathlib import Path

# Every process that we start carries this, set to its sandbox, and hands it to its children.
MARK = "REDPROOF_SANDBOX"
# In a sandbox: a line for each server on which it has made databases.
DATABASES = "databases"
_DROPPER = Path(__file__).with_name("postgres.py")
_DROPPING_SECONDS = 120


def end_processes(folder: Path, spared: Set[int] = frozenset()) -> None:
    """Kills what was started in `folder`, even if it left its process group or its environment."""
    import psutil

    def is_ours(process: psutil.Process) -> bool:
        if Path(process.environ().get(MARK, "")).is_relative_to(folder):
            return True
        return Path(process.cwd()).is_relative_to(folder) and not (os.name == "posix" and process.terminal())

    doomed = [None]
    while doomed:  # again, for any that was forked meanwhile
        doomed = []
        for pid in set(psutil.pids()) - {*spared, os.getpid()}:
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if process.status() != psutil.STATUS_ZOMBIE and is_ours(process):
                    for each in (*process.children(recursive=True), process):
                        with suppress(psutil.Error):
                            each.kill()
                            doomed.append(None)


def remove(path: Path) -> None:
    """Also where a test has taken away its permissions."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():
        for folder, names, _ in os.walk(path):
            for inner in (Path(folder), *(Path(folder, name) for name in names)):
                if not inner.is_symlink():
                    with suppress(OSError):
                        inner.chmod(0o700)
        shutil.rmtree(path, ignore_errors=True)


def clear(folder: Path) -> None:
    end_processes(folder)
    servers = {line for file in folder.glob(f"*/{DATABASES}") for line in file.read_text().splitlines()}
    for server in servers:  # only the project's Python has a driver
        command = [json.loads(server)["python"], "-c", _DROPPER.read_text()]
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(command, input=server.encode(), timeout=_DROPPING_SECONDS, start_new_session=True)
    remove(folder)


if __name__ == "__main__":
    sys.stdin.read()
    clear(Path(sys.argv[1]))
