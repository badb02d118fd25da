"""Makes other people's text safe to show, and counts things in English."""

import re

import msgspec

# Control characters, marks that reorder what is shown, and what XML or UTF-8 cannot hold.
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    if text.isprintable():
        return text
    return _INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def encoded(value: object) -> msgspec.Raw:
    """One item of a long JSON list. As text it takes a fraction of the memory of its objects."""
    return msgspec.Raw(msgspec.json.encode(value))


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def one_line(text: str, limit: int = 500) -> str:
    return visible(clipped(text, limit)).replace("\n", " ").replace("\t", " ")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def code_spans(text: str) -> list[tuple[str, bool]]:
    """The pieces of `text`, each with whether it stood between single backticks."""
    pieces = re.split(r"(?<!`)`([^`]+)`(?!`)", text)
    return [(piece, number % 2 == 1) for number, piece in enumerate(pieces)]
