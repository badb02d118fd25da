"""Values from the environment and from `.env` files, and text with their names in their place."""

import io
import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from urllib.parse import quote, unquote

from dotenv import dotenv_values

from redproof.project import Project

_DOTENV = re.compile(r"(^|/)(\.env(rc|\.(?!example|sample|template|dist)[^/]*)?|[^/]+\.env)$")
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH", re.IGNORECASE)
# What is secret whatever the variable is called: the password of a URL, and a long run of letters and digits.
_TOKEN = re.compile(r"(?<=:)[^/:@\s]+(?=@)|(?=[\w+-]*\d)(?=[\w+-]*[A-Za-z])[\w+-]{16,}")
_SHORTEST_SECRET = 4
# Of any other value, and of a piece of a secret. A failure's message often cuts a long value short.
_SHORTEST = 8
_LONGEST_WORD = 11


class Secrets:
    def __init__(self, variables: Iterable[tuple[str, str]]) -> None:
        self._names: dict[str, str] = {}
        self._pieces: dict[str, str] = {}
        for name, value in variables:
            secrets = [value] if _SECRET_NAME.search(name) else _TOKEN.findall(value)
            self._names |= {value: name} if len(value) >= _SHORTEST else {}
            for secret in () if os.path.isabs(value) and os.path.exists(value) else secrets:
                for spelling in {secret, quote(secret, safe=""), unquote(secret), ascii(secret)[1:-1]}:
                    self._names |= {spelling: name} if len(spelling) >= _SHORTEST_SECRET else {}
                    self._pieces |= dict.fromkeys(_windows(spelling), name)
        longest_first = sorted(self._names, key=len, reverse=True)
        self._whole = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def hidden_in(self, text: str) -> str:
        return self._without_pieces(self._whole.sub(lambda value: f"${self._names[value[0]]}", text))

    def hidden_in_test_id(self, test: str) -> str:
        """An everyday value, such as `production`, may well be a part of a test's name."""
        name, bracket, parameters = test.partition("[")
        return self._without_pieces(name) + bracket + self.hidden_in(parameters)

    def _without_pieces(self, text: str) -> str:
        owners = [""] * len(text)
        for start, window in enumerate(_windows(text)):
            if window in self._pieces:
                owners[start : start + _SHORTEST] = [self._pieces[window]] * _SHORTEST
        parts, start = [], 0
        for name, run in groupby(owners):
            end = start + len(list(run))
            piece = text[start:end]
            is_cut = text.startswith(("...", "…"), end) or text.endswith("...", 0, start)
            is_word = len(piece) <= _LONGEST_WORD and not (is_cut or re.search(r"\d", piece))
            parts.append(f"${name}" if name and not is_word else piece)
            start = end
        return "".join(parts)


def secrets_of(project: Project) -> Secrets:
    return Secrets((*_dotenv_variables(project), *os.environ.items()))


def _dotenv_variables(project: Project) -> Iterator[tuple[str, str]]:
    logging.getLogger("dotenv").setLevel(logging.ERROR)  # it warns of each line that it does not understand
    above = (folder for folder in project.root.parents if folder.is_relative_to(project.top))
    files = [project.root / path for path in project.files if _DOTENV.search(path)]
    files += (file for folder in above for file in folder.glob("*.env*") if _DOTENV.search(file.name))
    for file in files:
        with suppress(OSError):
            stream = io.StringIO(file.read_text(encoding="utf-8-sig", errors="replace"))
            yield from ((name, value) for name, value in dotenv_values(stream=stream).items() if value)


def _windows(text: str) -> Iterator[str]:
    return (text[start : start + _SHORTEST] for start in range(len(text) - _SHORTEST + 1))
