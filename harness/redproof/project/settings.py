"""A project's settings: `redproof.toml`, and `[tool.redproof]` in `pyproject.toml`."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any

import msgspec
import msgspec.inspect

from redproof.model.errors import UsageError
from redproof.project.declarations import Declarations

Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]


class Check(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A command that claims to go red on some classes."""

    name: str
    command: str | tuple[str, ...]
    classes: tuple[str, ...]


class Settings(Declarations, frozen=True, kw_only=True):
    # Files and folders to mutate, and gitignore-style patterns to leave out of them.
    sources: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    test_args: tuple[str, ...] = ()
    # Classes that fail the gate, in place of the default ones.
    gate: tuple[str, ...] | None = None
    fail_under: Percent | None = None
    checks: tuple[Check, ...] = ()
    # Commits and patch files of past fixes, each undone as one mutant.
    replay: tuple[str, ...] = ()
    # Seconds that a test may take beyond its usual time before it counts as hung.
    timeout: Annotated[float, msgspec.Meta(gt=0)] = 30.0


def load_settings(project: Path, overlay: Path | None = None) -> Settings:
    """The project's two files add up. The keys of `overlay` replace theirs."""
    own = [file for name in ("pyproject.toml", "redproof.toml") if (file := project / name).is_file()]
    table: dict[str, Any] = {}
    settings = Settings()
    for file in [*own, *filter(None, [overlay])]:
        more = _table(file)
        if file is not overlay and (twice := [key for key in more if table.get(key, more[key]) != more[key]]):
            raise UsageError(f"`{twice[0]}` is set in both pyproject.toml and redproof.toml; keep it in one")
        table |= more
        try:
            settings = msgspec.convert(table, Settings)
        except msgspec.ValidationError as error:
            raise UsageError(f"{file.name}: {_explained(str(error))}") from None
    return settings


def read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"cannot read {file}: {error}") from None


def nearest(word: str, valid: list[str]) -> str:
    return difflib.get_close_matches(word, valid, n=1, cutoff=0)[0]


def _table(file: Path) -> dict[str, Any]:
    document = read_toml(file)
    nested = file.name == "pyproject.toml" or "tool" in document
    tools = document.get("tool", {})
    table = (tools.get("redproof", {}) if isinstance(tools, dict) else None) if nested else document
    if not isinstance(table, dict):
        raise UsageError(f"{file.name}: `tool.redproof` must be a table")
    return table


def _explained(problem: str) -> str:
    unknown = re.fullmatch(r"Object contains unknown field `(.*?)`(?: - at `\$(.*)`)?", problem, re.DOTALL)
    if not unknown:
        example = '; write it as a list, like ["a", "b"]' * problem.startswith("Expected `array`, got `str`")
        return problem.replace("`$.", "`") + example
    key, place = unknown[1], unknown[2] or ""
    where = f" in `{place[1:]}`" if place else ""
    return f"unknown setting `{key}`{where}; the nearest valid one is `{nearest(key, _keys_at(place))}`"


def _keys_at(place: str) -> list[str]:
    fields = _fields(msgspec.inspect.type_info(Settings))
    for step in re.findall(r"\.([\w-]+)", place):
        fields = _fields(fields[step])
    return list(fields)


def _fields(kind: msgspec.inspect.Type) -> dict[str, msgspec.inspect.Type]:
    match kind:
        case msgspec.inspect.StructType(fields=fields):
            return {field.encode_name: field.type for field in fields}
        case msgspec.inspect.CollectionType(item_type=inner) | msgspec.inspect.DictType(value_type=inner):
            return _fields(inner)
        case msgspec.inspect.UnionType(types=options):
            return {name: field for option in options for name, field in _fields(option).items()}
    return {}
