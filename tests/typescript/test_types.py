"""Every mutant and twin, under the real compiler."""

import json
import subprocess

import pytest

from discovery.helpers import applied
from support import SAMPLE
from typescript.helpers import found, shapes

pytestmark = pytest.mark.external
STRICT = {"strict": True, "noImplicitReturns": True, "experimentalDecorators": True, "skipLibCheck": True}
STRICT |= {"noEmit": True, "target": "ES2022", "module": "ESNext", "moduleResolution": "bundler"}


@pytest.mark.parametrize("unused", [False, True])
def test_mutants_and_twins_type_check(make, tmp_path, unused):
    options = STRICT | {"noUnusedLocals": unused, "noUnusedParameters": unused, "types": ["node"]}
    files = {path: code.replace(b'"#lib"', b'"../lib"') for path, code in shapes().items()}
    files |= {f"sample/{each.name}": each.read_bytes() for each in (SAMPLE / "typescript/src").iterdir()}
    files["tsconfig.json"] = json.dumps({"compilerOptions": options})
    mutants = found(tmp_path / "plain", files).mutants
    # One run checks them all: each is a further file beside the one that it changes.
    for mutant in mutants:
        for role, edits in (("mutant", mutant.edits), ("twin", mutant.twin)):
            for path, code in applied(tmp_path / "plain", edits).items():
                files[path.replace(".ts", f".{mutant.defect}.{mutant.id}.{role}.ts")] = code
    root = make("vitest", files)

    done = subprocess.run(
        [root / "node_modules/.bin/tsc"], cwd=root, capture_output=True, text=True, timeout=240
    )

    assert len(mutants) > 90
    assert (done.returncode, done.stdout) == (0, "")
