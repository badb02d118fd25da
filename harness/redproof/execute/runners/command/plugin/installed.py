"""A program that prints where this interpreter would find the named packages, without importing them."""

import importlib.util
import json
import os
import sys


def folders_holding(name: str) -> list[str]:
    try:
        spec = importlib.util.find_spec(name)
    except (ImportError, ValueError):
        return []
    if not spec or name in getattr(sys, "stdlib_module_names", ()):
        return []
    return [os.path.dirname(place) for place in spec.submodule_search_locations or [spec.origin or ""]]


if __name__ == "__main__":
    sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
    found = {name: folders_holding(name) for name in json.load(sys.stdin)}
    json.dump({"version": sys.version_info[:3], "path": sys.path, "found": found}, sys.stdout)
