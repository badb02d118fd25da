"""One worker's paused processes. Each is a fork of the one before it, and runs are forks of them."""

import select
import socket
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, get_args

import msgspec

from redproof.execute.runners.command.launcher import Launcher, kill
from redproof.execute.runners.command.monitor import Monitor, Usual
from redproof.execute.runners.command.transcript import Transcript
from redproof.execute.runners.pytest.probe.messages import Advance, Brief, Order, Ready, Reply, Retire, SetUp
from redproof.execute.sandbox.files import Snapshot
from redproof.execute.sandbox.site import PACKAGE
from redproof.execute.watchdog import POLL_SECONDS

_START = "start"
_REPLIES = {kind.__name__: kind for kind in get_args(Reply)}


@dataclass(eq=False)
class Checkpoint:
    channel: socket.socket
    files: Snapshot
    parent: Checkpoint | None = None
    order: Advance | None = None
    pid: int = 0
    is_briefed: bool = False

    def ask(
        self, order: Order, on_wait: Callable[[], None] = lambda: None, enclosed: Sequence[int] = ()
    ) -> Reply | None:
        """None if the process has ended. `on_wait` is called now and then until it replies."""
        line = msgspec.json.encode([type(order).__name__, *order]) + b"\n"
        with suppress(OSError):  # it has ended, as `hear` will say
            sent = socket.send_fds(self.channel, [line], enclosed) if enclosed else 0
            self.channel.sendall(line[sent:])
        return self.hear(on_wait)

    def hear(self, on_wait: Callable[[], None]) -> Reply | None:
        waiting = select.poll()
        waiting.register(self.channel, select.POLLIN)
        while not waiting.poll(1000 * POLL_SECONDS):
            on_wait()
        with suppress(ConnectionError):
            if line := self.channel.recv(4096):
                kind, *fields = msgspec.json.decode(line, type=list[Any])
                reply: Reply = _REPLIES[kind](*fields)
                return reply
        return None


class Checkpoints:
    def __init__(self, launcher: Launcher, unusable: list[Advance | None]) -> None:
        """Workers share `unusable`, the checkpoints at which a fork is no true copy. None is the start."""
        self._launcher = launcher
        self._sandbox = launcher.sandbox
        self._unusable = unusable
        self._alive: dict[str, Checkpoint] = {}
        self._process: subprocess.Popen[bytes] | None = None
        self._sandbox.residents = self._pids

    def reach(self, route: Sequence[Advance], brief: Brief | None, usual: Usual | None) -> Checkpoint | None:
        """The last usable checkpoint of the route. There is a `brief` once the survey has ended."""
        current = self._briefed(self._alive.get(_START) or self._start(), brief)
        for order in route if current else ():
            known = self._alive.get(order.name)
            is_current = known and known.order == order and known.parent is current
            further = self._briefed(known, brief) if is_current else None
            if current and not further and order not in self._unusable:
                further = self._advance(current, order, usual)
            if not further:
                break
            current = further
        return current if current in self._alive.values() else None

    def discard(self, checkpoint: Checkpoint | None) -> None:
        for name, each in list(self._alive.items()):
            if each is checkpoint:
                del self._alive[name]
                each.channel.close()
            elif checkpoint and each.parent is checkpoint:
                self.discard(each)

    def close(self) -> None:
        self.discard(self._alive.get(_START))
        if self._process:
            kill(self._process.pid)
            self._process.wait()
            self._process = None

    def _start(self) -> Checkpoint | None:
        if None in self._unusable:
            return None
        self.close()
        sandbox, (ours, theirs) = self._sandbox, socket.socketpair()
        sandbox.restore(sandbox.fresh)
        start = self._alive[_START] = Checkpoint(ours, sandbox.fresh)
        with sandbox.running(()), theirs:
            arguments = ["-m", f"{PACKAGE}.runners.pytest.probe", str(sandbox.pristine), *self._launcher.args]
            self._process = self._launcher.start(arguments, stdin=theirs.fileno())
            theirs.close()
            reply = start.hear(lambda: None)
            start.pid = reply.pid if isinstance(reply, Ready) else 0
        if not start.pid:
            self._give_up(start)
        return self._alive.get(_START)

    def _advance(self, parent: Checkpoint, order: Advance, usual: Usual | None) -> Checkpoint | None:
        sandbox, (ours, theirs) = self._sandbox, socket.socketpair()
        self.discard(self._alive.get(order.name))
        sandbox.restore(parent.files)
        new = self._alive[order.name] = Checkpoint(
            ours, parent.files, parent, order, is_briefed=parent.is_briefed
        )
        transcript = Transcript(self._launcher.events_file)
        with sandbox.running(()) as effects, theirs:
            monitor = Monitor(self._launcher, transcript, effects, usual)
            if not isinstance(parent.ask(order, enclosed=[theirs.fileno()]), Ready):
                self.discard(parent)
                return None
            theirs.close()

            def watch() -> None:
                if monitor.has_just_hung():
                    kill(transcript.pid)

            reply = new.hear(watch)
            effects.catch_up()
            # What it has done to anything shared, a fork cannot undo for the next. A log is only added to.
            if not isinstance(reply, Ready) or any(each.kind != "append" for each in effects.shared):
                new.ask(Retire(), watch)
                sandbox.note_writes()
                self._give_up(new)
                return None
            new.pid = reply.pid
        if isinstance(order, SetUp) and order.fixtures is None:
            new.order = order._replace(fixtures=[(0, name) for name in reply.fixtures])
        new.files = sandbox.snapshot(order.name, parent.files)
        return new

    def _briefed(self, checkpoint: Checkpoint | None, brief: Brief | None) -> Checkpoint | None:
        if checkpoint and brief and not checkpoint.is_briefed:
            if not isinstance(checkpoint.ask(brief), Ready):
                self.discard(checkpoint)
                return None
            checkpoint.is_briefed = True
        return checkpoint

    def _give_up(self, checkpoint: Checkpoint) -> None:
        self._unusable.append(checkpoint.order)
        self.discard(checkpoint)

    def _pids(self) -> set[int]:
        return {each.pid for each in self._alive.values()} | ({self._process.pid} if self._process else set())
