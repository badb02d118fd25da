"""From results to reports and an exit code, for the commands that end in a gate."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from redproof import report
from redproof.cli.follow_ups import follow_ups
from redproof.model import Results
from redproof.model.errors import Exit, UsageError
from redproof.model.stored import read_past_run
from redproof.report import github, terminal
from redproof.verdicts.baseline import read_baseline, update_baseline
from redproof.verdicts.gate import decide


class Conclusion:
    def __init__(self, options: Namespace, out: Path, fail_under: float | None = None) -> None:
        """Made before the work starts, so that a wrong option costs no run."""
        report.check_destination(out)
        self._out = out
        self._options = options
        self._baseline_file: Path | None = options.baseline
        self._updates_baseline: bool = options.update_baseline
        self._fail_under: float | None = fail_under if options.fail_under is None else options.fail_under
        if options.baseline and (options.baseline.exists() or not options.update_baseline):
            read_baseline(options.baseline)
        self._previous = read_past_run(options.compare) if options.compare else None
        if not options.compare:
            with suppress(UsageError):
                self._previous = read_past_run(out)

    def reach(self, results: Results, project_root: Path) -> Exit:
        file = self._baseline_file
        if file and self._updates_baseline and not results.partial:
            update_baseline(file, results)
        decision = decide(results, read_baseline(file) if file and file.exists() else None, self._fail_under)
        index = report.write_reports(results, decision, self._out, self._previous)
        terminal.print_results(results, decision, index, follow_ups(self._options, results))
        github.publish(results, decision, project_root)
        return Exit.PASSED if decision.passed else Exit.GATE_FAILED
