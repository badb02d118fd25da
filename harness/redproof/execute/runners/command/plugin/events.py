"""Writes each event at once, so that it survives a crash."""

import json
import os
from typing import Any


class EventWriter:
    def __init__(self, path: str) -> None:
        self._file = os.open(path, os.O_WRONLY | os.O_APPEND)
        # Held here because tests patch modules.
        self._write = os.write
        self._encode = json.JSONEncoder().encode

    def write(self, event: tuple[Any, ...]) -> None:
        self._write(self._file, f"{self._encode([type(event).__name__, *event])}\n".encode())

    def write_start(self, place: int) -> None:
        """A bare number stands for `Started`, which is written for every test of every run."""
        self._write(self._file, b"%d\n" % place)
