"""Describes a failure by its type, its message and its line in the test's own file."""

import os
from typing import Any

_MESSAGE_LIMIT = 2000


def describe(error: Any, test_file: str) -> tuple[str, str, int | None]:
    line = None
    if type(error).__name__ == "MultipleDoctestFailures":
        error = error.failures[0]
    if type(error).__name__ == "CollectError" and error.__cause__:
        error = error.__cause__
    if type(error).__module__ == "doctest":
        line = (error.test.lineno or 0) + error.example.lineno + 1
        if hasattr(error, "got"):
            message = f"expected {error.example.want.strip()}, got {error.got.strip()}"
            return "DocTestFailure", message[:_MESSAGE_LIMIT], line
        error = error.exc_info[1]
    name = os.path.basename(test_file)
    entry = error.__traceback__
    while entry:
        filename = entry.tb_frame.f_code.co_filename
        if filename.endswith(name) and os.path.realpath(filename) == test_file:
            line = entry.tb_lineno
        entry = entry.tb_next
    return type(error).__name__, _message(error)[:_MESSAGE_LIMIT], line


def _message(error: BaseException) -> str:
    try:
        return str(error).encode(errors="replace").decode()
    except Exception:  # the mutant may be in this very `__str__`
        return ""
