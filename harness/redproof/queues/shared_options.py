"""Where a library's options are set for more than one job: on a queue, a worker or a task."""

from collections.abc import Iterator
from dataclasses import dataclass

from redproof.analysis.syntax import Call, Constant, Entry, Member, Node, Scope, Table, Text
from redproof.analysis.tracer import Tracer
from redproof.analysis.values import Unknown, Value, given, literal_of
from redproof.analysis.walking import last_name
from redproof.queues import Profile
from redproof.queues.enqueues import Enqueue
from redproof.queues.libraries import Libraries

_DEFAULTS = "defaultJobOptions"
# NestJS takes the options that this function returns.
_FACTORY = "useFactory"


@dataclass(frozen=True)
class Setting:
    value: Value
    # The name of the task or of the queue that it is for; None if it is for all, or cannot be told.
    task: str | None = None
    queue: str | None = None


class SharedOptions:
    def __init__(self, tracer: Tracer, libraries: Libraries) -> None:
        self._tracer = tracer
        self._libraries = libraries
        self._settings: dict[tuple[str, str], list[Setting]] = {}

    def in_force(self, enqueue: Enqueue, key: str) -> list[Value]:
        """The job's own option, or else its task's, or else its queue's or worker's."""
        own = given(enqueue.option(key)) if enqueue.profile.retention.per_job else []
        if own := [each for each in own if not isinstance(each.node, Unknown)]:
            return own
        settings = self.all(enqueue.profile, key)
        task = (enqueue.task_name or "").rpartition(".")[2]
        queue = self._queue_name(enqueue) if settings else None
        general = [each for each in settings if not each.task and (not queue or each.queue in (None, queue))]
        general = [each for each in general if queue and each.queue] or general
        return [each.value for each in [each for each in settings if each.task == task] or general]

    def all(self, profile: Profile, key: str) -> list[Setting]:
        if (profile.name, key) not in self._settings:
            self._settings[profile.name, key] = list(self._find(profile, key))
        return self._settings[profile.name, key]

    def frees_id(self, profile: Profile, key: str, value: Value) -> bool:
        """Node's `Worker` reads only a table: there, `true` and `0` keep every job."""
        retention = profile.retention
        if repr(written_value(value.node)) not in map(repr, retention.frees):
            return False
        needs_table = retention.as_tables and profile.language == self._tracer.program.language.name
        workers = self.made(profile, retention.workers) if needs_table else ()
        return isinstance(value.node, Table) or not any(value in self._passed(call, key) for call in workers)

    def made(self, profile: Profile, names: tuple[str, ...]) -> Iterator[Call]:
        """The calls of these functions and classes of the library."""
        calls = (call for name in names for call in self._tracer.program.calls_named(name, anywhere=True))
        return (call for call in calls if self._libraries.is_from(call.callee, profile))

    def worker_classes(self, profile: Profile) -> Iterator[Scope]:
        """Classes whose attributes configure a worker, as arq's do."""
        marker = profile.retention.worker_attribute
        for file in self._tracer.program.files_with(marker) if marker else ():
            for scope in file.scopes:
                if scope.kind == "class" and (marker in scope.bindings or "Worker" in scope.name):
                    yield scope

    def _find(self, profile: Profile, key: str) -> Iterator[Setting]:
        if not self._tracer.program.mentions(key):
            return
        retention = profile.retention
        for call in self.made(profile, retention.queues + retention.workers):
            queue = self._first_string(call) if retention.queues else None
            for table in self._tables(call):
                named = queue or (
                    literal_of(self._tracer.inside([table], "name")) if retention.queues else None
                )
                yield from (Setting(value, queue=named) for value in self._held([table], key))
        for call in self.made(profile, retention.tasks):
            task = literal_of(self._tracer.argument(call, None, "name", None)) or self._first_string(call)
            task = task or (last_name(call.arguments[0]) if call.arguments else "")
            yield from (Setting(value, task=task.rpartition(".")[2]) for value in self._passed(call, key))
        for function, decorator in self._libraries.tasks(profile):
            if isinstance(decorator, Call):
                yield from (Setting(value, task=function.name) for value in self._passed(decorator, key))
        for scope in self.worker_classes(profile):
            for node, _ in scope.bindings.get(key, ()):
                yield from map(Setting, given(self._tracer.used(node, None)))

    def _passed(self, call: Call, key: str) -> list[Value]:
        return self._held(self._tables(call), key)

    def _tables(self, call: Call) -> list[Value]:
        """The keywords, and any table among the arguments."""
        tracer = self._tracer
        named = [entry.value for entry in call.keywords.entries if isinstance(entry, Entry)]
        values = (each for node in (*call.arguments, *named, call.keywords) for each in tracer.resolve(node))
        return [each for each in values if isinstance(each.node, Table)]

    def _held(self, tables: list[Value], key: str) -> list[Value]:
        tracer = self._tracer
        factories = (each.node for each in tracer.inside(tables, _FACTORY))
        results = (node for each in factories if isinstance(each, Scope) for node in each.returns)
        tables = tables + [each for node in results for each in tracer.resolve(node)]
        found = given(tracer.inside(tables + tracer.inside(tables, _DEFAULTS), key))
        return [each for each in found if not isinstance(each.node, Unknown)]

    def _first_string(self, call: Call, made: Value | None = None) -> str | None:
        frame = made.frame if made else None
        return literal_of(self._tracer.resolve(call.arguments[0], frame)) if call.arguments else None

    def _queue_name(self, enqueue: Enqueue) -> str | None:
        if enqueue.producer.shape.each and (
            own := literal_of(self._tracer.inside([enqueue.job], "queueName"))
        ):
            return own
        callee = enqueue.producer.call.callee
        made = given(self._tracer.resolve(callee.owner, enqueue.frame)) if isinstance(callee, Member) else []
        return self._first_string(made[0].node, made[0]) if made and isinstance(made[0].node, Call) else None


def written_value(node: Node) -> object:
    """The constant, or the table of constants, that a node spells out; else the node."""
    if isinstance(node, Table) and node.entries:
        return {each.key: written_value(each.value) for each in node.entries if isinstance(each, Entry)}
    if isinstance(node, Text) and node.literal is not None:
        return node.literal
    return node.value if isinstance(node, Constant) else node
