"""Follows an expression through variables, imports, fields, tables and calls, to what it may be."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import islice

from redproof.analysis import syntax
from redproof.analysis.files import File
from redproof.analysis.kinds import Kinds
from redproof.analysis.names import bound_to
from redproof.analysis.program import Program
from redproof.analysis.syntax import Call, Entry, Node, Parameter, Scope, Spread, Table, Text
from redproof.analysis.values import Absent, External, Frame, Unknown, Value, given, is_nothing, span, unknown

# These keep tracing linear on code that branches or calls without end.
_MOST_VALUES = 24
_DEEPEST_CALL = 8


class Tracer:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.kinds = Kinds(program, self.resolve, self.given_for)
        self._known: dict[tuple[Node, Frame | None], list[Value]] = {}
        self._entries: dict[tuple[Node, Frame | None, str], list[Value]] = {}

    def resolve(self, node: Node, frame: Frame | None = None) -> list[Value]:
        """Where the trail ends, it gives the last expression on it."""
        if (node, frame) not in self._known:
            self._known[node, frame] = []  # what a definition that refers to itself sees
            found = list(islice(dict.fromkeys(self._follow(node, frame)), _MOST_VALUES))
            self._known[node, frame] = found or [Value(node, frame)]
        return self._known[node, frame]

    def used(self, node: Node, frame: Frame | None) -> list[Value]:
        return [value.used_at(node) for value in self.resolve(node, frame)]

    def argument(self, call: Call, frame: Frame | None, name: str, position: int | None) -> list[Value]:
        named = self._entry(Value(call.keywords, frame), name)
        if position is not None and not any(entry_key(each) == name for each in call.keywords.entries):
            for index, item in enumerate(self._flattened(call.arguments, frame)):
                if isinstance(item.node, Unknown):
                    return [item, *named]
                if index == position:
                    return self.used(item.node, item.frame)
        absent = Value(Absent(*span(call), call, (name,), position), frame)
        return named if given(named) and not any(map(is_nothing, named)) else [*named, absent]

    def given_for(self, parameter: Parameter, call: Call, frame: Frame | None) -> list[Value]:
        whole = self.argument(call, frame, parameter.name, parameter.position)
        return reduce(self.inside, parameter.keys, whole)

    def inside(self, holders: Iterable[Value], key: str) -> list[Value]:
        """What tables hold under a key."""
        found: list[Value] = []
        holders = list(holders)
        for holder in (*given(holders), *holders):
            node = holder.node
            if isinstance(node, Table):
                found += self._entry_once(holder, key)
                if node.form != "keywords" and holder.use and not _has(node, key):
                    found.append(
                        Value(Absent(*span(holder.use), holder.use, (key,), in_table=True), holder.frame)
                    )
            elif isinstance(node, Absent):
                found.append(Value(replace(node, place=(*node.place, key)), None))
            elif not is_nothing(holder) and (type(node) is not syntax.Typed or len(holders) == 1):
                found.append(unknown(holder))
        return list({_identity(value): value for value in found}.values())

    def items(self, node: Node, frame: Frame | None) -> list[Value]:
        """The unresolved items of a list. An `Unknown` stands for any number of them."""
        found: list[Value] = []
        for value in given(self.resolve(node, frame)):
            found += self.items_of(value)
        return found

    def items_of(self, value: Value) -> list[Value]:
        node = value.node
        if isinstance(node, syntax.Items):
            return list(self._flattened(node.items, value.frame))
        if isinstance(node, syntax.Mapped):
            return [
                Value(result, Frame(node.function, item, value.frame))
                for item in self.items(node.items, value.frame)
                for result in node.function.returns
            ]
        return [unknown(value)]

    def _flattened(self, nodes: Iterable[Node], frame: Frame | None) -> Iterator[Value]:
        for node in nodes:
            yield from self.items(node.value, frame) if isinstance(node, Spread) else [Value(node, frame)]

    def _entry_once(self, table: Value, key: str) -> list[Value]:
        """A table that is spread into itself, as in a loop, adds nothing the second time."""
        sought = table.node, table.frame, key
        if sought not in self._entries:
            self._entries[sought] = []
            self._entries[sought] = self._entry(table, key)[:_MOST_VALUES]
        return self._entries[sought]

    def _entry(self, table: Value, key: str) -> list[Value]:
        assert isinstance(table.node, Table)
        entries = table.node.entries[::-1]
        if table.node.form == "keywords" and _has(table.node, key):
            entries = tuple(entry for entry in entries if isinstance(entry, Entry))
        found: list[Value] = []
        for entry in entries:
            if isinstance(entry, Entry):
                if entry.key == key:
                    return found + self.used(entry.value, table.frame)
                continue
            inner = self.inside(self.used(entry.value, table.frame), key)
            # The table itself is a better place to add a key than one that is spread into it.
            found += [each for each in inner if not _is_absent_from(each, entry)]
            if inner and not any(isinstance(each.node, Absent | Unknown) for each in inner):
                break
        return found

    def _follow(self, node: Node, frame: Frame | None) -> Iterator[Value]:
        match node:
            case syntax.Name():
                bound = bound_to(node)
                yield from self._all(bound, frame) if bound else self._from_afar(node)
            case Scope():
                node.file.complete(node)
            case Parameter():
                yield from self._passed(node, frame)
            case syntax.Import():
                yield from self._imported(node, node.module, node.name)
            case syntax.Member():
                yield from self._member(node, frame)
            case syntax.Choice():
                for option in node.options:
                    values = (self.used if len(node.options) > 1 else self.resolve)(option, frame)
                    yield from values
                    if node.fallback and all(isinstance(each.node, Text | Table) for each in values):
                        break
            case syntax.Formatted():
                match [each.node for each in given(self.resolve(node.template, frame))]:
                    case [Text(literal=str()) as template]:
                        yield Value(node.fill(template), frame)
                    case _:
                        yield from self.resolve(node.unfilled, frame)
            case Call():
                yield from self._returned(node, frame)

    def _all(self, nodes: Iterable[Node], frame: Frame | None) -> Iterator[Value]:
        for node in nodes:
            yield from self.resolve(node, None if node.scope.kind == "module" else frame)

    def _from_afar(self, name: syntax.Name) -> list[Value]:
        if self.program.language.reader.is_builtin(name.name):
            return [Value(External(*span(name), "builtins", name.name), None)]
        return list(self._all(self._through_stars(name.file, name.name), None))

    def _through_stars(self, file: File, name: str) -> list[Node]:
        files = [file]
        for each in files:
            for _, star in each.imports:
                module = self._module(star, star.module) if star.name == "*" else None
                if module and name in module.bindings:
                    return [node for node, _ in module.bindings[name]]
                files += [module.file] if module and module.file not in files else []
        return []

    def _module(self, at: Node, module: str) -> Scope | None:
        path = self.program.language.reader.locate(module, at.file.path)
        return self.program.module(path) if path else None

    def _imported(self, at: Node, module: str, name: str | None) -> list[Value]:
        found = self._module(at, module)
        if name is None:
            return [Value(External(*span(at), module), None), *([Value(found, None)] if found else [])]
        bound = [node for node, _ in found.bindings.get(name, ()) if node is not at] if found else []
        if found and (bound := bound or self._through_stars(found.file, name)):
            return list(self._all(bound, None))
        inner = self.program.language.reader.submodule(module, name)
        if inner and self._module(at, inner):
            return self._imported(at, inner, None)
        return [] if found else [Value(External(*span(at), module, name), None)]

    def _passed(self, parameter: Parameter, frame: Frame | None) -> list[Value]:
        frames = frame.outwards() if frame else ()
        binding = next((each for each in frames if each.function is parameter.scope), None)
        if binding is None or parameter.kind == "self":
            return []
        call, outer = binding.source, binding.outer
        if isinstance(call, Value):
            is_known = not isinstance(call.node, Unknown) and not parameter.position
            return reduce(self.inside, parameter.keys, self.used(call.node, call.frame)) if is_known else []
        if parameter.kind == "keywords":
            absent = Absent(*span(call), call, ())
            return [Value(call.keywords, outer), Value(absent, outer)]
        if parameter.kind == "rest":
            skipped = parameter.position or 0
            spreads = [index for index, each in enumerate(call.arguments) if isinstance(each, Spread)]
            return [Value(syntax.Items(*span(call), call.arguments[min([skipped, *spreads]) :]), outer)]
        values = self.given_for(parameter, call, outer)
        if parameter.default and any(isinstance(value.node, Absent) for value in values):
            values = [*values, *self.resolve(parameter.default)]
        typed = syntax.Typed(*span(parameter), parameter.types, closed=parameter.closed)
        annotation = [Value(typed, None)] if typed.types or typed.closed else []
        return values + annotation if given(values) else values

    def _member(self, node: syntax.Member, frame: Frame | None) -> Iterator[Value]:
        owners = self.resolve(node.owner, frame)
        for owner in owners:
            holder = owner.node
            if isinstance(holder, External):
                if holder.name:
                    yield Value(External(*span(node), holder.module, f"{holder.name}.{node.name}"), None)
                else:
                    yield from self._imported(holder, holder.module, node.name)
            elif isinstance(holder, Table | Absent):
                yield from self.inside([owner], node.name)
            elif isinstance(holder, Parameter) and holder.kind == "keywords":
                yield unknown(owner)
            elif isinstance(holder, Text) and node.name == "value":  # of an enumeration's member
                yield owner
            else:
                yield from self._field(owner, node.name)

    def _field(self, owner: Value, name: str) -> Iterator[Value]:
        frame = None
        if isinstance(made := owner.node, Call):
            for kind in self.kinds.of(made.callee, owner.frame):
                if isinstance(kind, Scope) and kind.constructor:
                    frame = Frame(kind.constructor, made, owner.frame)
                elif isinstance(kind, Scope) and kind.kind == "class" and name in kind.bindings:
                    # A record, whose constructor takes its fields in order.
                    yield from given(self.argument(made, owner.frame, name, list(kind.bindings).index(name)))
        for value in self._all(self.kinds.members(owner, name), frame):
            found = value.node
            yield from (
                self._all(found.returns, None) if isinstance(found, Scope) and found.getter else [value]
            )

    def _returned(self, call: Call, frame: Frame | None) -> Iterator[Value]:
        active = [each.function for each in frame.outwards()] if frame else []
        if len(active) >= _DEEPEST_CALL:
            return
        for callee in self.resolve(call.callee, frame):
            function = callee.node
            if isinstance(function, Scope) and function.kind != "class" and function not in active:
                yield from self._all(function.returns, Frame(function, call, frame))


def entry_key(entry: Entry | Spread) -> str | None:
    return entry.key if isinstance(entry, Entry) else None


def _has(table: Table, key: str) -> bool:
    return any(entry_key(entry) == key for entry in table.entries)


def _is_absent_from(value: Value, spread: Spread) -> bool:
    return isinstance(value.node, Absent) and spread.holds(value.node.holder)


def _identity(value: Value) -> object:
    node = value.node
    if isinstance(node, Absent):
        return node.holder, node.place
    return node.holder if isinstance(node, Unknown) else value
