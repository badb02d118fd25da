"""The places where a defect could occur, in terms that hold for every language.

A language translates its files into `syntax`; everything else here reads only that. `Sites` is what a
defect class is given.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from redproof.analysis.language import Language
from redproof.analysis.program import Program
from redproof.analysis.syntax import Call, Handler, Node, Parameter
from redproof.analysis.tracer import Tracer
from redproof.analysis.walking import is_named
from redproof.model import Finding, Note
from redproof.project.declarations import Declarations
from redproof.project.sources import words
from redproof.queues.claims import Claim, claims
from redproof.queues.enqueues import Enqueue
from redproof.queues.handlers import Failures
from redproof.queues.libraries import Libraries, Pinned
from redproof.queues.places import Site
from redproof.queues.repeats import is_on_a_retry_path
from redproof.queues.retries import Retries
from redproof.queues.shared_options import SharedOptions
from redproof.queues.transactions import Transactions
from redproof.queues.wrappers import enqueues


class Sites:
    def __init__(
        self,
        root: Path,
        language: Language,
        declarations: Declarations,
        sources: Collection[str] | None = None,
        pinned: Pinned = lambda package: None,
    ) -> None:
        self.write = language.writer
        self.program = Program(root, language, sources)
        self.tracer = Tracer(self.program)
        self.libraries = Libraries(self.tracer, declarations.queues, pinned)
        self.shared_options = SharedOptions(self.tracer, self.libraries)
        # A class adds a note here for a site that it cannot mutate.
        self.left_out: list[Note] = []
        self.transactions = Transactions(self.tracer, declarations)
        self.declarations = declarations

    @cached_property
    def enqueues(self) -> list[Enqueue]:
        found: list[Enqueue] = []
        for producer in self.libraries.producers.values():
            try:
                traced = list(enqueues(self.tracer, self.libraries, producer))
                for enqueue in traced:
                    _ = enqueue.ids  # read now, while an endless trail can still be reported
                found += traced
            except RecursionError:
                self.libraries.too_deep.append(producer.call)
        return sorted(found, key=lambda each: (each.call.file.path, each.call.start))

    @cached_property
    def failures(self) -> Failures:
        return Failures(self.tracer, self.libraries.producers.keys())

    @cached_property
    def retries(self) -> Retries:
        return Retries(self.tracer, self.libraries, self.shared_options, self.enqueues)

    @cached_property
    def claims(self) -> list[Claim]:
        return list(claims(self.tracer)) if self.enqueues or self.libraries.used else []

    def declared_calls(self, names: Iterable[str]) -> Iterator[Call]:
        """Those that a setting names."""
        for name in names:
            calls = self.program.calls_named(name.rpartition(".")[2])
            yield from (call for call in calls if is_named(call, [name]))

    def other_handlers(self) -> Iterator[Handler]:
        """Those that neither pass on the failure of an enqueue nor make a job run again."""
        steps = (step for enqueue in self.enqueues for step in self.failures.handled(enqueue))
        taken = {handler for step in steps for handler in step.raising}
        taken.update(self.retries.handlers)
        return (handler for handler in self.program.handlers() if handler not in taken)

    def is_in_adapter(self, call: Call) -> bool:
        """A class with a declared call stands for the library, so tests may replace it whole."""
        owners = (function.scope for functions in self.libraries.adapters.values() for function in functions)
        return any(owner.kind == "class" and owner.holds(call) for owner in owners)

    def is_retried(self, enqueue: Enqueue) -> bool:
        """The very same work comes again, as the settings or the names on the way to it say."""
        names = [f".{call.scope.qualified}" for call in enqueue.calls] + [f".{enqueue.task_name}"]
        return (
            bool(enqueue.producer.declared and enqueue.producer.declared.enqueued_again)
            or any(
                _ends_alike(name, f".{each}") for name in names for each in self.declarations.enqueued_again
            )
            or is_on_a_retry_path(enqueue)
        )

    def notes(self) -> Iterator[Note]:
        for enqueue in self.enqueues:
            opaque = next((each.use for each in enqueue.ids if each.opaque), None)
            if opaque and not enqueue.repeating:
                yield _untraced(enqueue.call, f"How the job id {quoted(opaque)} is built could not be traced")
            elif (hidden := enqueue.hidden_options) and not enqueue.ids:
                yield _untraced(enqueue.call, f"Whether {quoted(hidden)} holds a job id could not be traced")
        for call in self.libraries.too_deep:
            yield _untraced(call, "This call's values pass through too many steps to be traced")
        yield from self.left_out
        yield from self.program.unreadable.values()


def quoted(node: Node) -> str:
    """For a message."""
    text = node.name if isinstance(node, Parameter) and node.name else " ".join(node.text.split())
    return f"`{text if len(text) <= 60 else text[:57] + '...'}`"


def name_of(node: Node) -> str:
    """For a site that has no better one."""
    return words(node.text, 8)


def finding(
    defect: str,
    at: Node,
    message: str,
    *,
    certain: bool = False,
    only_if_new: bool = False,
    site: Site | None = None,
) -> Finding:
    return Finding(
        defect=defect,
        path=at.file.path,
        line=at.file.line(at.start),
        column=at.file.column(at.start),
        function=site.function if site else at.scope.qualified,
        site=site.name if site else name_of(at),
        message=message,
        certain=certain,
        only_if_new=only_if_new,
    )


def _ends_alike(first: str, second: str) -> bool:
    return first.endswith(second) or second.endswith(first)


def _untraced(call: Call, message: str) -> Note:
    return Note(kind="untraced", message=message, path=call.file.path, line=call.file.line(call.start))
