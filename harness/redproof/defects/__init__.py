"""The defect classes. Each is one file here that defines `DEFECT`, written against `sites` alone."""

import importlib
import pkgutil
from functools import cache

from redproof.defects.defect import Change, Defect, Example

__all__ = ["Change", "Defect", "Example", "built_in"]

# The gated ones, in the order in which the incident met them. The rest follow by name.
_FIRST = (
    "colon-job-id",
    "swallowed-catch",
    "fixed-job-id",
    "integer-job-id",
    "masked-failure",
    "enqueue-before-commit",
)


@cache
def built_in() -> tuple[Defect, ...]:
    modules = (importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    defects = {module.DEFECT.name: module.DEFECT for module in modules if hasattr(module, "DEFECT")}
    return tuple(defects[name] for name in dict.fromkeys((*_FIRST, *sorted(defects))))
