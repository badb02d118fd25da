"""The catalogue's wording, and its page in the manual."""

import difflib
from collections.abc import Iterator, Sequence

from redproof.model import Entry, Illustration

_INTRODUCTION = """# Defect classes

`redproof explain CLASS` prints the same as this page. Each example is also a test: the mutant causes the
fault, and the twin does not. [queues.md](queues.md) says which libraries a class applies to, and how to name
your own alerts, claims and transactions.

This page is made from the class files: `UPDATE_DOCS=1 pytest tests/lint/test_explain.py` writes it.
"""


def facts(entry: Entry) -> Iterator[tuple[str, str]]:
    yield "Remedy", entry.defect.remedy
    if entry.examples or entry.twin:
        yield "Twin", entry.twin or "None, so any red test is a guard."
    if entry.lint:
        yield "Lint", entry.lint


def listings(example: Illustration) -> Iterator[tuple[str, list[str]]]:
    """Each under its caption, with a sign at the start of every line."""
    if not example.mutant:
        yield f"Left alone: {example.title}", _changes(example.code, example.code)
        return
    yield example.title, _changes(example.code, example.mutant)
    if example.twin:
        lines = _changes(example.code, example.twin)
        changed = [place for place, line in enumerate(lines) if line[0] != " "]
        yield "Its twin", lines[max(changed[0] - 1, 0) : changed[-1] + 2]
    if example.guard:
        yield "A test that catches it", _changes(example.guard, example.guard)


def manual_page(entries: Sequence[Entry]) -> str:
    lines = [_INTRODUCTION, "| Class | Defect | Gated by default | Linted |", "|---|---|---|---|"]
    for entry in entries:
        name, marks = entry.defect.name, ("yes" if each else "" for each in (entry.defect.gated, entry.lint))
        lines.append(f"| [`{name}`](#{name}) | {entry.defect.title} | {' | '.join(marks)} |")
    for entry in entries:
        lines += ["", f"## {entry.defect.name}", "", entry.defect.story, ""]
        lines += (f"- **{label}:** {text}" for label, text in facts(entry))
        for caption, code in (each for example in entry.examples for each in listings(example)):
            lines += ["", f"{caption}:", "", "```diff", *map(str.rstrip, code), "```"]
    return "\n".join(lines) + "\n"


def _changes(old: str, new: str) -> list[str]:
    before, after = old.splitlines(), new.splitlines()
    lines = []
    for tag, start, end, new_start, new_end in difflib.SequenceMatcher(None, before, after).get_opcodes():
        lines += [f"{' ' if tag == 'equal' else '-'} {line}" for line in before[start:end]]
        lines += [f"+ {line}" for line in after[new_start:new_end] if tag != "equal"]
    return lines
