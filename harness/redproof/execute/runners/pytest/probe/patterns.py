"""Compiles the suite's regular expressions once in the trunk, so that no fork has to."""

import re
import warnings
from contextlib import suppress


def compiled_so_far() -> list[tuple[str, int]]:
    keys = [key[1:] for key in getattr(re, "_cache", ())]
    return [(pattern, flags) for pattern, flags in keys if type(pattern) is str and pattern.isprintable()]


def precompile(patterns: list[tuple[str, int]]) -> None:
    """But for one that gives a warning, which a test may be waiting for."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for pattern, flags in patterns:
            with suppress(Warning):
                re.compile(pattern, flags)
