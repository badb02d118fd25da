"""The whole service on real BullMQ, with stand-ins for the outside providers only."""

from testbed.running import Testbed, running_service

__all__ = ["Testbed", "running_service"]
