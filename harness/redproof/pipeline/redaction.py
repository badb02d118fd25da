"""Takes secrets out of results, from which every report is made."""

from functools import cache

from msgspec.structs import replace

from redproof.model import Failure, Judged, Results
from redproof.project.secrets import Secrets


def redacted(results: Results, secrets: Secrets) -> Results:
    text, test = cache(secrets.hidden_in), cache(secrets.hidden_in_test_id)

    def failures(red: tuple[Failure, ...]) -> tuple[Failure, ...]:
        return tuple(replace(each, test=test(each.test), message=text(each.message)) for each in red)

    def judged(mutant: Judged) -> Judged:
        return replace(
            mutant,
            guards=tuple(map(test, mutant.guards)),
            green=tuple(map(test, mutant.green)),
            red=failures(mutant.red),
            twin_red=failures(mutant.twin_red),
            reason=test(mutant.reason),
        )

    return replace(
        results,
        test_args=tuple(map(test, results.test_args)),
        tests=tuple(replace(each, name=test(each.name)) for each in results.tests),
        mutants=tuple(map(judged, results.mutants)),
        notes=tuple(replace(each, message=test(each.message)) for each in results.notes),
    )
