"""The ways in which BullMQ applications are written, and the mutants that each gives."""

import pytest

from typescript.helpers import QUEUE, found, mutated

ADD = 'export const send = (id) => queue.add("send", {}, { jobId: build(id) });\n'
BUILD = "(id) => `send-${id}`"


@pytest.mark.parametrize(
    ("options", "mutant"),
    [
        ("{ jobId: `stt-${id}` }", "`stt:${id}`"),
        ("{ jobId: 'stt-' + id }", "'stt:' + id"),
        ('{ "jobId": ["stt", id].join("_") } as JobsOptions', '.join(":")'),
        ("{ ...{ jobId: `stt-${id}` }, delay: 1 }", "`stt:${id}`"),
        ("{ ...(id && { jobId: `stt-${id}` }) }", "`stt:${id}`"),
        ("Object.assign({}, { jobId: `stt.${id}` })", "`stt:${id}`"),
        ("{ jobId: id ? `stt-${id}` : undefined }", "`stt:${id}`"),
        ("{ jobId: `a:${id}-${id}` }", None),
        ("{ jobId: `a:${id}:b-c` }", "`a:${id}:b:c`"),
        ("{ jobId }", "{ jobId: `job:${jobId}` }"),
        ("{ jobId: 'nightly-run', repeat: { every: 5 } }", None),
    ],
)
def test_an_id_gains_a_colon(tmp_path, options, mutant):
    code = f"async function act(id, jobId) {{ await queue.add<Data>('stt', {{}}, {options}); }}"

    mutants = mutated(tmp_path, code, "colon-job-id")

    assert [mutant in each for each in mutants] == ([True] if mutant else [])


@pytest.mark.parametrize(
    ("importing", "files"),
    [
        ('import { build } from "./ids.js"', {"src/ids.ts": f"export const build = {BUILD}"}),
        ('import build from "./ids"', {"src/ids.mts": f"export default {BUILD}"}),
        ('import build = require("./ids")', {"src/ids.cts": f"export = {BUILD}"}),
        ('const { make: build } = require("./ids")', {"src/ids.cjs": f"exports.make = {BUILD}"}),
        ('const build = require("./ids")', {"src/ids.js": f"module.exports = {BUILD}"}),
        (
            'const build = require("./ids").make',
            {"src/ids.jsx": f"const make = {BUILD}, tag = <a>Q & A</a>; module.exports = {{ make }}"},
        ),
        (
            'import * as ids from "./ids"; const { build } = ids.Ids',
            {"src/ids.tsx": f"export class Ids {{ static build = {BUILD} }}"},
        ),
        (
            'import { build } from "./ids"',
            {
                "src/ids/index.mjs": 'export * from "./all.mjs"',
                "src/ids/all.mjs": f"const make = {BUILD}; export {{ make as build }}",
            },
        ),
        (
            'import { build } from "@app/ids"',
            {
                "tsconfig.json": '\ufeff{ "extends": "./config/base", /* "paths": {} */ }',
                "config/base.json": '{"compilerOptions": {"baseUrl": "..", "paths": {"@app/*": ["lib/*"]}}}',
                "lib/ids.ts": f"export const build = {BUILD}",
            },
        ),
        (
            'import { build } from "@shop/ids"',
            {
                "packages/ids/package.json": '{"name": "@shop/ids", "main": "dist/main.js"}',
                "packages/ids/src/main.ts": f"export const build = {BUILD}",
            },
        ),
    ],
)
def test_an_id_is_followed_into_another_file(tmp_path, importing, files):
    (mutant,) = mutated(tmp_path, {"src/app.ts": f"{importing};\n{QUEUE}{ADD}", **files}, "colon-job-id")

    assert "`send:${id}`" in mutant


@pytest.mark.parametrize(
    "code",
    [
        "class A { constructor(private out: Queue) {} act() { return this.out.add('a', {}); } }",
        "class A { #out = new Queue('a'); act = () => this.#out.add('a', {}); }",
        "class A extends Queue { act() { return super.add('a', {}); } }",
        "let out; function start() { out = new Queue('a'); } const act = () => out?.add('a', {});",
        "const all = { a: new Queue('a') }; const act = (name) => all[name].add('a', {});",
        "const all = new Map<string, Queue>(); const act = (name) => all.get(name)!.add('a', {});",
        "async function act(all: Queue[]) { for (const each of all) await each.add('a', {}); }",
        "const act = ({ out }: { out: Queue }) => out.add('a', {});",
        "const make = () => { const q = new Queue('a'); q.tag = 1; return q; }; await make().add('a', {});",
        "const service = { out: queue, act() { return this.out.add('a', {}); } };",
        "const bull = require('bullmq'); const act = () => new bull.Queue('a').add('a', {});",
    ],
)
def test_a_queue_is_recognised(tmp_path, code):
    assert len(mutated(tmp_path, code, "swallowed-catch")) == 1


@pytest.mark.parametrize(
    "code",
    [
        'import Bull from "bull"; const queue = new Bull("a"); queue.add("a", {}, { jobId: "a-b" });',
        'import "bullmq"; import P from "p-queue"; const queue = new P(); await queue.add(() => 1, {});',
        'import "bullmq"; const queue = new Set(); queue.add({ jobId: "a-b" });',
    ],
)
def test_a_lookalike_is_left_alone(tmp_path, code):
    assert not found(tmp_path, {"app.ts": code}).mutants


def test_a_wrapper_is_followed_to_its_callers(tmp_path):
    code = """
        const enqueue = ({ name, options = {} }) => queue.add(name, {}, { attempts: 2, ...options });
        export const act = (id) => enqueue({ name: "a", options: { jobId: `a-${id}` } });
    """

    (mutant,) = mutated(tmp_path, code, "colon-job-id")

    assert "`a:${id}`" in mutant


def test_jobs_that_are_listed_ahead_gain_an_id(tmp_path):
    code = """
        async function act(orders) {
          const jobs = [];
          for (const order of orders) jobs.push({ name: "bill", data: { orderId: order.id } });
          await queue.addBulk(jobs);
        }
    """

    (mutant,) = mutated(tmp_path, code, "fixed-job-id")

    assert "opts: { jobId: `bill-${order.id}` }" in mutant


def test_only_the_defaults_of_the_jobs_own_queue_count(tmp_path):
    code = """
        import { BullModule, InjectQueue } from "@nestjs/bullmq";
        BullModule.registerQueue({ name: "other", defaultJobOptions: { removeOnComplete: true } });
        BullModule.registerQueueAsync({
          name: "voice",
          useFactory: () => ({ defaultJobOptions: { removeOnFail: true } }),
        });
        class Voice {
          @InjectQueue("voice") out;
          act(id) { return this.out.add("a", {}, { jobId: `a-${id}` }); }
        }
    """

    assert mutated(tmp_path, {"app.ts": code}, "fixed-job-id") == [
        "useFactory: () => ({ defaultJobOptions: { removeOnFail: false } }),"
    ]


@pytest.mark.parametrize(
    ("body", "summaries"),
    [
        ("try { await ADD } catch (error) { throw error }", ["The handler"]),
        ("try { await ADD } catch (error) { next(error) }", ["The handler"]),
        ("try { await Promise.all(ids.map(() => ADD)) } catch (error) { throw error }", ["The handler"]),
        ("await ADD.then(log).catch((error) => { throw error })", ["The handler"]),
        ("await ADD.then(log, (error) => Promise.reject(error))", ["The handler"]),
        ("try { return ADD } catch (error) { log(error) }", ["A failure o"]),
        ("try { await ADD } catch { try { throw a } catch {} }", []),
        ("await ADD.catch(log)", []),
        ("await Promise.allSettled([ADD])", []),
        ("try { ADD } catch (error) { throw error }", []),
    ],
)
def test_a_failure_is_followed_along_its_promise(tmp_path, body, summaries):
    code = f"async function act(ids, next) {{ {body} }}".replace("ADD", "queue.add('a', {})")

    assert [each.summary[:11] for each in found(tmp_path, code, "swallowed-catch").mutants] == summaries


@pytest.mark.parametrize(
    ("path", "body", "count"),
    [
        ("app.ts", "await ADD", 1),
        ("app.ts", "await Promise.all([ADD, ADD])", 1),
        ("app.ts", "return await ADD", 0),
        ("app.ts", "try { return await ADD } catch { return null }", 1),
        ("app.ts", "const job = await ADD; return job.id", 0),
        ("app.js", "const job = await ADD; return job.id", 1),
    ],
)
def test_an_await_is_dropped_where_that_compiles_and_matters(tmp_path, path, body, count):
    code = f"async function act() {{ {body} }}".replace("ADD", "queue.add('a', {})")

    assert len(mutated(tmp_path, {path: QUEUE + code}, "missing-await")) == count


def test_a_class_that_does_not_apply_says_so(tmp_path):
    discovery = found(tmp_path, "await queue.add('a', { id });", "unserialisable-payload")

    assert not discovery.mutants
    assert [(each.kind, each.defect) for each in discovery.notes] == [
        ("inapplicable", "unserialisable-payload")
    ]
