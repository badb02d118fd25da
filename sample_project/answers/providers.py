"""The outside services that this one depends on."""

from typing import Protocol


class Sender(Protocol):
    """A push gateway or a mail server."""

    async def send(self, to: str, text: str) -> None: ...


class Speech(Protocol):
    async def transcribe(self, url: str) -> str: ...


class Alerts(Protocol):
    """The `sentry_sdk` module fits."""

    def capture_exception(self, error: BaseException) -> object: ...
