"""Which calls hand a job to a queue library, or to a call that the settings declare to be one."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from redproof.analysis.files import File
from redproof.analysis.kinds import QUEUE_LIKE
from redproof.analysis.syntax import Call, Member, Node, Scope, Spread, Table
from redproof.analysis.tracer import Tracer, entry_key
from redproof.analysis.values import External, Frame, Value
from redproof.analysis.walking import last_name, walk
from redproof.model.errors import UsageError
from redproof.project.declarations import DeclaredQueue
from redproof.project.pins import Version
from redproof.queues import EnqueueCall, Profile, profiles

Place = tuple[str, ...]
Pinned = Callable[[str], Version | None]

_NAMED_QUEUE = re.compile(r"(queue|docket|flow_?producer)$", re.IGNORECASE)


@dataclass(frozen=True)
class Producer:
    """A call that enqueues, and how to read it."""

    call: Call
    profile: Profile
    shape: EnqueueCall
    id_place: Place | None
    declared: DeclaredQueue | None = None


def place(dotted: str | None) -> Place:
    return tuple(dotted.split(".")) if dotted else ()


def belongs(module: str, profile: Profile) -> bool:
    return _is_among(module, profile.packages)


def _is_among(module: str, packages: tuple[str, ...]) -> bool:
    return any(module == each or module.startswith((f"{each}.", f"{each}/")) for each in packages)


def preparation(tracer: Tracer, producer: Producer, frame: Frame | None = None) -> Value | None:
    """The earlier call that takes the options, for a library that has one."""
    chain = (each for node in walk(producer.call) for each in tracer.resolve(node, frame))
    return next(
        (each for each in chain if isinstance(each.node, Call) and each.node.name == producer.shape.via), None
    )


class Libraries:
    def __init__(self, tracer: Tracer, declared: Sequence[DeclaredQueue], pinned: Pinned) -> None:
        self._tracer = tracer
        self._program = tracer.program
        self._declared = declared
        self._of_the_language = [
            each.at(pinned(each.id.since[0]))
            if each.id.since and self._program.mentions(each.id.since[0])
            else each
            for each in profiles().values()
            if each.language == self._program.language.name
        ]
        self._namesakes: dict[tuple[str, str], bool] = {}
        # Calls whose trail has more steps than the stack has room for.
        self.too_deep: list[Call] = []

    @cached_property
    def used(self) -> list[Profile]:
        """Those that the project imports, or gives away by their words."""
        return [
            each
            for each in self._of_the_language
            if each in self.imported
            or (any(map(self._program.mentions, each.telltales)) and not self._is_imported(each.lookalikes))
        ]

    @cached_property
    def imported(self) -> list[Profile]:
        return [each for each in self._of_the_language if self._is_imported(each.packages)]

    @cached_property
    def adapters(self) -> dict[DeclaredQueue, list[Scope]]:
        return {each: self._functions(each.call) for each in self._declared}

    @cached_property
    def producers(self) -> dict[Call, Producer]:
        producers = {
            producer.call: producer
            for declared in self._declared
            for producer in self._declared_producers(declared)
        }
        adapters = {function for functions in self.adapters.values() for function in functions}
        methods = dict.fromkeys(name for each in self.used for shape in each.calls for name in shape.methods)
        for method in methods:
            for call in self._task_calls() if method == "__call__" else self._program.calls_named(method):
                is_new = call not in producers and adapters.isdisjoint(call.scope.outwards())
                try:
                    if is_new and (producer := self._producer(call, method)):
                        producers[call] = producer
                except RecursionError:
                    self.too_deep.append(call)
        return producers

    def tasks(self, profile: Profile) -> Iterator[tuple[Scope, Node]]:
        """The functions that the library's decorators make into tasks, each with its decorator."""
        names = (*profile.decorators, *self._own_decorators(profile))
        files = dict.fromkeys(file for word in names for file in self._program.files_with(word))
        for scope in (scope for file in files for scope in file.scopes):
            for decorator in (each for each in scope.decorators if last_name(each) in names):
                if self.is_from(decorator, profile) or self.is_from(scope, profile):
                    yield scope, decorator

    def is_from(self, node: Node, profile: Profile) -> bool:
        return any(belongs(each.module, profile) for each in self._tracer.kinds.externals(node))

    def _own_decorators(self, profile: Profile) -> list[str]:
        """The names of the project's functions and variables that may apply one of the library's."""
        names = list(profile.decorators)
        for name in names:
            for file in self._program.files_with(name):
                uses = (
                    call
                    for call in file.calls.get(name, ())
                    if name in names[len(profile.decorators) :] or self.is_from(call.callee, profile)
                )
                found = (each for call in uses for each in _holders(call))
                names += [each for each in dict.fromkeys(found) if each not in names]
        return names[len(profile.decorators) :]

    def _is_imported(self, packages: tuple[str, ...]) -> bool:
        words = (re.split(r"\W", package)[-1] for package in packages)
        files = (file for word in words for file in self._program.files_with(word))
        return any(_is_among(imported.module, packages) for file in files for _, imported in file.imports)

    def _task_calls(self) -> Iterator[Call]:
        for profile in self.used:
            if any("__call__" in shape.methods for shape in profile.calls):
                for task, _ in self.tasks(profile):
                    yield from self._tracer.kinds.callers(task)

    def _producer(self, call: Call, method: str) -> Producer | None:
        if method != "__call__" and not all(each.abstract for each in self._tracer.kinds.targets(call)):
            return None
        fitting = [
            Producer(call, profile, shape, (*place(shape.options), shape.id) if shape.id else None)
            for profile in sorted(self.used, key=lambda profile: not _imports(call.file, profile))
            for shape in profile.calls
            if method in shape.methods and _fits(call, shape)
        ]
        if (
            len(call.arguments) > 1
            and any(producer.shape.each for producer in fitting)
            and self._takes_table(call)
        ):
            fitting.sort(
                key=lambda producer: not producer.shape.each
            )  # a flow with options, and not a named job
        fitting.sort(
            key=lambda producer: bool(producer.shape.via) and not preparation(self._tracer, producer)
        )
        receiver = (
            call.callee.owner if isinstance(call.callee, Member) and method != "__call__" else call.callee
        )
        certain = (producer for producer in fitting if self.is_from(receiver, producer.profile))
        likely = (producer for producer in fitting if self._is_likely(producer, receiver))
        return next(certain, None) or next(likely, None)

    def _is_likely(self, producer: Producer, receiver: Node) -> bool:
        """For a receiver that cannot be traced to the library."""
        call, shape, kinds = producer.call, producer.shape, self._tracer.kinds
        origins = kinds.externals(receiver)
        standard = [each for each in origins if self._program.language.reader.is_standard(each.module)]
        is_interface = any(isinstance(kind, Scope) and kind.kind == "class" for kind in kinds.of(receiver))
        if receiver is call.callee or (origins and standard == origins and not is_interface):
            return False
        if any(_is_among(each.module, producer.profile.lookalikes) for each in origins):
            return False
        name = last_name(receiver)
        is_queue_like = bool(QUEUE_LIKE.search(name))
        if len(standard) < len(origins) and not is_queue_like and call.name not in producer.profile.telltales:
            return False
        if shape.common:
            if self._names_id(producer):
                return is_queue_like or shape.id in producer.profile.telltales
            is_bare = shape.each is not None or shape.via is not None or not shape.required
            return not is_bare and bool(_NAMED_QUEUE.search(name)) and not kinds.methods(call.name)
        passes_options = self._names_id(producer) or any(
            isinstance(each, Spread) for each in call.keywords.entries
        )
        return (
            not self._has_namesakes(call.name, producer.profile)
            or (call.scope.function.name == call.name and (is_queue_like or passes_options))
            or (is_queue_like and _imports(call.file, producer.profile))
        )

    def _takes_table(self, call: Call) -> bool:
        return any(isinstance(each.node, Table) for each in self._tracer.resolve(call.arguments[0]))

    def _has_namesakes(self, method: str, profile: Profile) -> bool:
        """Whether the project has methods of this name, other than in subclasses of the library's."""
        if (method, profile.name) not in self._namesakes:
            owners = (each.scope for each in self._tracer.kinds.methods(method))
            self._namesakes[method, profile.name] = not all(self.is_from(each, profile) for each in owners)
        return self._namesakes[method, profile.name]

    def _names_id(self, producer: Producer) -> bool:
        values = (each.node for node in walk(producer.call) for each in self._tracer.resolve(node))
        tables = (node for node in values if isinstance(node, Table))
        return any(
            entry_key(entry) == (producer.shape.id or "") for table in tables for entry in table.entries
        )

    def _functions(self, dotted: str) -> list[Scope]:
        def full_name(scope: Scope) -> str:
            module = scope.file.path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")
            return f".{module}.{scope.qualified}"

        named = self._program.scopes_named(dotted.rpartition(".")[2])
        return [scope for scope in named if full_name(scope).endswith(f".{dotted}")]

    def _declared_producers(self, declared: DeclaredQueue) -> Iterator[Producer]:
        if declared.contract not in profiles():
            raise UsageError(
                f"the queue `{declared.call}` names the unknown contract `{declared.contract}`;"
                f" the valid ones are {', '.join(profiles())}"
            )
        profile = profiles()[declared.contract]
        kinds = self._tracer.kinds
        for function in self.adapters[declared]:
            shape = _declared_shape(declared, profile.calls[0], function)
            for call in kinds.callers(function):
                yield Producer(call, profile, shape, _declared_id(declared, shape), declared)
        if not self.adapters[declared]:
            shape = _declared_shape(declared, profile.calls[0], None)
            for call in self._program.calls_named(declared.call.rpartition(".")[2]):
                if any(_is_named(each, call, declared.call) for each in kinds.externals(call.callee)):
                    yield Producer(call, profile, shape, _declared_id(declared, shape), declared)


def _holders(call: Call) -> Iterator[str]:
    """The name of the outermost function around the call, or of the global that keeps its result."""
    *inner, module = call.scope.outwards()
    yield from [scope.name for scope in inner if scope.kind == "function"][-1:]
    if call.scope is module:
        yield from (
            name for name, bound in module.bindings.items() if any(_keeps(each, call) for each, _ in bound)
        )


def _keeps(value: Node, call: Call) -> bool:
    return not isinstance(value, Scope) and value.holds(call)


def _is_named(external: External, call: Call, dotted: str) -> bool:
    return dotted in (f"{external.module}.{external.name}", f"{external.module}.{external.name}.{call.name}")


def _declared_id(declared: DeclaredQueue, shape: EnqueueCall) -> Place | None:
    return place(declared.id) or ((*place(shape.options), shape.id) if shape.id else None)


def _declared_shape(declared: DeclaredQueue, usual: EnqueueCall, function: Scope | None) -> EnqueueCall:
    """The contract's own call, with the function's names for its parameters."""
    own = usual.parameters
    if function:
        own = tuple(
            each.name for each in function.parameters if each.kind == "plain" and each.position is not None
        )
    renamed = {old: new for old, new in zip(usual.parameters, own, strict=False) if old not in own}
    options = (
        declared.options or ".".join(place(declared.id)[:-1]) or renamed.get(usual.options, usual.options)
    )
    task = declared.task or renamed.get(usual.task or "", usual.task)
    return replace(usual, parameters=own, options=options, task=task, via=None)


def _imports(file: File, profile: Profile) -> bool:
    return any(belongs(imported.module, profile) for _, imported in file.imports)


def _fits(call: Call, shape: EnqueueCall) -> bool:
    passed = (*call.arguments, *call.keywords.entries)
    named = sum(entry_key(entry) in shape.parameters for entry in call.keywords.entries)
    return len(call.arguments) + named >= shape.required or any(isinstance(each, Spread) for each in passed)
