"""Shared nodes, with what the writer must know about their TypeScript form."""

from dataclasses import dataclass
from typing import Literal

from redproof.analysis import syntax
from redproof.model import Edit


@dataclass(slots=True, eq=False, repr=False)
class Function(syntax.Scope):
    is_async: bool = False
    # The declared type of its result, without `Promise<>`; None if it declares none.
    result: str | None = None
    # A `return` in it has a value.
    gives_value: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Statement(syntax.Statement):
    # "body" is an arrow function's expression; "declaration" gives one name or pattern a value.
    form: Literal["plain", "return", "declaration", "body"] = "plain"
    # What is thrown, returned or declared, with its brackets and casts.
    operand: syntax.Node | None = None
    # For a raise that calls `next(error)` or `Promise.reject(error)`, what it calls.
    relay: syntax.Node | None = None
    # It stands without braces, as after `if (x)`.
    is_bare: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Call(syntax.Call):
    # The end of its last argument, with that one's brackets and casts.
    last_end: int = 0
    # The whole expression that `awaited` is the start of.
    awaiting: syntax.Node | None = None


@dataclass(slots=True, eq=False, repr=False)
class Shorthand(syntax.Name):
    """The name in `{ name }`, which is the key as well."""

    def replaced(self, text: str) -> Edit:
        return self.file.edit(self.start, self.end, f"{self.name}: {text}")
