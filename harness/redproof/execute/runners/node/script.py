"""The project's test command: the `test` script of its package.json."""

import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

import msgspec

from redproof.model.errors import UsageError
from redproof.project import Project

FRAMEWORKS = ("vitest", "jest")

_ALIAS = re.compile(r"\s*(?:npm run(?:-script)?|pnpm(?: run)?|yarn(?: run)?) +([\w:.-]+)(?: +--)?( [^&;|]*)?")
_BY_PATH = re.compile(r"node_modules/(?:(jest)(?:-cli)?/bin/jest(?:\.js)?|(vitest)/vitest\.mjs)")
# Variables, then programs that only set up an environment, then the framework.
_ONE_RUN = re.compile(
    r"""\s*(\w+=("[^"]*"|'[^']*'|[^\s&;|`]*)\s+)*((cross-env|env|env-cmd|dotenv|dotenvx|npx|node)\s[^&;|`\n]*?)?"""
    r"""(?<![\w:-])(vitest|jest)(\s("[^"]*"|'[^']*'|[^&;|`\n"'])*)?"""
)
_NPM_PLACEHOLDER = "no test specified"


class Manifest(msgspec.Struct):
    name: str = ""
    version: str = ""
    scripts: dict[str, str] = {}
    workspaces: Any = None


class Script:
    def __init__(self, project: Project) -> None:
        """Raises UsageError if the tests cannot be run on this machine."""
        if sys.platform == "win32":
            raise UsageError("Node projects need Linux, macOS or WSL")
        if not shutil.which("node"):
            raise UsageError("this is a Node project, but `node` is not on PATH. Install Node 26 or later")
        inner = [] if "package.json" in project.files else _tested_packages(project)
        self.manifest = Manifest() if inner else _read_manifest(project.root)
        installed = _installed_frameworks(project)
        steps = [shlex.join(["npm", "test", "--prefix", str(package), "--"]) for package in inner]
        steps = steps or self._steps("test") or [self._default(installed)]
        self.command = _BY_PATH.sub(
            lambda path: f"node_modules/.bin/{path[1] or path[2]}", " && ".join(steps)
        )
        # Any other step, such as a build or the reset of a database, has to be repeated for every run.
        self.is_one_run = bool(_ONE_RUN.fullmatch(self.command))

    def _steps(self, name: str, callers: tuple[str, ...] = (), args: str = "") -> list[str]:
        scripts = self.manifest.scripts
        command = scripts.get(name, _NPM_PLACEHOLDER)
        if _NPM_PLACEHOLDER in command:
            return []
        if name in callers:
            raise UsageError(f"the `{name}` script of package.json calls itself")
        first = [f"({scripts[f'pre{name}']})"] if scripts.get(f"pre{name}") else []
        alias = _ALIAS.fullmatch(command + args)
        inner = self._steps(alias[1], (*callers, name), alias[2] or "") if alias else []
        return first + (inner or [command + args])

    def _default(self, installed: list[str]) -> str:
        return "npm test --workspaces --if-present" if self.manifest.workspaces else installed[0]


def _read_manifest(root: Path) -> Manifest:
    try:
        return msgspec.json.decode((root / "package.json").read_text(encoding="utf-8-sig"), type=Manifest)
    except FileNotFoundError:
        raise UsageError(f"{root} has no package.json; name the folder of the package to audit") from None
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise UsageError(f"cannot read package.json: {error}") from None


def _tested_packages(project: Project) -> list[Path]:
    """The outermost ones that have sources and a test script."""
    found: list[Path] = []
    for package in packages(project):
        script = _read_manifest(project.root / package).scripts.get("test", _NPM_PLACEHOLDER)
        has_sources = any(path.startswith(f"{package.as_posix()}/") for path in project.sources)
        if has_sources and _NPM_PLACEHOLDER not in script and not any(map(package.is_relative_to, found)):
            found.append(package)
    return found


def _installed_frameworks(project: Project) -> list[str]:
    stores = store_folders(project)
    if not stores:
        raise UsageError(
            f"{project.root} has no node_modules; install its packages first, as with `npm install`."
            " Yarn needs `nodeLinker: node-modules`"
        )
    found = [name for store in stores for name in FRAMEWORKS if (store / name).is_dir()]
    if not found:
        raise UsageError(
            "neither vitest nor jest is in node_modules. Install the project's development packages;"
            " other test frameworks are not supported"
        )
    return found


def store_folders(project: Project) -> list[Path]:
    folders = [*(project.root / package for package in packages(project)), *project.root.parents]
    return [folder / "node_modules" for folder in folders if (folder / "node_modules").is_dir()]


def packages(project: Project) -> list[Path]:
    """The project's folders that have a package.json, outermost first."""
    manifests = [Path(path) for path in project.files if path.rpartition("/")[2] == "package.json"]
    return sorted((manifest.parent for manifest in manifests), key=lambda folder: len(folder.parts))
