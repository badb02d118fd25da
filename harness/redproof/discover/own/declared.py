"""Makes a defect class of the patterns in the settings."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from redproof.defects import Change, Defect
from redproof.discover.own.patterns import Pattern, PatternError, require_code
from redproof.discover.own.templates import MisfitError, Template
from redproof.discover.own.vetting import leave_out
from redproof.model import Finding
from redproof.model.errors import UsageError
from redproof.project.declarations import DeclaredClass
from redproof.queues.sites import Sites, name_of, quoted


def declared_defect(declared: DeclaredClass, language: str) -> Defect:
    title = declared.title or declared.name.replace("-", " ").capitalize()

    @contextmanager
    def reading(key: str) -> Iterator[None]:
        try:
            yield
        except PatternError as error:
            raise UsageError(f"the class `{declared.name}`: `{key}` {error}") from None

    def template(key: str, written: str) -> Template:
        with reading(key):
            # A rule can match a fragment, such as one argument, whose replacement is no code by itself.
            require_code(written, language, whole=isinstance(declared.pattern, str))
            return Template(written, pattern.captures, language)

    with reading("pattern"):
        pattern = Pattern(declared.pattern, language)
    with reading("lint"):
        lint = None if declared.lint is None else Pattern(declared.lint, language)
    replacement = template("replacement", declared.replacement)
    twin = None if declared.twin is None else template("twin", declared.twin)
    if declared.replacement in (declared.pattern, declared.twin):
        raise UsageError(f"the class `{declared.name}`: `replacement` must differ from `pattern` and `twin`")

    def changes(sites: Sites) -> Iterator[Change]:
        for tree, match in pattern.matches(sites.program):
            at = tree.node(match, match)
            try:
                yield Change(
                    kind="pattern",
                    summary=f"{title}: {quoted(at)}",
                    at=at,
                    edits=(replacement.edit(tree, match),),
                    twin=(twin.edit(tree, match),) if twin else (),
                )
            except MisfitError as error:
                leave_out(sites, declared.name, at, str(error))

    def findings(sites: Sites) -> Iterator[Finding]:
        for tree, match in lint.matches(sites.program) if lint else ():
            at, start = tree.node(match, match), match.range().start
            yield Finding(
                defect=declared.name,
                path=at.file.path,
                line=start.line + 1,
                column=start.column + 1,
                function=at.scope.qualified,
                site=name_of(at),
                message=f"{title}: {quoted(at)}",
                certain=declared.gate,
            )

    return Defect(
        name=declared.name,
        title=title,
        story=declared.story.strip(),
        remedy=declared.remedy.strip(),
        gated=declared.gate,
        changes=changes,
        findings=findings,
        needs_queue=False,
        twin=_shown(declared.twin),
        lint=_shown(declared.lint),
        examples=(),
    )


def _shown(code: str | dict[str, Any] | None) -> str:
    if code is None:
        return ""
    return f"`{' '.join(code.split()) if isinstance(code, str) else json.dumps(code)}`"
