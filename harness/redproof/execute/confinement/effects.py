"""Redproof's side of the watch on a sandbox: it sets the rules of each run, and reads the log."""

import itertools
import json
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from redproof.execute.confinement.messages import SERIAL_WIDTH, SHARED, Effect, Kind, Rules

_LISTENING = "0A"


class Effects:
    """What one run did beyond its own memory, as far as the log has been read."""

    def __init__(self, log: int) -> None:
        self._log = log
        self.size = 0
        self.seen: dict[Effect, None] = {}

    def catch_up(self) -> None:
        fresh = os.read(self._log, os.fstat(self._log).st_size - os.lseek(self._log, self.size, os.SEEK_SET))
        lines = fresh.split(b"\n")[:-1]
        self.size += sum(map(len, lines)) + len(lines)
        self.seen.update(dict.fromkeys(Effect(*json.loads(line)) for line in lines))

    def of(self, *kinds: Kind) -> list[str]:
        return [effect.target for effect in self.seen if effect.kind in kinds]

    @property
    def shared(self) -> list[Effect]:
        return shared_among(self.seen)

    @property
    def litter(self) -> list[Path]:
        """What it made outside. Nothing if it changed older files too, since it may have moved them there."""
        made: list[Path] = []
        for kind, target in self.seen:
            if kind == "made":
                made.append(Path(target))
            elif kind == "write" and not any(map(Path(target).is_relative_to, made)):
                return []
        return made

    @property
    def is_waiting(self) -> bool:
        self.catch_up()
        return bool(self.of("waiting")) and not self.of("resumed")


class Allowance:
    """What the unchanged suite has been seen to use outside of its copy. A mutant may use no more."""

    def __init__(self) -> None:
        self.effects: frozenset[Effect] = frozenset()
        # Off once each worker is known to have resources of its own.
        self.takes_turns = True

    def learn(self, effects: Collection[Effect]) -> None:
        if (
            new := {
                each for each in effects if each.kind in (*SHARED, "made", "picked", "database", "refused")
            }
            - self.effects
        ):
            self.effects |= new

    def refusal(self, effects: Effects, *, is_green: bool) -> str:
        """What a mutant was kept from using. What the green suite does without counts only beside a red."""
        refused = (
            each for each in effects.of("refused") if not (is_green and ("refused", each) in self.effects)
        )
        return next(refused, "")


class Watch:
    def __init__(self, rules_file: Path, log_file: Path) -> None:
        self._rules = os.open(rules_file, os.O_WRONLY | os.O_CREAT, 0o600)
        self._log = os.open(log_file, os.O_RDWR | os.O_CREAT, 0o600)
        self._serials = itertools.count()
        self._given: object = None

    def begin(self, allowance: Allowance, *, is_trusted: bool) -> Effects:
        known, takes_turns = allowance.effects, allowance.takes_turns
        if os.fstat(self._log).st_size or self._given != (known, is_trusted, takes_turns):
            self._given = known, is_trusted, takes_turns
            os.ftruncate(self._log, 0)
            text = json.dumps(Rules(list(known), is_trusted, takes_turns)).encode()
            os.ftruncate(self._rules, SERIAL_WIDTH + len(text))
            # The serial number goes last, so that a watcher never reads half of the rules.
            for place, part in ((SERIAL_WIDTH, text), (0, b"%*d" % (SERIAL_WIDTH, next(self._serials)))):
                os.lseek(self._rules, place, os.SEEK_SET)
                os.write(self._rules, part)
        return Effects(self._log)

    def close(self) -> None:
        os.close(self._rules)
        os.close(self._log)


def shared_among(effects: Collection[Effect]) -> list[Effect]:
    return sorted((each for each in effects if each.kind in SHARED), key=lambda each: SHARED.index(each.kind))


def listening_ports() -> list[int]:
    ports: set[int] = set()
    for table in ("tcp", "tcp6"):
        with suppress(OSError):
            rows = map(str.split, Path("/proc/net", table).read_text().splitlines()[1:])
            ports.update(int(row[1].rpartition(":")[2], 16) for row in rows if row[3] == _LISTENING)
    return sorted(ports)
