"""Makes and drops redproof's own databases on a PostgreSQL server, with the project's driver.

As a program, it drops them all from the server that its input describes.
"""

import importlib
import json
import os
import sys
from contextlib import closing
from typing import Any, TypedDict

_FIRST_WITH_FORCE = 130000


class Server(TypedDict):
    python: str
    driver: str
    parameters: dict[str, Any]
    variables: dict[str, str]
    port: str
    # Every database of this run, and no other, has a name that starts with it.
    prefix: str


def drop(server: Server, name: str) -> None:
    assert name.startswith(server["prefix"])
    version = int(_execute(server, "SHOW server_version_num")[0][0])
    # A run that was killed may have left a query running.
    _execute(server, f'DROP DATABASE IF EXISTS "{name}"' + " WITH (FORCE)" * (version >= _FIRST_WITH_FORCE))


def clone(server: Server, template: str, name: str) -> None:
    drop(server, name)
    _execute(server, f'CREATE DATABASE "{name}" TEMPLATE "{template}"')


def _execute(server: Server, statement: str) -> list[Any]:
    with closing(importlib.import_module(server["driver"]).connect(**server["parameters"])) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        cursor.execute(statement)
        return list(cursor.fetchall()) if cursor.description else []


def _drop_all(server: Server) -> None:
    # One that is still being made would appear only after the look below.
    making = f"query LIKE 'CREATE DATABASE \"{server['prefix']}%' AND state = 'active'"
    while _execute(server, f"SELECT pg_sleep(0.1) FROM pg_stat_activity WHERE {making}"):
        pass
    for (name,) in _execute(server, "SELECT datname FROM pg_database"):
        if name.startswith(server["prefix"]):
            drop(server, name)


if __name__ == "__main__":
    described: Server = json.load(sys.stdin)
    os.environ.update(described["variables"])
    try:
        _drop_all(described)
    except Exception as error:
        sys.exit(f"redproof: could not drop its databases, named {described['prefix']}*: {error}")
