"""Queue libraries: what each does, as one TOML file in `library_profiles/`, and where a project uses them."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from redproof.queues.profile import Duplicates, EnqueueCall, IdRule, Profile, Retention

__all__ = ["Duplicates", "EnqueueCall", "IdRule", "Profile", "Retention", "library_packages", "profiles"]

_FOLDER = Path(__file__).with_name("library_profiles")


@cache
def profiles() -> Mapping[str, Profile]:
    names = sorted(file.stem for file in _FOLDER.glob("*.toml"))
    return {name: msgspec.convert(_table(name) | {"name": name}, Profile) for name in names}


def library_packages() -> frozenset[str]:
    return frozenset(package for profile in profiles().values() for package in profile.packages)


def _table(name: str) -> dict[str, Any]:
    table = tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
    base = table.pop("extends", None)
    return _table(base) | table if base else table
