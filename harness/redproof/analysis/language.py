"""All that a language must supply: a `Reader` into the shared syntax, and a `Writer` of edits.

Tracing (`queues/`) and the defect classes (`defects/`) know no language beyond these two.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from redproof.analysis.files import File
from redproof.analysis.syntax import Call, Handler, Node, Placeholder, Scope, Statement
from redproof.model import Edit

Edits = tuple[Edit, ...]


class UnreadableError(Exception):
    """The message says why, and is shown after the file's name."""


class Reader(Protocol):
    def read(self, file: File, *, outline: bool) -> Scope:
        """Fills in `file` and returns its module; raises UnreadableError.

        An outline needs only the handlers that raise, with their statements and scopes.
        """

    def locate(self, module: str, importer: str) -> str | None:
        """The path of the project's file that an import names."""

    def submodule(self, module: str, name: str) -> str | None:
        """What to import if `name` is a module inside `module`; None if the language has no such thing."""

    def is_standard(self, module: str) -> bool:
        """Whether it comes with the language, as `builtins` does."""

    def is_builtin(self, name: str) -> bool:
        """Whether it needs no import."""


@dataclass(frozen=True)
class Code:
    """An expression as source text, where a plain `str` would stand for a string's characters."""

    text: str


class Writer(Protocol):
    """Every result compiles and needs no new import. `at` is the node in whose place the code will stand."""

    def literal(self, value: object, at: Node) -> Code:
        """Of a string, number, truth value, None or dict. A dict may hold `Code`."""

    def string(self, parts: Sequence[str | Code], at: Node) -> Code:
        """The parts in a row, each turned into a string."""

    def unique(self, at: Node) -> Code:
        """A string of letters, digits and hyphens that differs each time."""

    def random(self, at: Node) -> Code:
        """The same, from a source that an id is unlikely to use, and so a test is unlikely to have mocked."""

    def operand(self, node: Node) -> Code:
        """The node's text, safe to stand wherever a call can."""

    def with_argument(self, call: Call, place: Sequence[str], position: int | None, value: Code) -> Edits:
        """Passes a parameter that the call leaves out; further steps of `place` are keys inside it."""

    def with_entry(self, table: Node, key: str, value: Code) -> Edits:
        """Adds to a table, whether it is written out here or only named."""

    def characters(self, text: str, at: Placeholder) -> Code:
        """What makes a string read `text` where it has the placeholder."""

    def unawaited(self, call: Call) -> Edits:
        """No edits where the `await` makes no difference, or the compiler would miss it."""

    def dropped(self, statement: Statement) -> Edits: ...

    def renamed(self, function: Scope, suffix: str) -> Edits:
        """A function of a module gets a longer name, and can still be called by the old one."""

    def regardless(self, condition: Node, *, outcome: bool) -> Code:
        """Still evaluates the condition, and always has the same outcome."""

    def unserialisable(self, serialiser: str) -> Code:
        """A value that the serialiser of a queue profile refuses."""

    def logging(self, handler: Handler, *, swallow: bool) -> Edits:
        """The handler logs wherever it raises, and then returns or raises as before."""

    def caught(self, call: Call, statement: Statement, *, swallow: bool) -> Edits:
        """Puts the call, or its statement, in a new handler that logs any error and then returns or raises.

        Leaves the call's own text alone, so that edits inside it can be added.
        """


@dataclass(frozen=True)
class Language:
    # As in the `language` of a queue profile.
    name: str
    reader: Reader
    writer: Writer
    raise_keyword: str
    paths: tuple[str, ...]
    # The classes that get no mutants in this language, each with the reason.
    unmutated: Mapping[str, str] = field(default_factory=dict)
