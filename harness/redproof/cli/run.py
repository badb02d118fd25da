"""`redproof run` and `redproof replay`."""

from argparse import Namespace

from redproof.cli.arguments import DEFAULT_OUT
from redproof.cli.conclusion import Conclusion
from redproof.model.errors import Exit
from redproof.pipeline.audit import Audit
from redproof.pipeline.finding import check_class_names
from redproof.pipeline.request import Request, open_project
from redproof.report import terminal


def main(options: Namespace) -> Exit:
    project = open_project(options.project, options.settings)
    request = Request(
        classes=tuple(options.classes),
        generic=options.generic,
        replay=tuple(options.fixes),
        only=tuple(options.only),
        since=options.since,
        gate_files=tuple(filter(None, (options.baseline, options.settings))),
        shard=options.shard,
        python=options.python,
        test_args=options.test_args,
        jobs=options.jobs,
        full_matrix=options.full_matrix,
        verify=options.verify,
        use_cache=not options.no_cache,
    )
    check_class_names(project, request)
    # A look at one mutant must not replace the report that it came from.
    out = options.out or options.project / DEFAULT_OUT / ("only" if request.only else "")
    conclusion = Conclusion(options, out, project.settings.fail_under)
    with terminal.progress() as progress:
        results = Audit(project, request, progress).run()
    status = conclusion.reach(results)
    return Exit.INTERRUPTED if results.partial else status
