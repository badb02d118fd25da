import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from node.helpers import in_dialect, manifest
from support import SAMPLE, write_project

_SAMPLE_NEEDS = json.loads((SAMPLE / "typescript/package.json").read_text())
PACKAGES = {
    "vitest": _SAMPLE_NEEDS["dependencies"] | _SAMPLE_NEEDS["devDependencies"],
    "jest": {"jest": "^30"},
    "ts-jest": {"jest": "^29", "ts-jest": "^29", "typescript": "^5", "@types/jest": "^29"},
}


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """Gives the node_modules of a set in PACKAGES. REDPROOF_TEST_PACKAGES names a folder that keeps them."""
    home = Path(os.environ.get("REDPROOF_TEST_PACKAGES") or tmp_path_factory.mktemp("packages"))

    def install(name):
        folder = home / name
        if not (folder / "node_modules").is_dir():
            write_project(folder, {"package.json": json.dumps({"dependencies": PACKAGES[name]})})
            subprocess.run(["npm", "install", "--no-audit", "--no-fund"], cwd=folder, check=True, timeout=600)
        return folder / "node_modules"

    return install


@pytest.fixture
def make(tmp_path, installed):
    """Writes a project that has a set of packages, in a folder with a space in its name."""

    def project(packages, files, template=None):
        root = tmp_path / "a project"
        if template:
            shutil.copytree(template, root, ignore=shutil.ignore_patterns("node_modules"))
        write_project(root, files)
        (root / "node_modules").mkdir(exist_ok=True)
        for entry in installed(packages).iterdir():
            (root / "node_modules" / entry.name).symlink_to(entry)
        return root

    return project


@pytest.fixture(params=["vitest", "jest"])
def framework(request):
    return request.param


@pytest.fixture
def small(make, framework):
    """Writes a project for either framework. In `script`, `{}` is the framework's command."""

    def project(files, script=None, **package):
        command = {"vitest": "vitest --globals", "jest": "jest"}[framework]
        files = {path: in_dialect(framework, text) for path, text in files.items()}
        return make(
            framework, {"package.json": manifest((script or "{}").format(command), **package), **files}
        )

    return project
