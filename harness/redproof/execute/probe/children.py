"""Makes the processes that tests start import from the copy, whatever environment they are given."""

import functools
import os
import subprocess
from typing import Any


def pass_on(folders: list[str]) -> None:
    def with_folders(environment: Any) -> dict[str, str]:
        present = environment.get("PYTHONPATH", "").split(os.pathsep)
        path = [*folders, *(entry for entry in present if entry and entry not in folders)]
        return {**environment, "PYTHONPATH": os.pathsep.join(path)}

    start: Any = subprocess.Popen.__init__

    @functools.wraps(start)
    def starting(self: Any, *args: Any, env: Any = None, **kwargs: Any) -> None:
        start(self, *args, env=with_folders(os.environ if env is None else env), **kwargs)

    subprocess.Popen.__init__ = starting  # type: ignore[method-assign]
    os.environ.update(with_folders(os.environ))
