"""What a defect class consists of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from redproof.model import DefectClass, Edit, Finding, Respelling
from redproof.queues import Profile

if TYPE_CHECKING:
    from redproof.analysis.syntax import Node
    from redproof.queues.enqueues import Enqueue
    from redproof.queues.places import Site
    from redproof.queues.sites import Sites


@dataclass(frozen=True, kw_only=True)
class Change:
    """A mutant before it has an id. Equal changes that several sites lead to count once."""

    # Which of its class's ways to bring the defect back. It is part of the id, so it never changes.
    kind: str
    summary: str
    # What the first edit is in.
    at: Node
    edits: tuple[Edit, ...]
    twin: tuple[Edit, ...] = ()
    # What it is about, if that says more than `at`. It is part of the id.
    site: Site | None = None
    # The site that it leaves without a protection, as its class's `exposures` would then find it.
    exposes: Site | None = None
    respelling: Respelling | None = None
    library: Profile | None = None
    gateable: bool = True
    invented: bool = False


@dataclass(frozen=True, kw_only=True)
class Example:
    """A Python module with a function `act(queue)`, which the tests run on a model of `library`."""

    title: str
    library: str
    code: str
    # The kind of mutant that it shows; None for code that the class must leave alone.
    kind: str | None = None
    # How the queue behaves, and what is then seen with the mutant but not with the twin.
    outage: bool = False
    fault: str = ""
    # In place of a fault: a test's body, which only the mutant fails.
    guard: str = ""


@dataclass(frozen=True, kw_only=True)
class Defect:
    name: str
    title: str
    story: str
    remedy: str
    gated: bool
    changes: Callable[[Sites], Iterable[Change]]
    # Why this is no defect with the library of an enqueue, or None if it is one.
    harmless_with: Callable[[Enqueue], str | None] = lambda enqueue: None
    needs_queue: bool = True
    # Where the unchanged code has the defect.
    findings: Callable[[Sites], Iterable[Finding]] = lambda sites: ()
    # Where it has the shape of a mutant that `findings` cannot be sure of.
    exposures: Callable[[Sites], Iterable[Finding]] = lambda sites: ()
    # For the catalogue: what its twin is, if it has one, and what `findings` reports.
    twin: str = ""
    lint: str = ""
    examples: tuple[Example, ...]

    @property
    def description(self) -> DefectClass:
        return DefectClass(
            name=self.name, title=self.title, story=self.story, remedy=self.remedy, gated=self.gated
        )
