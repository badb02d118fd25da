from node.conftest import installed, make  # noqa: F401
from sample.conftest import redis_url  # noqa: F401
