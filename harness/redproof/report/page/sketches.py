"""A sketch of the test that a gap lacks, for its class, language and queue library."""

import re
import tomllib
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from redproof.model import Mutant


def sketch(mutant: Mutant) -> str:
    """`$function` is left for the page to fill in, so that many gaps share one text."""
    return _sketch("python" if mutant.path.endswith(".py") else "node", mutant.defect, mutant.library or "")


@cache
def _sketch(language: str, defect: str, library: str) -> str:
    tests, libraries = _book()[language]["tests"], _book()[language]["libraries"]
    # A profile's name may qualify its library, as in django-rq.
    known = next((word for word in re.split(r"[\W_]", library) if word in libraries), "other")
    words = libraries["other"] | libraries[known]
    return Template(tests.get(defect, tests["other"])).safe_substitute(words).strip()


@cache
def _book() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("sketches.toml").read_text(encoding="utf-8"))
