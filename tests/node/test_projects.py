"""The TypeScript sample and the jest project, against each patch applied and `npm test` run."""

import subprocess
from pathlib import Path

import pytest

from node.helpers import audit, in_dialect, mutant, snapshot, verdicts
from redproof.project.sources import decode, edited
from sample.conftest import redis_url  # noqa: F401
from support import SAMPLE, read_results, redproof

pytestmark = pytest.mark.external
JEST_PROJECT = Path(__file__).with_name("jest_project")


def sample_mutants(root):
    return [
        mutant(root, "src/transcriptions.ts", "stt-$", "stt:$", "stt--$"),
        mutant(root, "src/transcriptions.ts", "throw new TranscriptionNotQueued", "console.error"),
        mutant(
            root,
            "src/notifications.ts",
            "{ attempts",
            "{ jobId: `n-${questionId}`, attempts",
            "{ jobId: `n-${Math.random()}`, attempts",
        ),
        mutant(root, "src/emails.ts", "await this.queue.remove(jobId);", ""),
    ]


def jest_mutants(root):
    return [
        mutant(root, "src/receipts.ts", "receipt-$", "receipt:$", "receipt--$"),
        mutant(root, "src/receipts.ts", "throw new Error", "String"),
        mutant(root, "src/refunds.js", '"refund-"', '""', '"back-"'),
    ]


def assert_lawful(root, judged, *args):
    for each in judged:
        file = root / each.path
        stored = file.read_bytes()
        file.write_bytes(edited(decode(each.path, stored), each.edits))
        done = subprocess.run(["npm", "test", "--", *args], cwd=root, capture_output=True, timeout=120)
        file.write_bytes(stored)
        assert bool(done.returncode) == (each.verdict in ("caught", "pinned")), each.id


def test_the_samples_lenient_suite_catches_nothing(make, installed):
    root = make("vitest", {}, SAMPLE / "typescript")
    before = snapshot(root), snapshot(installed("vitest"))

    judged = audit(root, sample_mutants(root), "tests/lenient")

    assert verdicts(judged) == ["pinned", "unreached", "pinned", "missed"]
    assert judged[3].green == ("tests/lenient/answers.test.ts::a reminder is queued with its delay",)
    assert (snapshot(root), snapshot(installed("vitest"))) == before
    assert_lawful(root, judged, "tests/lenient")


def test_the_samples_strict_suite_catches_all(make, redis_url, monkeypatch):  # noqa: F811
    monkeypatch.setenv("REDIS_URL", redis_url)
    root = make("vitest", {}, SAMPLE / "typescript")

    judged = audit(root, sample_mutants(root), "tests/strict")

    assert verdicts(judged) == ["caught"] * 4
    assert judged[2].guards == (
        "tests/strict/retry.test.ts::a notification > can be asked for again after every attempt failed",
        "tests/strict/retry.test.ts::an admin can retry a notification that failed",
    )
    assert_lawful(root, judged, "tests/strict")


def test_the_lenient_jest_suite_catches_nothing(make):
    root = make("ts-jest", {}, JEST_PROJECT)
    before = snapshot(root)

    judged = audit(root, jest_mutants(root), "tests/lenient")

    assert verdicts(judged) == ["pinned", "unreached", "missed"]
    [red] = judged[0].red
    assert red.test == "tests/lenient.test.ts::a receipt > is queued"
    assert (red.exception, red.path, red.line) == ("AssertionError", "tests/lenient.test.ts", 10)
    assert snapshot(root) == before
    assert_lawful(root, judged, "tests/lenient", "--coverage=false")


@pytest.mark.parametrize("plain", [False, True])
def test_the_strict_jest_suite_catches_all(make, plain):
    root = make("ts-jest", {}, JEST_PROJECT)

    judged = audit(root, jest_mutants(root), "tests/strict", plain=plain)

    assert [each.guards for each in judged] == [
        ("tests/strict.test.js::a receipt > is accepted",),
        ("tests/strict.test.js::a receipt > fails for the caller when Redis is down",),
        ("tests/strict.test.js::a refund > is accepted",),
    ]


def test_a_type_error_is_no_catch_and_does_not_linger(make):
    root = make("ts-jest", {}, JEST_PROJECT)
    broken = mutant(root, "src/receipts.ts", "`receipt-${order}`", "order")

    judged = audit(root, [broken, jest_mutants(root)[0]], jobs=1)

    assert verdicts(judged) == ["error", "caught"]
    assert "TS2322" in judged[0].reason


def test_tsc_serves_as_a_check(make):
    settings = 'checks = [{ name = "types", command = "tsc --noEmit", classes = ["colon-job-id"] }]'
    root = make("vitest", {"redproof.toml": settings}, SAMPLE / "typescript")
    number = mutant(root, "src/emails.ts", 'buildJobId("news", event, attendee.id, announcement)', "1", '"a"')

    [judged] = audit(root, [number], "tests/lenient")

    assert judged.guards == ("check:types",)


def test_a_patch_is_replayed_by_the_command(make):
    patch = """\
        --- a/src/refunds.js
        +++ b/src/refunds.js
        @@ -3,3 +3,3 @@
         exports.queueRefund = async (queue, order) => {
        -  await queue.add("refund", { order }, { jobId: "refund:" + order });
        +  await queue.add("refund", { order }, { jobId: "refund-" + order });
         };
    """
    root = make("ts-jest", {"fix.patch": patch}, JEST_PROJECT)

    done = redproof("replay", "fix.patch", "--", "tests/strict", cwd=root)

    assert done.returncode == 0, done.stderr
    assert read_results(root)["mutants"][0]["guards"] == ["tests/strict.test.js::a refund > is accepted"]


def test_a_test_that_only_calls_an_export_of_the_undone_fix_is_no_guard(small, framework):
    clean = "export function clean(id) { return id; }\n"
    test = 'import { clean } from "../src/ids.js";\ntest("cleans", () => expect(clean(1)).toBe(1));'
    root = small({"src/ids.js": "export const prefix = 1;\n" + clean, "tests/ids.test.js": test})
    (root / "before.js").write_text(in_dialect(framework, "export const prefix = 1;\n"))
    labels = ["--label", "a/src/ids.js", "--label", "b/src/ids.js"]
    patch = subprocess.run(["diff", "-u", *labels, "before.js", "src/ids.js"], cwd=root, capture_output=True)
    (root / "fix.patch").write_bytes(patch.stdout)

    redproof("replay", "fix.patch", cwd=root)

    (judged,) = read_results(root)["mutants"]
    assert (judged["verdict"], judged["lost_names"]) == ("error", ["clean", "function", "id", "return"])
