"""Mutants and suites that misbehave, in both frameworks."""

import socket

import psutil
import pytest

from node.helpers import IDS, audit, colon, mutant, verdicts
from redproof.model.errors import NothingJudgedError, RedSuiteError, UsageError

pytestmark = pytest.mark.external


def before_return(root, code):
    return mutant(root, "src/ids.js", "return", f"{code}; return")


def test_a_red_suite_is_refused_by_name(small):
    root = small(IDS | {"tests/bad.test.js": 'test("sums", () => expect(1).toBe(2));'})

    with pytest.raises(RedSuiteError, match=r"tests/bad\.test\.js::sums: AssertionError"):
        audit(root, [colon(root)])


def test_an_empty_suite_is_refused(small):
    root = small({"src/ids.js": IDS["src/ids.js"]})

    with pytest.raises(RedSuiteError, match="found no tests"):
        audit(root, [colon(root)])


def test_wrong_arguments_are_refused(small):
    root = small(IDS)

    with pytest.raises(UsageError, match=r"absent\.js"):
        audit(root, [colon(root)], "--config", "absent.js")


def test_tests_that_load_no_source_judge_nothing(small):
    root = small(IDS | {"tests/ids.test.js": 'test("sums", () => expect(1).toBe(1));'})

    with pytest.raises(NothingJudgedError, match="load none of the code"):
        audit(root, [colon(root)])


def test_a_mutant_that_breaks_the_process_leaves_the_next_unharmed(small):
    root = small(IDS | {"redproof.toml": "timeout = 1"})
    mutants = [
        before_return(root, "for (;;)"),
        before_return(root, "process.exit(3)"),
        before_return(root, 'process.kill(process.pid, "SIGKILL")'),
        before_return(root, "if ("),
        before_return(root, "const twice = 1; const twice = 2"),
        before_return(root, "order += 0"),
        colon(root),
    ]

    judged = audit(root, mutants, jobs=1)

    assert verdicts(judged) == ["timeout", "caught", "caught", "error", "error", "missed", "caught"]
    assert "does not compile" in judged[3].reason


@pytest.mark.parametrize("call", ["fail()", "new Promise((go) => setTimeout(go, 5)).then(fail)"])
def test_a_rejection_that_nobody_awaits_is_red(small, call):
    source = f"""
        const fail = () => Promise.reject(new Error("down"));
        export async function send() {{
          try {{ await {call}; }} catch {{}}
        }}
    """
    test = """
        import { send } from "../src/send.js";
        test("survives", async () => { await send(); await new Promise((go) => setTimeout(go, 50)); });
    """
    root = small({"src/send.js": source, "tests/send.test.js": test})

    [judged] = audit(root, [mutant(root, "src/send.js", "await ", "void ")])

    assert judged.verdict == "caught"
    assert judged.guards[0].startswith("tests/send.test.js")


def test_children_do_not_outlive_the_run(small, tmp_path):
    root = small(IDS)
    stays = f'["-e", "setTimeout(() => 0, 60000)", "{tmp_path}"], {{ detached: true, stdio: "ignore" }}'
    spawn = f'process.getBuiltinModule("child_process").spawn("node", {stays}).unref()'

    assert verdicts(audit(root, [before_return(root, spawn)])) == ["missed"]
    assert not [
        each for each in psutil.process_iter(["cmdline"]) if str(tmp_path) in (each.info["cmdline"] or ())
    ]


@pytest.mark.parametrize("thing", ["port", "file"])
def test_workers_take_turns_at_what_they_share(small, tmp_path, thing):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    clashes = tmp_path / "clashes"
    take, leave = {
        "port": (
            f'const it = net.createServer().listen({port}, "127.0.0.1"); await events.once(it, "listening")',
            "it.close()",
        ),
        "file": (f'fs.mkdirSync("{tmp_path}/held")', f'fs.rmdirSync("{tmp_path}/held")'),
    }[thing]
    test = f"""
        import events from "node:events";
        import fs from "node:fs";
        import net from "node:net";
        import {{ jobId }} from "../src/ids.js";
        test("holds it", async () => {{
          try {{
            {take};
            await new Promise((go) => setTimeout(go, 400, jobId(1)));
            {leave};
          }} catch {{ fs.writeFileSync("{clashes}", ""); }}
        }});
    """
    root = small(IDS | {"tests/ids.test.js": test})

    judged = audit(root, [before_return(root, number) for number in range(4)])

    assert verdicts(judged) == ["missed"] * 4
    assert not clashes.exists()


def test_a_flaky_test_is_no_guard(small, tmp_path):
    test = f"""
        import fs from "node:fs";
        import {{ jobId }} from "../src/ids.js";
        test("fails once", () => {{
          fs.appendFileSync("{tmp_path}/failed", jobId(1).includes(":") ? "." : "");
          if (jobId(1).includes(":") && fs.statSync("{tmp_path}/failed").size === 1) throw 1;
        }});
    """
    root = small(IDS | {"tests/ids.test.js": test})

    assert verdicts(audit(root, [colon(root)])) == ["flaky"]


def test_another_line_of_the_same_test_makes_a_guard(small):
    test = """
        import { jobId } from "../src/ids.js";
        test("twice", () => expect(1).toBe(1));
        test("twice", () => {
          expect(jobId(1)).not.toContain(":");
          expect(jobId(1)).toBe("job-1");
        });
    """
    root = small(IDS | {"tests/ids.test.js": test})

    [judged] = audit(root, [colon(root)])

    assert judged.guards == ("tests/ids.test.js::twice (2)",)
    assert (judged.red[0].line, judged.twin_red[0].line) == (5, 6)


@pytest.mark.parametrize(
    "check",
    [
        'expect(fs.readFileSync("src/ids.js", "utf8")).not.toContain("job:")',
        'expect(child.spawnSync("grep", ["job:", "src/ids.js"]).status).toBe(1)',
    ],
)
def test_a_test_that_only_reads_the_source_is_run(small, check):
    reader = f"""
        import child from "node:child_process";
        import fs from "node:fs";
        test("reads", () => {check});
    """
    root = small(IDS | {"tests/text.test.js": reader})

    [judged] = audit(root, [colon(root)])

    assert judged.guards == ("tests/ids.test.js::has no colon", "tests/text.test.js::reads")


@pytest.mark.parametrize("framework", ["jest"])
def test_a_log_after_the_last_test_is_red_as_jest_has_it(small):
    root = small(IDS)

    [judged] = audit(root, [before_return(root, "setTimeout(() => console.log('late'), 200)")])

    assert judged.guards == ("the test run::unhandled error",)


def test_a_title_that_varies_keeps_its_guard(small):
    test = IDS["tests/ids.test.js"].replace('"has no colon"', "`order ${Math.random()}`")
    root = small(IDS | {"tests/ids.test.js": test})

    assert verdicts(audit(root, [colon(root)])) == ["caught"]


@pytest.mark.parametrize("framework", ["vitest"])
def test_a_test_that_replaces_process_is_still_seen_to_run_the_code(small):
    stubbed = 'beforeEach(() => { vi.stubGlobal("process", { env: {} }); return vi.unstubAllGlobals; });'
    loading = 'import "../src/ids.js";\ntest("loads", () => {});'
    root = small(IDS | {"tests/ids.test.js": IDS["tests/ids.test.js"] + stubbed, "tests/a.test.js": loading})

    assert verdicts(audit(root, [colon(root)])) == ["caught"]


def test_an_undone_fix_that_reaches_out_of_its_method_gets_every_file_that_loads_it(small):
    def calling(call):
        return f'import {{ job }} from "../src/job.js";\ntest("t", () => expect(job.{call}).toBeTruthy());'

    source = "export const job = {\n  name() {\n    return 1;\n  },\n  __proto__: { tries: () => 3 },\n};"
    tests = {"tests/name.test.js": calling("name()"), "tests/tries.test.js": calling("tries()")}
    root = small({"src/job.js": source} | tests)
    undone = mutant(root, "src/job.js", "1;", "2;\n  },\n  tries() {\n    return 0;", defect="replay")

    assert audit(root, [undone])[0].guards == ("tests/tries.test.js::t",)
