"""Templates in, one self-contained page out."""

import os
import sys
from pathlib import Path
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from redproof.report import wording
from redproof.report.text import clipped, code_spans, counted, visible
from redproof.verdicts.gaps import is_gap

_TEMPLATES = Path(__file__).with_name("templates")


def render_template(name: str, **values: object) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        bytecode_cache=_compiled_templates(),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"prose": _prose, "counted": counted, "clipped": clipped, "place": wording.place}
    environment.tests["gap"] = is_gap
    environment.globals |= {"wording": wording, "asset": _asset, "link": _link}
    return visible(environment.get_template(name).render(values)).encode()


def _compiled_templates() -> jinja2.BytecodeCache | None:
    """Kept with Python's own compiled files, and on the same terms."""
    folder = _TEMPLATES.with_name("__pycache__")
    if sys.dont_write_bytecode or not os.access(folder, os.W_OK):
        return None
    return jinja2.FileSystemBytecodeCache(
        str(folder), f"%s.{sys.implementation.cache_tag}.jinja-{jinja2.__version__}"
    )


def _asset(name: str) -> Markup:
    """Styles and scripts are not templates: compiling them as such would slow every run."""
    return Markup((_TEMPLATES / name).read_text(encoding="utf-8"))


def _link(view: str, **query: object) -> str:
    return f"#{view}?" + "&".join(f"{key}={quote(visible(str(value)))}" for key, value in query.items())


def _prose(text: str) -> Markup:
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if is_code else part for part, is_code in code_spans(text))
