"""The catalogue on the terminal: the list of classes, and one in full."""

from collections.abc import Sequence

from redproof.model import DefectClass, Entry
from redproof.report.catalogue import facts, listings
from redproof.report.terminal.screen import DIFF_STYLES, screen


def print_catalogue(classes: Sequence[DefectClass]) -> None:
    width = max(len(each.name) for each in classes)
    with screen() as out:
        for each in classes:
            out.line(
                (each.name.ljust(width), "bold"), ("  gated  " if each.gated else " " * 9, "dim"), each.title
            )
        out.heading(("`redproof explain CLASS` tells a class's story, with its remedy and examples.", "dim"))


def print_entry(entry: Entry) -> None:
    defect = entry.defect
    with screen() as out:
        out.heading(f"{defect.name}  {defect.title}", ("  gated" if defect.gated else "  not gated", "dim"))
        out.prose(defect.story)
        for label, text in facts(entry):
            out.heading(label)
            out.prose(text)
        for caption, lines in (each for example in entry.examples for each in listings(example)):
            out.heading(caption)
            for line in lines:
                out.line((f"  {line}".rstrip(), DIFF_STYLES.get(line[0], "")))
