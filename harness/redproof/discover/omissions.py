"""What discovery left out or could not see, and why."""

from collections.abc import Iterator, Sequence

from redproof.defects import Defect
from redproof.model import Note
from redproof.project import Project
from redproof.queues.sites import Sites
from redproof.queues.strangers import strangers

NO_ENQUEUE = "No enqueue was found"
_REMEDY = (
    "Declare the call that enqueues under `queues`. If the project enqueues nothing,"
    " take the queue's classes out of `gate`"
)


def omissions(project: Project, defects: Sequence[Defect], found: Sequence[Sites]) -> Iterator[Note]:
    enqueues = [enqueue for sites in found for enqueue in sites.enqueues]
    of_queues = [defect for defect in defects if defect.needs_queue]
    for sites in found if of_queues else ():
        for library in () if sites.enqueues else _libraries(sites):
            message = f"The project uses {library}, but no enqueue was found. {_REMEDY}"
            yield from (Note(kind="blind", defect=defect.name, message=message) for defect in of_queues)
    for declared in project.settings.queues:
        if not any(enqueue.producer.declared is declared for enqueue in enqueues):
            message = f"No call of the declared queue `{declared.call}` was found. Correct it under `queues`"
            yield from (Note(kind="blind", defect=defect.name, message=message) for defect in of_queues)
    for defect in defects:
        if defect.needs_queue and not enqueues:
            yield Note(kind="inapplicable", defect=defect.name, message=NO_ENQUEUE)
        for sites in found:
            if sites.enqueues and (why := sites.program.language.unmutated.get(defect.name)):
                yield Note(kind="inapplicable", defect=defect.name, message=why)
        reasons = [(each.profile.name, defect.harmless_with(each)) for each in enqueues if not each.repeating]
        applies_to = {library for library, reason in reasons if reason is None}
        for library, reason in reasons:
            if reason and library not in applies_to:
                yield Note(kind="inapplicable", defect=defect.name, message=reason)
    for sites in found:
        yield from sites.notes()


def _libraries(sites: Sites) -> list[str]:
    unknown = (f"`{package}`, which has no profile" for package in strangers(sites.program, by_name_too=True))
    return [profile.title for profile in sites.libraries.imported] or list(unknown)
