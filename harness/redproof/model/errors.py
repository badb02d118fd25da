"""The ways in which a command ends, and the errors that users are meant to read."""

from enum import IntEnum


class Exit(IntEnum):
    PASSED = 0
    GATE_FAILED = 1
    USAGE = 2
    RED_SUITE = 3
    BLIND = 4
    INTERRUPTED = 130


class RedproofError(Exception):
    """Printed without a traceback, so its message names the cause and what to do."""

    exit: Exit


class UsageError(RedproofError):
    exit = Exit.USAGE


class RedSuiteError(RedproofError):
    exit = Exit.RED_SUITE


class NothingJudgedError(RedproofError):
    exit = Exit.BLIND
