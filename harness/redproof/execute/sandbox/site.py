"""A folder for the import path, through which any Python can load our plugins without redproof installed."""

import subprocess
import sys
from pathlib import Path

# The name that `redproof.execute` has there. Modules that run beside the tests use relative imports.
PACKAGE = "_redproof"
_EXECUTE = Path(__file__).parents[1]


def install(folder: Path) -> Path:
    folder.mkdir()
    (folder / f"{PACKAGE}.py").write_text(f"__path__ = [{str(_EXECUTE)!a}]\n")
    (folder / "sitecustomize.py").write_text(f"import {PACKAGE}.sandbox.startup as it\nit.start()\n")
    return folder


def supervisor(folder: Path, statement: str = "main()") -> list[str]:
    program = f"import sys; sys.path.append({str(folder)!a}); from {PACKAGE}.confinement.supervisor import *"
    return [sys.executable, "-I", "-S", "-c", f"{program}; {statement}"]


def can_supervise(folder: Path) -> bool:
    command = supervisor(folder, "sys.exit(not is_possible())")
    return sys.platform == "linux" and not subprocess.run(command, capture_output=True).returncode
