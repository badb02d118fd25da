"""Stand-ins for the outside providers. They record what they were given, and can be made to fail."""


class Provider:
    def __init__(self) -> None:
        self.down = False
        self.fail_once = False

    def _connect(self) -> None:
        if self.down or self.fail_once:
            self.fail_once = False
            raise ConnectionError("the provider is down")


class FakeSender(Provider):
    def __init__(self) -> None:
        super().__init__()
        self.sent: list[tuple[str, str]] = []

    async def send(self, to: str, text: str) -> None:
        self._connect()
        self.sent.append((to, text))


class FakeSpeech(Provider):
    def __init__(self) -> None:
        super().__init__()
        self.heard: list[str] = []

    async def transcribe(self, url: str) -> str:
        self._connect()
        self.heard.append(url)
        return f"the words in {url}"


class FakeAlerts:
    def __init__(self) -> None:
        self.errors: list[BaseException] = []

    def capture_exception(self, error: BaseException) -> None:
        self.errors.append(error)
