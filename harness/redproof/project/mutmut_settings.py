"""A project's mutmut settings: `[tool.mutmut]` in `pyproject.toml`, or `[mutmut]` in `setup.cfg`."""

import configparser
import re
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import msgspec

from redproof.model.errors import UsageError
from redproof.project.settings import Settings, read_toml


class MutmutSettings(msgspec.Struct, frozen=True, kw_only=True):
    source_paths: tuple[str, ...] = ()
    only_mutate: tuple[str, ...] = ()
    do_not_mutate: tuple[str, ...] = ()
    do_not_mutate_patterns: tuple[str, ...] = ()
    disable_mutation_types: tuple[str, ...] = ()
    pytest_add_cli_args: tuple[str, ...] = ()
    pytest_add_cli_args_test_selection: tuple[str, ...] = ()
    # Names from older versions of mutmut.
    paths_to_mutate: tuple[str, ...] = ()
    paths_to_exclude: tuple[str, ...] = ()
    tests_dir: tuple[str, ...] = ()

    def allows(self, path: str) -> bool:
        return (
            (not self.only_mutate or any(fnmatch(path, glob) for glob in self.only_mutate))
            and not any(fnmatch(path, glob) for glob in self.do_not_mutate)
            and not any(fnmatch(part, glob) for glob in self.paths_to_exclude for part in path.split("/"))
        )


# mutmut 2 took these as one string, with commas or a colon between the paths.
_SEPARATED = {"paths_to_mutate", "paths_to_exclude", "tests_dir"}


def load_mutmut_settings(root: Path) -> MutmutSettings:
    file, table = _table(root)
    lists = {key: _listed(key, table[key]) for key in MutmutSettings.__struct_fields__ if key in table}
    try:
        settings = msgspec.convert(lists, MutmutSettings)
        for pattern in settings.do_not_mutate_patterns:
            re.compile(pattern)
    except msgspec.ValidationError as error:
        raise UsageError(f"{file}: mutmut's settings: {str(error).replace('`$.', '`')}") from None
    except re.error as error:
        raise UsageError(f"{file}: `do_not_mutate_patterns` holds {error.pattern!r}: {error}") from None
    return settings


def with_mutmut_defaults(root: Path, settings: Settings) -> Settings:
    """Fills `sources` and `test_args` where redproof's own settings leave them empty."""
    if settings.sources and settings.test_args:
        return settings
    theirs = load_mutmut_settings(root)
    test_args = theirs.pytest_add_cli_args + theirs.pytest_add_cli_args_test_selection + theirs.tests_dir
    return msgspec.structs.replace(
        settings,
        sources=settings.sources or theirs.source_paths or theirs.paths_to_mutate,
        test_args=settings.test_args or test_args,
    )


def _table(root: Path) -> tuple[str, dict[str, Any]]:
    pyproject = root / "pyproject.toml"
    match read_toml(pyproject) if pyproject.is_file() else {}:
        case {"tool": {"mutmut": dict(table)}}:
            return pyproject.name, table
    parser = configparser.ConfigParser(strict=False)
    try:
        parser.read(root / "setup.cfg", encoding="utf-8-sig")
        section = parser["mutmut"] if parser.has_section("mutmut") else {}
        return "setup.cfg", {key: section[key] for key in MutmutSettings.__struct_fields__ if key in section}
    except (configparser.Error, UnicodeDecodeError) as error:
        raise UsageError(f"cannot read setup.cfg: {error}") from None


def _listed(key: str, value: object) -> object:
    if not isinstance(value, str):
        return value
    items = re.split(r"[\n,]|(?<!:):(?!:)" if key in _SEPARATED else "\n", value)
    return [item.strip() for item in items if item.strip()]
