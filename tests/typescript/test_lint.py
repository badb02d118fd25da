"""Defects that are in the code now, and the commands that need no Node."""

import os

import pytest

from support import redproof, write_project
from typescript.helpers import QUEUE, found

COLON = "export const act = (id) => queue.add('a', {}, { jobId: `é-notify:${id}` });"


@pytest.mark.parametrize(
    ("body", "defects"),
    [
        ("await queue.add('a', {}, { jobId: `notify:${id}` })", ["colon-job-id"]),
        ("await queue.add('a', {}, { jobId: `notify:${id}:x` })", []),
        ("await queue.add('a', {}, { jobId: String(id) })", ["integer-job-id"]),
        ("try { await ADD } catch (error) { logger.error(error); }", ["swallowed-catch"]),
        ("try { await ADD } catch {}", ["swallowed-catch"]),
        ("try { await ADD } catch (error) { next(error); }", []),
        ("try { await ADD } catch { response.status(503).end(); }", []),
        ("await ADD.catch(() => {})", ["swallowed-catch"]),
        ("await ADD.catch((error) => this.logger.warn(error))", ["swallowed-catch"]),
        ("ADD.catch(console.error)", ["swallowed-catch"]),
        ("await ADD.catch(next)", []),
        ("await ADD.catch(markAsFailed)", []),
        ("await ADD.catch(() => { failed = true; })", []),
        ("const job = await ADD.catch(() => null); if (!job) throw new Error()", []),
        ("return Promise.allSettled([ADD])", []),
        ("ADD", ["missing-await"]),
        ("ADD.then(log)", ["missing-await"]),
        ("ids.forEach(() => ADD)", ["missing-await"]),
        ("ids.forEach(async () => { await ADD })", ["missing-await"]),
        ("ids.forEach(async () => { try { await ADD } catch { retryLater() } })", []),
        ("const enqueue = (name) => { queue.add(name, {}) }; await enqueue('a')", ["missing-await"]),
        ("const enqueue = () => ADD; enqueue()", ["missing-await"]),
        ("const enqueue = async () => { await ADD }; enqueue()", ["missing-await"]),
        ("await Promise.all(ids.map(() => ADD))", []),
        ("const pending = ADD; await pending", []),
        ("return ADD", []),
    ],
)
def test_what_is_reported(tmp_path, body, defects):
    code = f"async function act(id: number, ids, next) {{ {body} }}".replace("ADD", "queue.add('a', {})")

    assert [each.defect for each in found(tmp_path, code).findings] == defects


def test_the_commands_that_only_read_need_no_node(tmp_path):
    project = write_project(tmp_path, {"src/app.ts": QUEUE + COLON})
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": ""}}
    (mutant,) = found(project.root, {}, "swallowed-catch").mutants

    linted = redproof("lint", **options)

    assert linted.returncode == 1
    assert f"src/app.ts:3:{COLON.index('é') + 1}: colon-job-id" in linted.stdout
    assert mutant.id in redproof("list", **options).stdout
    assert "+++ b/src/app.ts" in redproof("show", mutant.id, "--patch", **options).stdout


def test_a_finding_can_be_suppressed(tmp_path):
    write_project(tmp_path, {"app.ts": f"{QUEUE}// redproof: ignore[colon-job-id] an old server\n{COLON}"})

    assert redproof("lint", cwd=tmp_path).returncode == 0
