"""One language's files. A file is parsed only when its words say that it may matter."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from redproof.analysis.files import File
from redproof.analysis.language import Language, UnreadableError
from redproof.analysis.syntax import Call, Handler, Import, Scope
from redproof.model import Note
from redproof.project.sources import decode

LARGEST_FILE = 4_000_000
UNREADABLE_REMEDY = "Mend it, or name it under `exclude`"

_WORDS_APART = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "_$" else ord(" ") for byte in range(256)
)


class Program:
    def __init__(self, root: Path, language: Language, sources: Collection[str] | None = None) -> None:
        """All of the language's files are traced, and `sources` are those to mutate."""
        self.language = language
        self.sources = [path for path in language.paths if sources is None or path in sources]
        self.unreadable: dict[str, Note] = {}
        # If set, calls are sought in these files alone.
        self.near: set[str] | None = None
        self._root = root
        self._modules: dict[str, Scope | None] = {}

    def module(self, path: str) -> Scope | None:
        if path not in self._modules:
            self._modules[path] = self._read(path, outline=False)
        return self._modules[path]

    def handlers(self) -> Iterator[Handler]:
        """Of every source. Those that tracing did not need are not kept, which bounds the memory."""
        for path in self.sources:
            if module := self._modules[path] if path in self._modules else self._read(path, outline=True):
                self._complete(module.file, self.language.raise_keyword)
                yield from module.file.handlers

    def mentions(self, word: str) -> bool:
        return word.encode() in self._paths_by_word

    def paths_with(self, word: str) -> list[str]:
        return self._paths_by_word.get(word.encode(), [])

    def files_with(self, word: str, among: Iterable[str] | None = None) -> Iterator[File]:
        for path in self.paths_with(word) if among is None else among:
            if module := self.module(path):
                self._complete(module.file, word)
                yield module.file

    def calls_named(self, name: str, *, anywhere: bool = False) -> Iterator[Call]:
        """Also under the names that imports give it."""
        paths = (path for path in self.paths_with(name) if anywhere or self.near is None or path in self.near)
        for file in self.files_with(name, paths):
            aliases = (alias for alias, imported in file.imports if imported.name == name)
            for spelling in dict.fromkeys((name, *aliases)):
                self._complete(file, spelling)
                yield from sorted(file.calls.get(spelling, ()), key=lambda call: call.start)

    def calls_beside(self, words: Iterable[str], names: Iterable[str]) -> Iterator[Call]:
        """The calls of these names, in files that also have one of the words."""
        paths = {path for word in words for path in self.paths_with(word)}
        for name in names:
            for file in self.files_with(name, (path for path in self.paths_with(name) if path in paths)):
                yield from file.calls.get(name, ())

    def imports_like(self, pattern: str) -> Iterator[Import]:
        """Those from outside of the project, on a line that has the pattern."""
        line = re.compile(rf"^(?=.*\b(?:import|from|require)\b).*(?:{pattern})".encode(), re.I | re.M)
        reader, paths = self.language.reader, self.language.paths
        for file in self.files_with("import", (path for path in paths if line.search(self._stored(path)))):
            for _, each in file.imports:
                if not (reader.is_standard(each.module) or reader.locate(each.module, file.path)):
                    yield each

    def scopes_named(self, name: str) -> list[Scope]:
        # A file that has the name only after a dot calls it, and does not define it.
        sought = re.escape(name.encode())
        defining = re.compile(sought + rb"(?<![\w.]" + sought + rb")\b|\." + sought + rb" *=")
        paths = (path for path in self.paths_with(name) if defining.search(self._stored(path)))
        return [scope for file in self.files_with(name, paths) for scope in file.scopes if scope.name == name]

    @cached_property
    def sizes(self) -> dict[str, int]:
        return {path: _size(self._root / path) for path in self.language.paths}

    @cached_property
    def _paths_by_word(self) -> dict[bytes, list[str]]:
        paths = defaultdict(list)
        for path in self.language.paths:
            for word in set(self._stored(path).translate(_WORDS_APART).split()):
                paths[word].append(path)
        return paths

    def _stored(self, path: str) -> bytes:
        try:
            with (self._root / path).open("rb") as file:
                stored = file.read() if (self._root / path).stat().st_size <= LARGEST_FILE else None
        except OSError as error:
            self._give_up(path, f"it cannot be opened: {error.strerror}")
            return b""
        if stored is None:
            self._give_up(path, f"it is larger than {LARGEST_FILE:,} bytes")
        return stored or b""

    def _read(self, path: str, *, outline: bool) -> Scope | None:
        try:
            return self.language.reader.read(File(path, decode(path, self._stored(path))), outline=outline)
        except (SyntaxError, UnicodeError, LookupError) as error:
            self._give_up(path, f"it is not text in the encoding that it declares: {error}")
        except RecursionError, MemoryError:
            self._give_up(path, "it is nested too deeply")
        except UnreadableError as error:
            self._give_up(path, str(error))
        return None

    def _complete(self, file: File, word: str) -> None:
        try:
            file.complete_with(word)
        except RecursionError:
            self._give_up(file.path, "it is nested too deeply")

    def _give_up(self, path: str, reason: str) -> None:
        self.unreadable[path] = Note(
            kind="unreadable", path=path, message=f"Left out, because {reason}. {UNREADABLE_REMEDY}"
        )


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return 0
