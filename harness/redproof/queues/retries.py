"""What makes a failed job run again: a number of attempts, and a processor that lets its error out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from redproof.analysis.syntax import Call, Constant, Handler, Node, Scope
from redproof.analysis.tracer import Tracer
from redproof.analysis.values import Value, given, literal_of
from redproof.analysis.walking import last_name, walk
from redproof.queues import Profile
from redproof.queues.enqueues import Enqueue
from redproof.queues.libraries import Libraries
from redproof.queues.shared_options import SharedOptions

_ASKS_FOR_RETRY = re.compile(r"[Rr]etry(Task)?")


@dataclass(frozen=True)
class Attempts:
    profile: Profile
    # The option's whole value, and the number in it: they differ in `Retry(max=3)`.
    option: Node
    number: Node
    count: int


class Retries:
    def __init__(
        self, tracer: Tracer, libraries: Libraries, shared: SharedOptions, enqueues: list[Enqueue]
    ) -> None:
        self._tracer = tracer
        self._libraries = libraries
        self._shared = shared
        self._enqueues = enqueues
        used = (*libraries.used, *(each.profile for each in enqueues))
        self._profiles = {each.name: each for each in used}.values()

    @cached_property
    def attempts(self) -> list[Attempts]:
        """Each place that allows more than one."""
        options = [
            (each.profile, value)
            for each in self._enqueues
            if each.profile.attempts and each.profile.attempts_per_job
            for value in given(each.option(each.profile.attempts))
        ]
        for profile in self._profiles:
            settings = self._shared.all(profile, profile.attempts) if profile.attempts else []
            options += [(profile, each.value) for each in settings]
        found = (self._attempts(profile, value) for profile, value in options)
        return [each for each in found if each and not self._is_idle(each)]

    @cached_property
    def handlers(self) -> dict[Handler, Profile]:
        """Those in processors whose raising is what brings another attempt."""
        found = {}
        for profile in self._profiles:
            retries = profile.retries_errors == "always" or (
                profile.retries_errors == "with-attempts"
                and any(each.profile.calls == profile.calls for each in self.attempts)
            )
            for function in dict.fromkeys(self._processors(profile)):
                for handler in function.file.handlers:
                    if handler.scope is function and (retries or _asks_for_retry(handler)):
                        found[handler] = profile
        return {
            handler: profile for handler, profile in found.items() if handler.raises and not handler.routine
        }

    def _attempts(self, profile: Profile, value: Value) -> Attempts | None:
        option = number = value.use or value.node
        node = value.node
        if isinstance(node, Call) and self._libraries.is_from(node.callee, profile):
            counts = given(self._tracer.argument(node, value.frame, "max", 0))
            node, number = (counts[0].node, counts[0].use or counts[0].node) if counts else (node, number)
        if isinstance(node, Constant) and type(node.value) is int and node.value > profile.single_attempt:
            return Attempts(profile, option, number, node.value)
        return None

    def _is_idle(self, attempts: Attempts) -> bool:
        """The count is that of a task which never asks for another attempt, and hands itself to no helper."""
        needed, defaults = attempts.profile.attempts_need, attempts.profile.retries_by_default
        if not needed or any(map(self._tracer.program.mentions, defaults)):
            return False
        for task, decorator in self._libraries.tasks(attempts.profile):
            if decorator.holds(attempts.option) and len(task.decorators) == 1:
                names = {each.name for each in task.parameters[:1] if each.name in ("self", "task")}
                passed = (
                    each
                    for call in task.calls
                    for each in (*call.arguments, *(entry.value for entry in call.keywords.entries))
                )
                asks = re.search(rf"\b({'|'.join(needed)})\b", f"{decorator.text} {task.text}")
                return not (asks or any(each.text in names for each in passed))
        return False

    def _processors(self, profile: Profile) -> Iterator[Scope]:
        for task, _ in self._libraries.tasks(profile):
            methods = (node for node, _ in task.bindings.get(profile.task_method, ()))
            yield from (each for each in (task, *methods) if isinstance(each, Scope))
        named: list[Node] = list(
            self._shared.made(profile, profile.retention.workers + profile.retention.tasks)
        )
        for scope in self._shared.worker_classes(profile):
            named += [node for node, _ in scope.bindings.get(profile.retention.worker_attribute or "", ())]
        values = [value for whole in named for node in walk(whole) for value in self._tracer.resolve(node)]
        for enqueue in self._enqueues:
            if enqueue.profile is profile:
                values += enqueue.task
                module, _, name = (literal_of(enqueue.task) or "").rpartition(".")
                path = self._tracer.program.language.reader.locate(module, enqueue.call.file.path)
                home = self._tracer.program.module(path) if path else None
                bound = home.bindings.get(name, ()) if home else ()
                values += [each for node, _ in bound for each in self._tracer.resolve(node)]
        for value in values:
            if isinstance(value.node, Scope) and value.node.kind in ("function", "lambda"):
                yield value.node


def _asks_for_retry(handler: Handler) -> bool:
    return any(each.value and _ASKS_FOR_RETRY.fullmatch(last_name(each.value)) for each in handler.raises)
