"""What a profile leaves unsaid about a library: how to connect, and how to run the waiting jobs.

A driver adds `open(url)`, `receivers(parameters)`, `work()`, and `values`: an example for each parameter.
Any method may return an awaitable.
"""

from typing import ClassVar


class Driver:
    ran: ClassVar[list] = []
    failing = False

    def call(self, method, function, args, kwargs):
        return function(*args, **kwargs)

    def complete(self, result):
        return result

    def close(self):
        pass


def record(job_id):
    """The body of every task."""
    Driver.ran.append(job_id)
    if Driver.failing:
        raise RuntimeError("failing on purpose")
