"""Workers, each with a sandbox and a runner. At most `jobs` of them are computing at a time."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from redproof.execute.sandbox.sandbox import Sandbox
from redproof.execute.sandbox.workspace import Workspace
from redproof.execute.suite import Suite

# Workers beyond `jobs`, which take over from those that are only waiting for a sleeping mutant.
_STAND_INS = 14


class Worker:
    def __init__(self, workspace: Workspace, suite: Suite) -> None:
        self.on_idle: Callable[[], None] = lambda: None
        self.sandbox = Sandbox(workspace)
        self.runner = suite.runner(self.sandbox, lambda: self.on_idle())

    def close(self) -> None:
        self.runner.close()
        self.sandbox.close()


class Pool:
    def __init__(self, workspace: Workspace, suite: Suite, jobs: int) -> None:
        self._workspace = workspace
        self._suite = suite
        self.jobs = jobs
        # The last to rest is the first to be taken, as it is the readiest.
        self._resting: list[Worker] = []

    def take(self) -> Worker:
        try:
            return self._resting.pop()
        except IndexError:
            return self.take_new()

    def take_new(self) -> Worker:
        return Worker(self._workspace, self._suite)

    def give_back(self, worker: Worker) -> None:
        self._resting.append(worker)

    def close(self) -> None:
        for worker in self._resting:
            worker.close()

    def map[Item, Result](
        self, work: Callable[[Worker, Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """Items are started in order, and their results come as they are ready."""
        pending = deque(items)
        remaining = len(pending)
        results: queue.SimpleQueue[tuple[Result] | BaseException] = queue.SimpleQueue()
        slots = threading.Semaphore(self.jobs)
        threads: list[threading.Thread] = []
        parked: set[Worker] = set()

        def park(worker: Worker) -> None:
            is_worth_it = pending and self.jobs > 1 and self._suite.starts_quickly
            if is_worth_it and worker not in parked and len(parked) < _STAND_INS:
                parked.add(worker)
                slots.release()
                if len(threads) - len(parked) < self.jobs:
                    threads.append(self._workspace.start_thread(serve))

        def serve() -> None:
            try:
                slots.acquire()
                if pending:
                    worker = self.take()
                    worker.on_idle = lambda: park(worker)
                    for item in _drain(pending):
                        results.put((work(worker, item),))
                        if worker in parked:
                            parked.remove(worker)
                            slots.acquire()
                    self.give_back(worker)
            except BaseException as error:
                results.put(error)
            finally:
                slots.release()

        for _ in range(min(self.jobs, remaining)):
            threads.append(self._workspace.start_thread(serve))
        try:
            for _ in range(remaining):
                result = results.get()
                if isinstance(result, BaseException):
                    raise result
                yield result[0]
        finally:
            pending.clear()
        for thread in threads:
            thread.join()


def _drain[Item](items: deque[Item]) -> Iterator[Item]:
    while True:
        try:
            yield items.popleft()
        except IndexError:
            return
