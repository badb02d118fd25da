"""Any other handler that hides an error."""

from collections.abc import Iterator

from redproof.analysis.syntax import Handler
from redproof.defects.defect import Change, Defect, Example
from redproof.queues import Profile
from redproof.queues.sites import Sites


def changes(sites: Sites) -> Iterator[Change]:
    for handler in sites.other_handlers():
        if handler.raises and not handler.routine and handler.scope.kind in ("function", "lambda"):
            caught = " or ".join(f"`{name}`" for name in handler.types if name) or "every error"
            yield swallowing(sites, handler, f"The handler for {caught}", None)


def swallowing(sites: Sites, handler: Handler, subject: str, library: Profile | None) -> Change:
    return Change(
        kind="handler",
        summary=f"{subject} logs and returns where it raised",
        at=handler.raises[0],
        edits=sites.write.logging(handler, swallow=True),
        twin=sites.write.logging(handler, swallow=False),
        library=library,
    )


DEFECT = Defect(
    name="swallowed-error",
    title="An error is only logged",
    story=(
        "A handler that used to pass an error on logs it and returns. "
        "The caller takes that for success, and the damage shows up much later and somewhere else."
    ),
    remedy="Make the guarded call fail in a test, and assert that the error reaches the caller.",
    gated=False,
    changes=changes,
    twin="The handler logs and then raises.",
    needs_queue=False,
    examples=(
        Example(
            title="A translated error is lost",
            library="rq",
            code="""
                def act(queue, amount="ten"):
                    try:
                        return int(amount)
                    except ValueError as error:
                        raise RuntimeError(f"{amount} is no amount") from error
            """,
            kind="handler",
            fault="silent",
        ),
        Example(
            title="A missing optional package is not a failure of the work",
            library="rq",
            code="""
                def act(queue):
                    try:
                        import json
                    except ImportError as error:
                        raise RuntimeError("install the extra") from error
            """,
        ),
    ),
)
