"""Takes orders at a checkpoint, and forks for each."""

import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress

import pytest

from ...command.plugin.databases import Databases
from ...command.plugin.events import EventWriter
from ...command.plugin.messages import Began
from .channel import Channel
from .forking import Forking
from .messages import Advance, Brief, Declined, Execute, Exited, Ready, Retire
from .swap import Swapper, Swaps, apply


class Server:
    def __init__(
        self,
        channel: Channel,
        forking: Forking,
        databases: Databases,
        events: EventWriter,
        new_swapper: Callable[[], Swapper],
    ) -> None:
        self._channel = channel
        self._forking = forking
        self._databases = databases
        self._events = events
        self.new_swapper = new_swapper
        # The survey's names, once they are known.
        self.names: list[str] | None = None
        self.fixtures: list[str] = []
        self.is_in_a_run = False
        # In the fork of a run: what takes the mutant out again.
        self.undoing: Swaps = []

    def pause(self, on_brief: Callable[[], bool] = lambda: True) -> Advance | Execute:
        """Returns only in a fork, with its order. `on_brief` says whether the survey's names fit."""
        self._databases.disconnect()
        gc.collect(1)
        is_forkable = self._forking.pause()
        self._channel.send(
            Ready(os.getpid(), tuple(self.fixtures)) if is_forkable else Declined(is_spoilt=True)
        )
        swapper = None
        while (order := self._channel.receive()) is not None:
            if isinstance(order, Retire):
                pytest.exit("retired", 0)
            elif isinstance(order, Brief):
                self.names = order.names
                self._channel.send(Ready(os.getpid()) if on_brief() else Declined(is_spoilt=True))
            elif not self._forking.put_files_back():
                self._channel.send(Declined(is_spoilt=True))
            elif isinstance(order, Execute):
                swapper = swapper or (self.new_swapper() if order.changes else None)
                if self._execute(swapper.swaps(order.changes) if swapper else []):
                    return order
            elif self._advance(order):
                return order
        os._exit(0)

    def _execute(self, swaps: Swaps | None) -> bool:
        """True in the fork."""
        if swaps is None:
            self._channel.send(Declined())
            return False
        if child := os.fork():
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            with suppress(OSError):
                os.killpg(child, signal.SIGKILL)
            self._channel.send(Exited(status))
            return False
        self._channel.close()
        self._enter("run")
        self.is_in_a_run, self.undoing = True, apply(swaps)
        young, middle, _ = gc.get_threshold()
        gc.set_threshold(young, middle, 1000)  # a full collection would copy every page of the checkpoint
        return True

    def _advance(self, order: Advance) -> bool:
        """True in the fork."""
        with suppress(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)  # a checkpoint that has been let go
        is_fork = not os.fork()
        self._channel.hand_over(is_fork=is_fork)
        if is_fork:
            self._enter(order.name)
        else:
            self._channel.send(Ready(os.getpid()))
        return is_fork

    def _enter(self, owner: str) -> None:
        os.setpgid(0, 0)
        self._forking.enter_fork()
        self._events.write(Began(os.getpid()))
        try:
            self._databases.clone_for(owner)
        except Exception:  # pytest would go on to tear down the checkpoint's own databases
            traceback.print_exc(file=sys.__stderr__)
            os._exit(1)
