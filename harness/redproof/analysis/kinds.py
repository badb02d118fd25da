"""What kind of thing a value is, and so which function a call reaches and who calls a function."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from redproof.analysis import syntax
from redproof.analysis.program import Program
from redproof.analysis.syntax import Call, Member, Node, Parameter, Scope
from redproof.analysis.values import External, Frame, Value, span
from redproof.analysis.walking import children, last_name

Kind = Scope | External

QUEUE_LIKE = re.compile(r"(^|_)q$|queue$|(pool|redis|arq|broker|docket|producer|scheduler|flow|jobs)$", re.I)
# Methods of so many things that the name says nothing about a receiver of unknown kind.
_EVERYDAY = {"add", "append", "push", "put", "send", "submit", "run", "call", "get", "set", "update", "start"}
# How many callers up, and across, to look for what an untyped parameter is given.
_FURTHEST_CALLER = 2
_MOST_CALLERS = 8


class Kinds:
    def __init__(
        self,
        program: Program,
        resolve: Callable[[Node, Frame | None], list[Value]],
        given_for: Callable[[Parameter, Call, Frame | None], list[Value]],
    ) -> None:
        self._program = program
        self._resolve = resolve
        self._given_for = given_for
        self._kinds: dict[tuple[Node, Frame | None], list[Kind]] = {}
        self._callers: dict[str, dict[Scope, list[Call]]] = {}
        self._methods: dict[str, list[Scope]] = {}
        self._callers_up = 0

    def of(self, node: Node, frame: Frame | None = None) -> list[Kind]:
        """The project's classes and functions, and the outside things, that it is, or that made it."""
        return list(dict.fromkeys(kind for value in self._resolve(node, frame) for kind in self._of(value)))

    def externals(self, node: Node) -> list[External]:
        """Also the outside classes that it extends, and the outside decorators that it has."""
        found: list[External] = []
        for kind in self.of(node):
            for each in self._lineage(kind) if isinstance(kind, Scope) else [kind]:
                found += [each] if isinstance(each, External) else self._decorators(each)
        return found

    def members(self, owner: Value, name: str) -> list[Node]:
        found: list[Node] = []
        for kind in self._of(owner):
            if isinstance(kind, Scope) and kind.kind == "class":
                holders = (each for each in self._lineage(kind) if isinstance(each, Scope))
                holder = next((each for each in holders if name in each.bindings), None)
                found += [node for node, _ in holder.bindings[name]] if holder else []
        return found

    def targets(self, call: Call) -> list[Scope]:
        """The project's functions that the call is known to reach, through interfaces too."""
        found: list[Scope] = []
        for value in self._resolve(call.callee, None):
            target = value.node
            if isinstance(target, Scope) and target.kind == "class":
                classes = (each for each in self._lineage(target) if isinstance(each, Scope))
                found += [each.constructor for each in classes if each.constructor][:1]
            elif isinstance(target, Scope) and target.abstract:
                found.append(target)
                found += [each for each in self.methods(target.name) if self._implements(each, target)]
            elif isinstance(target, Scope) and target.kind == "function":
                found.append(target)
        return found

    def callers(self, function: Scope) -> list[Call]:
        name = function.scope.name if function.scope.constructor is function else function.name
        if name not in self._callers:
            callers: dict[Scope, list[Call]] = defaultdict(list)
            self._callers[name] = callers
            for call in self._program.calls_named(name):
                for target in self.targets(call) or self._guessed(call):
                    callers[target].append(call)
        return self._callers[name].get(function, [])

    def methods(self, name: str) -> list[Scope]:
        if name not in self._methods:
            named = self._program.scopes_named(name)
            self._methods[name] = [each for each in named if each.scope.kind == "class" and not each.abstract]
        return self._methods[name]

    def _guessed(self, call: Call) -> list[Scope]:
        """The only method of this name, for a receiver of unknown kind."""
        if not isinstance(call.callee, Member) or self.of(call.callee.owner):
            return []
        if call.name in _EVERYDAY and not QUEUE_LIKE.search(last_name(call.callee.owner)):
            return []
        methods = self.methods(call.name)
        return methods if len(methods) == 1 and not methods[0].holds(call) else []

    def _implements(self, method: Scope, signature: Scope) -> bool:
        names = [[parameter.name for parameter in each.parameters] for each in (method, signature)]
        return names[0] == names[1] or signature.scope in self._lineage(method.scope)

    def _lineage(self, scope: Scope) -> list[Kind]:
        lineage: list[Kind] = [scope]
        for each in lineage:
            for base in each.bases if isinstance(each, Scope) else ():
                lineage += [kind for kind in self.of(base) if kind not in lineage]
        return lineage

    def _decorators(self, scope: Scope) -> list[External]:
        """Also those behind the project's own decorators, which apply them to what they return."""
        kinds = [kind for each in scope.decorators for kind in self.of(each)]
        for own in kinds:
            inner = (*own.returns, *own.decorators) if isinstance(own, Scope) else ()
            kinds += [kind for each in inner for kind in self.of(each) if kind not in kinds]
        return [kind for kind in kinds if isinstance(kind, External)]

    def _of(self, value: Value) -> list[Kind]:
        key = value.node, value.frame
        if key not in self._kinds:
            self._kinds[key] = []
            self._kinds[key] = list(self._find(*key))
        return self._kinds[key]

    def _find(self, node: Node, frame: Frame | None) -> Iterator[Kind]:
        match node:
            case Scope():
                yield node
            case External():
                if not self._program.language.reader.locate(node.module, node.file.path):
                    yield node
            case Parameter(kind="self"):
                yield node.scope.scope
            case syntax.Typed():
                named = [kind for each in node.types for kind in self.of(each)]
                yield from named or (self._injected(node) if isinstance(node, Parameter) else ())
            case Call():
                made = self.of(node.callee, frame)
                yield from (kind for kind in made if isinstance(kind, External) or kind.kind == "class")
            case Member():
                reader = self._program.language.reader
                yield from (
                    each for each in self.externals(node.owner) if not reader.is_standard(each.module)
                )
            case syntax.Element():
                for owner in self._resolve(node.owner, frame):
                    yield from self._of_elements(owner)
            case syntax.Text() | syntax.Table() | syntax.Items() | syntax.Mapped():
                yield External(*span(node), "builtins")

    def _of_elements(self, owner: Value) -> list[Kind]:
        """A language may annotate a container with the type of what it holds."""
        if not isinstance(owner.node, syntax.Table | syntax.Items):
            return self._of(owner) if isinstance(owner.node, syntax.Typed) else []
        held = (each.value if isinstance(each, syntax.Entry) else each for each in children(owner.node))
        return [kind for each in held for kind in self.of(each, owner.frame)]

    def _injected(self, parameter: Parameter) -> list[Kind]:
        if self._callers_up >= _FURTHEST_CALLER or parameter.scope.kind != "function":
            return []
        self._callers_up += 1
        try:
            return [
                kind
                for call in self.callers(parameter.scope)[:_MOST_CALLERS]
                for value in self._given_for(parameter, call, None)
                for kind in self._of(value)
            ]
        finally:
            self._callers_up -= 1
