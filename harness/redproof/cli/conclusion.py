"""From results to reports and an exit code, for the commands that end in a gate."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from redproof import report
from redproof.cli.follow_ups import follow_ups
from redproof.model import Results
from redproof.model.errors import Exit, UsageError
from redproof.model.stored import read_past_run
from redproof.report import github, terminal
from redproof.verdicts.baseline import read_baseline, update_baseline, with_lost_protections
from redproof.verdicts.gate import decide


class Conclusion:
    def __init__(self, options: Namespace, out: Path, fail_under: float | None = None) -> None:
        """Made before the work starts, so that a wrong option costs no run. `fail_under` is the setting."""
        report.check_destination(out)
        self._out = out
        self._options = options
        self._fail_under = fail_under
        if options.baseline and (options.baseline.exists() or not options.update_baseline):
            read_baseline(options.baseline)
        self._previous = read_past_run(options.compare) if options.compare else None
        if not options.compare:
            with suppress(UsageError):
                self._previous = read_past_run(out)

    def reach(self, results: Results) -> Exit:
        """An option comes first, then what merged shards ran with, and then the setting."""
        options, file = self._options, self._options.baseline
        if options.update_baseline and not results.partial:
            update_baseline(file, with_lost_protections(results, None))
        baseline = read_baseline(file) if file and file.exists() else results.baseline
        thresholds = options.fail_under, results.fail_under, self._fail_under
        fail_under = next((each for each in thresholds if each is not None), None)
        results = replace(
            with_lost_protections(results, baseline),
            fail_under=fail_under if results.shard else None,
            baseline=baseline if results.shard else None,
        )
        decision = decide(results, baseline, fail_under)
        index = report.write_reports(results, decision, self._out, self._previous)
        terminal.print_results(results, decision, index, follow_ups(options, results))
        github.publish(results, decision)
        return decision.exit
