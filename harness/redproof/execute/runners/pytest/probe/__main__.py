"""Starts the probe by path, under a name of its own: redproof need not be installed here."""

import importlib
import importlib.util
import os
import sys

if __name__ == "__main__":
    here = sys.path[0] if os.path.samefile(sys.path[0], os.path.dirname(__file__)) else None
    if here:
        sys.path[0] = os.getcwd()  # as `python -m pytest` has it
    spec = importlib.util.spec_from_file_location(
        "redproof_probe", os.path.join(os.path.dirname(__file__), "__init__.py")
    )
    assert spec
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    importlib.import_module("redproof_probe.launch").main()
