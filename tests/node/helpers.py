"""Mutants written out by hand, and the engine run on them."""

import json
import os
import re
from contextlib import closing

from redproof.execute.engine import Engine
from redproof.execute.runners.choice import suite_and_checks
from redproof.execute.sandbox.workspace import Workspace
from redproof.model import Edit, Mutant
from redproof.model.evidence import Evidence
from redproof.project import Project
from redproof.project.settings import load_settings
from redproof.verdicts.judge import judge


def mutant(root, path, old, new, twin=None, defect="colon-job-id"):
    stored = (root / path).read_bytes()
    assert stored.count(old.encode()) == 1, old
    start = stored.index(old.encode())
    span = path, start, start + len(old.encode())
    return Mutant(
        id=new,
        defect=defect,
        path=path,
        line=stored[:start].count(b"\n") + 1,
        function="",
        edits=(Edit(*span, new),),
        twin=() if twin is None else (Edit(*span, twin),),
    )


def audit(root, mutants, *args, jobs=2, plain=False):
    """The judged mutants, in the order given."""
    with (
        closing(Workspace(Project(root, load_settings(root)))) as workspace,
        closing(Engine(workspace, *suite_and_checks(workspace, args), jobs, full_matrix=True)) as engine,
    ):
        engine.prepare(mutants)
        evidence = dict(
            engine.verify(dict.fromkeys(mutants, Evidence())) if plain else engine.examine(mutants)
        )
        evidence |= dict(engine.checked(evidence))
        return [judge(each, evidence[each], engine.flaky) for each in mutants]


def verdicts(judged):
    return [str(each.verdict) for each in judged]


def manifest(test, **more):
    return json.dumps({"scripts": {"test": test, **more.pop("scripts", {})}, **more})


def snapshot(root):
    """Every path under `root`, with the time of its last change."""
    return {
        os.path.join(folder, name): os.lstat(os.path.join(folder, name)).st_mtime_ns
        for folder, folders, files in os.walk(root)
        for name in (".", *folders, *files)
    }


def in_dialect(framework, text):
    """ES modules for vitest, and the same code as plain CommonJS for jest."""
    if framework == "vitest":
        return text
    names = re.findall(r"export (?:async )?(?:function|const) (\w+)", text)
    text = re.sub(r'import (.*?) from (".*?");', r"const \1 = require(\2);", text).replace("export ", "")
    return text + (f"\nmodule.exports = {{ {', '.join(names)} }};\n" if names else "")


IDS = {
    "src/ids.js": """
        export function jobId(order) {
          return "job-" + order;
        }
    """,
    "tests/ids.test.js": """
        import { jobId } from "../src/ids.js";
        test("has no colon", () => expect(jobId(1)).not.toContain(":"));
    """,
}


def colon(root, path="src/ids.js"):
    return mutant(root, path, '"job-"', '"job:"', '"job--"')
