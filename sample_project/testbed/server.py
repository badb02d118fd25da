"""A Redis for one test: the server at REDIS_URL, or else fakeredis running BullMQ's own Lua scripts."""

import os
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from unittest.mock import patch
from uuid import uuid4

from fakeredis import FakeAsyncRedis, FakeServer
from redis.asyncio import Redis


@asynccontextmanager
async def private_redis() -> AsyncIterator[tuple[Redis, str]]:
    """A client, and a key prefix that nothing else uses."""
    if url := os.environ.get("REDIS_URL"):
        prefix = f"answers-test-{uuid4().hex}"
        async with Redis.from_url(url, decode_responses=True) as client:
            try:
                yield client, prefix
            finally:
                async for key in client.scan_iter(f"{prefix}:*", count=1000):
                    await client.delete(key)
    else:
        with patch.dict(os.environ, LUA_PATH=str(Path(__file__).with_name("?.lua"))):
            fake = FakeAsyncRedis(server=FakeServer(), decode_responses=True, lua_modules={"cmsgpack"})
            async with aclosing(fake):
                yield fake, "bull"
