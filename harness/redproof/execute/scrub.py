"""Makes a failure's message fit to publish."""

import os
import re
from functools import cache
from pathlib import Path

from redproof.project.secrets import Secrets

_LENGTH = 300
_ABSOLUTE_PATH = re.compile(r"""(?<![\w:/.])(?:[A-Za-z]:\\|/)(?:[^\s/\\'"]+[/\\]+)+""")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# pytest explains an assertion by showing the values of its parts.
_LOCAL_VALUES = re.compile(r"^\s*\+\s+(where|and) .*", re.MULTILINE | re.DOTALL)


def scrubbed(message: str, root: Path) -> str:
    """The first lines, with no environment values, absolute paths or varying addresses."""
    message = _COLOUR.sub("", message).replace(f"{root}{os.sep}", "").replace(str(root), ".")
    message = _LOCAL_VALUES.sub("", message)
    message = _environment().hidden_in(message)
    message = re.sub(r"(?<=://)[^/\s@]+@", "…@", message)
    message = _ABSOLUTE_PATH.sub(lambda path: "…/" if _is_on_this_machine(path[0]) else path[0], message)
    message = re.sub(r" at 0x[0-9a-f]+| id='\d+'", "", message)
    message = "\n".join([line.rstrip() for line in message.splitlines() if line.strip()][:3])
    message = message.encode(errors="replace").decode()
    return message if len(message) <= _LENGTH else message[: _LENGTH - 1] + "…"


def _is_on_this_machine(path: str) -> bool:
    """A route such as /api/orders is worth keeping."""
    return not path.startswith("/") or os.path.isdir("/" + path.split("/")[1])


@cache
def _environment() -> Secrets:
    return Secrets(os.environ.items())
