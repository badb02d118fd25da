"""The generic mutants of one file."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import libcst as cst

from redproof.analysis.program import UNREADABLE_REMEDY
from redproof.discover.generic.changes import Change, effect, narrowest_change, summary
from redproof.discover.generic.layout import Layout, Place
from redproof.discover.generic.limits import check_limits
from redproof.discover.generic.noise import Noise
from redproof.discover.generic.pragmas import Pragmas, lines_matching
from redproof.discover.generic.table import Operator, operators_for
from redproof.discover.generic.viability import compiles
from redproof.model import GENERIC, Discovery, Edit, Mutant, Note
from redproof.project.mutmut_settings import MutmutSettings
from redproof.project.sources import decode, mutant_id

# Any change to the arguments of these is a TypeError, which tells nothing about the tests.
_STRICT_BUILTINS = ("len", "isinstance")
_FORMATTING = re.compile(r"[\s'\"]+")
_ALL_BUT_WORDS = re.compile(r"#.*|[^\w#]+")
_IDENTIFYING_BYTES = 400


def file_mutants(root: Path, path: str, settings: MutmutSettings) -> Discovery:
    try:
        source = decode(path, (root / path).read_bytes())
        check_limits(source.text)
        layout = Layout(cst.parse_module(source.text), source)
        pragmas = Pragmas(layout)
        mutants = tuple(_mutants(path, layout, _changes(layout, pragmas.lines, settings)))
    except (OSError, SyntaxError, ValueError, RecursionError, cst.ParserSyntaxError) as error:
        return Discovery(
            notes=(Note(kind="unreadable", path=path, message=f"Left out: {error}. {UNREADABLE_REMEDY}"),)
        )
    notes = (
        Note(kind="suppression", path=path, line=line, message=f"`no mutate {form}` is not one of a pair")
        for line, form in pragmas.unpaired.items()
    )
    return Discovery(mutants=mutants, notes=tuple(notes))


def _mutants(path: str, layout: Layout, changes: Iterator[Change]) -> Iterator[Mutant]:
    effects = set()
    seen: Counter[tuple[str, ...]] = Counter()
    for change in changes:
        start, end, text = outcome = effect(layout, change)
        if (start == end and not text) or outcome in effects or not compiles(layout, change):
            continue
        effects.add(outcome)
        place = layout.places[change.node]
        said = summary(layout, change)
        identity = (place.function, _statement_words(layout, place), _FORMATTING.sub("", said))
        seen[identity] += 1
        yield Mutant(
            id=mutant_id(path, GENERIC, *identity, seen[identity]),
            defect=GENERIC,
            path=path,
            line=layout.line_at(change.start),
            function=place.function,
            summary=said,
            edits=(Edit(path, change.start, change.end, change.text),),
        )


def _changes(layout: Layout, protected: set[int], settings: MutmutSettings) -> Iterator[Change]:
    noise = Noise(layout)
    matching = set(lines_matching(layout, settings.do_not_mutate_patterns))
    protected = protected | matching
    skipped = {layout.places[node] for node in noise.trees}
    for node, place in layout.places.items():
        matched = matching and isinstance(node, cst.BaseExpression) and layout.line(node) in matching
        if matched or place.parent in skipped:
            skipped.add(place)
        operators = operators_for(type(node), settings.disable_mutation_types)
        if not operators or place in skipped or (protected and layout.line(node) in protected):
            continue
        for mutated in _mutated(node, operators):
            change = narrowest_change(layout, node, mutated)
            touches_protected = protected and not protected.isdisjoint(_lines(layout, change))
            if change.node not in noise.wording and not touches_protected:
                yield change


def _lines(layout: Layout, change: Change) -> range:
    if isinstance(change.node, cst.Arg):
        return layout.lines(layout.span(change.node)[0], layout.outer_span(change.node.value)[1])
    return layout.lines(change.start, change.end)


def _mutated(node: cst.CSTNode, operators: tuple[Operator, ...]) -> Iterator[cst.CSTNode]:
    if type(node) is cst.Call and type(node.func) is cst.Name and node.func.value in _STRICT_BUILTINS:
        return
    for operator in operators:
        try:
            for mutated in operator.mutate(node):
                if not _equal_numbers(node, mutated):
                    yield mutated
        except ValueError, cst.CSTValidationError:
            continue  # An integer too long to print, or libcst wants one more space.


def _equal_numbers(old: cst.CSTNode, new: cst.CSTNode) -> bool:
    if type(old) is cst.Float or type(old) is cst.Imaginary:
        return isinstance(new, cst.Float | cst.Imaginary) and old.evaluated_value == new.evaluated_value
    return False


def _statement_words(layout: Layout, place: Place) -> str:
    """Keeps an id apart from the same change in another statement, whatever the formatting."""
    for each in place.lineage():
        if cst.BaseSmallStatement in type(each.node).__mro__:
            start, end = layout.span(each.node)
            return _ALL_BUT_WORDS.sub("", layout.text(start, min(end, start + _IDENTIFYING_BYTES)))[:60]
    return ""
