"""Results made by hand, with only the fields that a test cares about."""

from redproof.model import DefectClass, Finding, Judged, Results, Verdict


def defect_class(name, gated):
    return DefectClass(
        name=name,
        title=f"Title of {name}",
        story=f"Story of {name}.",
        remedy=f"Remedy of {name}.",
        gated=gated,
    )


CLASSES = (
    defect_class("colon-job-id", gated=True),
    defect_class("swallowed-catch", gated=True),
    defect_class("silent-failure", gated=False),
    defect_class("generic", gated=False),
)


def mutant(id, verdict="missed", defect="colon-job-id", **fields):
    defaults = {"path": "shop/jobs.py", "line": 1, "function": "send", "edits": ()}
    return Judged(id=id, verdict=Verdict(verdict), defect=defect, **defaults | fields)


def finding(certain=True, **fields):
    defaults = {"defect": "colon-job-id", "path": "shop/jobs.py", "line": 1, "column": 1, "function": "send"}
    return Finding(certain=certain, **defaults | {"message": "The id holds a colon."} | fields)


def run(*mutants, **fields):
    return Results(mutants=mutants, **{"classes": CLASSES, "project": "shop", "fingerprint": "abc"} | fields)
