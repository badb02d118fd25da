"""What a run has done so far, written at once so that it survives a crash."""

import json
import os
from typing import Any


class Journal:
    """One JSON value a line: a number or a name starts that test, an object is any other event."""

    def __init__(self, path: str) -> None:
        self._file = os.open(path, os.O_WRONLY | os.O_APPEND)
        # Held here because tests patch modules.
        self._write = os.write
        self._encode = json.JSONEncoder().encode

    def start(self, test: int | str) -> None:
        self._write(self._file, f"{test if isinstance(test, int) else self._encode(test)}\n".encode())

    def note(self, **event: Any) -> None:
        self._write(self._file, f"{self._encode(event)}\n".encode())
