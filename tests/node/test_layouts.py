"""Test scripts, settings and workspaces as projects have them."""

import json
import textwrap

import pytest

from node.helpers import IDS, audit, colon, in_dialect, manifest, mutant, snapshot, verdicts
from redproof.model.errors import NothingJudgedError, UsageError

pytestmark = pytest.mark.external
GUARDS = ("tests/ids.test.js::has no colon",)


def importing(place):
    return IDS["tests/ids.test.js"].replace("../src/ids.js", str(place))


def test_the_scripts_environment_is_kept_and_watching_is_not(small, framework):
    test = (
        IDS["tests/ids.test.js"] + 'test("mode", () => expect(process.env.NODE_OPTIONS).toMatch("no-warn"));'
    )
    inner = {"vitest": "vitest --globals", "jest": "jest"}[framework] + " --watch --coverage"
    scripts = {"unit": "NODE_OPTIONS=--no-warnings npm run inner", "inner": inner}
    root = small(IDS | {"tests/ids.test.js": test}, "npm run unit", scripts=scripts)

    assert audit(root, [colon(root)])[0].guards == GUARDS


def test_each_part_of_a_script_is_run(small):
    other = IDS["tests/ids.test.js"].replace("has no", "also has no")
    root = small(IDS | {"tests/other.test.js": other}, "{0} tests/ids && {0} tests/other")

    assert audit(root, [colon(root)])[0].guards == (*GUARDS, "tests/other.test.js::also has no colon")


def test_only_related_files_are_run(small, tmp_path):
    counter = f"""
        import fs from "node:fs";
        import {{ jobId }} from "../src/ids.js";
        test("counts", () => fs.appendFileSync("{tmp_path}/runs", "."));
    """
    root = small(IDS | {"tests/unrelated.test.js": counter})

    assert audit(root, [colon(root)])[0].guards == GUARDS
    assert (tmp_path / "runs").read_text() == ".."  # unchanged, and then marked


def test_a_global_set_up_meets_each_mutant(small, framework):
    setup = 'import { jobId } from "./src/ids.js"; export function setup() { process.env.ID = jobId(1); }'
    files = {
        "vitest": {"vitest.config.mjs": 'export default { test: { globalSetup: "setup.js" } };'},
        "jest": {
            "jest.config.json": '{"globalSetup": "./main.js"}',
            "main.js": 'module.exports = require("./setup.js").setup;',
        },
    }[framework]
    test = 'test("has no colon", () => expect(process.env.ID).not.toContain(":"));'
    root = small(IDS | files | {"setup.js": setup, "tests/ids.test.js": test})

    assert audit(root, [colon(root)])[0].guards == GUARDS


def test_a_build_in_the_script_is_repeated(small):
    scripts = {"pretest": "! grep -q broken src/ids.js && cp -r src dist"}
    root = small(IDS | {"tests/ids.test.js": importing("../dist/ids.js")}, scripts=scripts)
    unbuildable = mutant(root, "src/ids.js", "return", "/* broken */ return")

    assert verdicts(audit(root, [colon(root), unbuildable])) == ["caught", "error"]


GENERATOR = """
    const fs = require("node:fs");
    fs.writeFileSync(__dirname + "/index.js", "exports.isFresh = true;");
    fs.writeFileSync(__dirname + "/../../../generated", "");
"""
GENERATE = "node node_modules/prisma/generate.js"


@pytest.mark.parametrize("from_script", [True, False], ids=["a-step", "a-test"])
def test_a_generator_writes_into_a_copy_of_the_packages(make, from_script):
    name = "client" if from_script else "prisma"
    generate, home = GENERATE.replace("prisma", name), f"node_modules/.pnpm/node_modules/{name}"
    test = "" if from_script else f"require('node:child_process').execSync('{generate}');"
    test += f"test('is fresh', () => expect(require('{name}').isFresh).toBe(true));"
    files = {path: in_dialect("jest", text) for path, text in IDS.items()}
    files |= {f"{home}/generate.js": GENERATOR, f"{home}/index.js": "", "tests/client.test.js": test}
    root = make("jest", files | {"package.json": manifest(f"{generate} && jest" if from_script else "jest")})
    (root / "node_modules" / name).symlink_to(f".pnpm/node_modules/{name}")
    before = snapshot(root)

    assert verdicts(audit(root, [colon(root)])) == ["caught"]
    assert snapshot(root) == before


def test_an_old_build_judges_nothing(small):
    root = small(IDS | {"dist/ids.js": IDS["src/ids.js"], "tests/ids.test.js": importing("../dist/ids.js")})

    with pytest.raises(NothingJudgedError, match=r"load dist/ids\.js, and not its source src/ids\.js"):
        audit(root, [colon(root)])


def test_an_absolute_path_judges_nothing(small, tmp_path):
    root = small(IDS | {"tests/ids.test.js": importing(tmp_path / "a project/src/ids.js")})

    with pytest.raises(NothingJudgedError, match="not redproof's copy"):
        audit(root, [colon(root)])


def test_a_script_for_another_framework_is_refused(small):
    root = small(IDS, "node --version")

    with pytest.raises(UsageError, match="neither vitest nor jest"):
        audit(root, [colon(root)])


@pytest.fixture
def workspace(make, framework):
    command = {"vitest": "vitest run --globals", "jest": "jest"}[framework]
    files = {
        ".git/HEAD": "",
        "package.json": json.dumps({"workspaces": ["packages/*"]}),
        "packages/ids/package.json": manifest(command, name="@shop/ids", main="src/ids.js"),
        "packages/ids/src/ids.js": IDS["src/ids.js"],
        "packages/ids/tests/ids.test.js": importing("@shop/ids"),
        "packages/api/package.json": manifest(command, name="api"),
        "packages/api/tests/ids.test.js": importing("@shop/ids"),
    }
    root = make(
        framework, {path: in_dialect(framework, textwrap.dedent(text)) for path, text in files.items()}
    )
    (root / "node_modules/@shop").mkdir()
    (root / "node_modules/@shop/ids").symlink_to("../../packages/ids")
    return root


def test_a_sibling_package_resolves_to_the_copy(workspace):
    before = snapshot(workspace)

    [judged] = audit(workspace, [colon(workspace, "packages/ids/src/ids.js")])

    assert judged.guards == (f"packages/api/{GUARDS[0]}", f"packages/ids/{GUARDS[0]}")
    assert snapshot(workspace) == before


def test_one_package_of_a_workspace_is_audited_alone(workspace):
    before, root = snapshot(workspace), workspace / "packages/ids"

    assert audit(root, [colon(root)])[0].guards == GUARDS
    assert snapshot(workspace) == before
