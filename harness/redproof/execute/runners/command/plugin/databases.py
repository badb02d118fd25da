"""Gives Django's test databases names of redproof's own, and each fork a clone of them."""

import functools
import json
import os
import sys
import tempfile
from typing import Any

from ....sandbox import postgres
from .messages import Setup


class Databases:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._has_taken_over = False
        # A process and the forks that are alive beside it each have another owner.
        self._owner = "run"
        self._servers: dict[str, postgres.Server] = {}

    def take_over(self) -> None:
        """The project's usual test database may be one that a developer keeps, so it is never touched."""
        if self._has_taken_over or "django.conf" not in sys.modules:
            return
        self._has_taken_over = True
        creation = __import__("django.db.backends.base.creation", fromlist=["*"]).BaseDatabaseCreation
        create = creation.create_test_db

        @functools.wraps(create)
        def creating(own: Any, *args: Any, **kwargs: Any) -> Any:
            self._rename(own.connection)
            return create(own, *args, **kwargs)

        creation.create_test_db = creating

    def disconnect(self) -> None:
        """A database cannot be cloned while it is in use. Django connects again when it needs to."""
        for connection in self._connections():
            is_ours = connection.vendor == "sqlite" or connection.settings_dict["NAME"] in self._servers
            if is_ours and not connection.in_atomic_block:
                connection.close()
                getattr(connection, "close_pool", lambda: None)()

    def clone_for(self, owner: str) -> None:
        """SQLite needs nothing: a fork copies memory, and the sandbox puts files back."""
        self._owner = owner
        templates, self._servers = self._servers, {}
        for template, server in templates.items():
            postgres.clone(server, template, name := self._new_name(server))
            for settings in (connection.settings_dict for connection in self._connections()):
                if settings["NAME"] == template:
                    settings["NAME"] = settings["TEST"]["NAME"] = name

    def _connections(self) -> list[Any]:
        is_ready = "django.db" in sys.modules and sys.modules["django.conf"].settings.configured
        return list(sys.modules["django.db"].connections.all()) if is_ready and self._has_taken_over else []

    def _rename(self, connection: Any) -> None:
        test = connection.settings_dict["TEST"]
        if connection.vendor == "postgresql":
            server = self._register(connection)
            test["NAME"] = self._new_name(server)
            postgres.drop(server, test["NAME"])
        elif connection.vendor == "sqlite" and self._is_a_file_elsewhere(str(test["NAME"] or ":memory:")):
            test["NAME"] = os.path.join(tempfile.gettempdir(), f"{connection.alias}.sqlite3")

    def _is_a_file_elsewhere(self, name: str) -> bool:
        is_in_memory = name == ":memory:" or "mode=memory" in name
        return not (is_in_memory or os.path.realpath(name).startswith(self._setup.sandbox + os.sep))

    def _new_name(self, server: postgres.Server) -> str:
        name = f"{server['prefix']}{os.path.basename(self._setup.sandbox)}_{self._owner}_{len(self._servers)}"
        self._servers[name] = server
        return name

    def _register(self, connection: Any) -> postgres.Server:
        """Before anything is made there, so that it is dropped however the run ends."""
        given = connection.get_connection_params().items()
        parameters = {key: value for key, value in given if type(value) in (str, int) and key != "database"}
        server = postgres.Server(
            python=sys.executable,
            driver=connection.Database.__name__,
            parameters=parameters | {"dbname": "postgres"},
            variables={name: value for name, value in os.environ.items() if name.startswith("PG")},
            port=str(parameters.get("port") or os.environ.get("PGPORT") or 5432),
            prefix=self._setup.database_prefix,
        )
        with open(self._setup.databases_file, "a", encoding="ascii") as file:
            file.write(json.dumps(server) + "\n")
        return server
