"""The probe's end of the socket on which it takes orders."""

import json
import os
import struct
from _socket import CMSG_SPACE, socket
from typing import get_args

from .messages import Order, Reply

_ORDERS = {kind.__name__: kind for kind in get_args(Order)}


class Channel:
    def __init__(self) -> None:
        """It comes as standard input, and the tests get an empty one."""
        self._socket = socket(fileno=os.dup(0))
        os.dup2(empty := os.open(os.devnull, os.O_RDONLY), 0)
        os.close(empty)
        self.descriptor = self._socket.fileno()
        self._enclosed = -1

    def receive(self) -> Order | None:
        """None once redproof has let go of this checkpoint."""
        pieces = [b""]
        while not pieces[-1].endswith(b"\n"):
            piece, enclosures, _, _ = self._socket.recvmsg(2**16, CMSG_SPACE(4))
            if not piece:
                return None
            pieces.append(piece)
            for _, _, data in enclosures:
                (self._enclosed,) = struct.unpack("i", data)
        kind, *fields = json.loads(b"".join(pieces))
        order: Order = _ORDERS[kind](*fields)
        return order

    def send(self, reply: Reply) -> None:
        self._socket.sendall(json.dumps([type(reply).__name__, *reply]).encode() + b"\n")

    def hand_over(self, *, is_fork: bool) -> None:
        """An order to advance encloses the socket that the fork is to use."""
        if is_fork:
            os.dup2(self._enclosed, self.descriptor, inheritable=False)
        os.close(self._enclosed)

    def close(self) -> None:
        self._socket.close()
