import socket
import subprocess

import pytest
from redis import Redis
from redis.backoff import ConstantBackoff
from redis.retry import Retry

from sample.helpers import output_of
from support import SAMPLE


@pytest.fixture
def redis_url(tmp_path):
    """A new server on a free loopback port."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as server:
        try:
            with Redis("127.0.0.1", port, retry=Retry(ConstantBackoff(0.05), 200)) as client:
                assert client.info()["process_id"] == server.pid
            yield f"redis://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def typescript():
    """The TypeScript edition, with its packages installed."""
    folder = SAMPLE / "typescript"
    if not (folder / "node_modules").is_dir():
        output_of("npm", "install", "--no-audit", "--no-fund", "--no-package-lock", cwd=folder)
    return folder
