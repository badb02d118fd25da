"""A commit or a patch file, read as the passages that it changed in the product's files."""

import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from redproof.discover.replay.hunks import Passage, plain_lines
from redproof.discover.replay.patches import NO_FILE, read_patch
from redproof.model.errors import UsageError
from redproof.project import Project, git, is_test_code

_PROSE = r"\.(md|rst|txt|adoc)"
_BESIDE_THE_PRODUCT = re.compile(
    r"^(docs?|examples?|benchmarks?|spec|releasenotes|changelog\.d|\.changeset|\.github|\.circleci)/"
    r"|(^|/)(testdata|__snapshots__|newsfragments)/|_(test|spec)\.\w+$"
    rf"|^[^/]*\.(md|rst|adoc)$|(^|/)(docs?|changes|changelogs?)/.*{_PROSE}$|^news/[^/]*{_PROSE}$"
    rf"|(^|/)(readme|change(s|log)|history|news|release.?notes|authors|contributors|licen[cs]e)({_PROSE})?$"
    # Undoing these would change how the tests run, or nothing at all: packages are not installed again.
    r"|^(pyproject\.toml|setup\.(cfg|py)|(tox|pytest)\.ini|redproof\.toml|package(-lock)?\.json)$"
    r"|^(requirements.*\.(txt|in)|[^/]*[.-]lock(\.yaml)?|(jest|vitest)\.config\.\w+|\.git[^/]*|\.pre-commit.*)$",
    re.IGNORECASE,
)


@dataclass
class Fix:
    identity: str
    title: str
    passages: dict[str, list[Passage]] = field(default_factory=dict)
    # Files of the product that are not put back, with the reason.
    left: list[tuple[str, str]] = field(default_factory=list)


def read_fix(project: Project, name: str) -> Fix:
    for file in (project.root / name, Path(name)):
        with suppress(OSError):
            if file.is_file():
                return _from_patch(project, file.resolve())
    if name.endswith((".patch", ".diff")):
        raise UsageError(f"cannot read the patch file {name}")
    return _from_commits(project, name)


def _from_commits(project: Project, name: str) -> Fix:
    root = project.root
    first, *last = re.split(r"\.{2,3}", name, maxsplit=1)
    after = git.commit_id(root, (last[0] or "HEAD") if last else name)
    before = git.merge_base(root, first or "HEAD", after) if last else git.first_parent(root, after)
    fix = Fix(f"{before}..{after}", name if last else f"{after[:7]} ({git.subject(root, after)})")
    renames = cache(partial(git.renames_since, root, after))
    for file in git.changed_files(root, before, after):
        if path := _admitted(project, fix, file.status, _todays_path(project, file.path, renames)):
            fixed, buggy = git.file_in(root, after, file.path), git.file_in(root, before, file.old_path)
            fix.passages[path] = [Passage(plain_lines(fixed or b""), plain_lines(buggy or b""))]
    return fix


def _from_patch(project: Project, file: Path) -> Fix:
    inside = file.is_relative_to(project.root)
    name = file.relative_to(project.root).as_posix() if inside else file.name
    try:
        patched = read_patch(file.read_bytes())
    except ValueError as error:
        raise UsageError(f"cannot read the patch file {name}: {error}") from None
    fix = Fix(name if inside else str(file), name)
    renames = cache(partial(_all_renames, project.root))
    for (old, new), passages in patched.items():
        status = "A" if old == NO_FILE else "D" if new == NO_FILE else "M"
        guesses = _readings(project, [each for each in (new, old) if each != NO_FILE])
        present = next((path for path in guesses if (project.root / path).is_file()), None)
        if path := _admitted(project, fix, status, present or _todays_path(project, guesses[0], renames)):
            fix.passages.setdefault(path, []).extend(passages)
    return fix


def _readings(project: Project, names: list[str]) -> list[str]:
    """A patch may be written from the project's folder or the repository's, with or without `a/` and `b/`."""
    here = f"/{git.project_prefix(project.root)}"
    paths = [path for name in names for path in (name.split("/", 1)[-1], name)]
    if not names[0].startswith(("a/", "b/")):
        paths[:2] = reversed(paths[:2])
    from_top = [posixpath.relpath(f"/{path}", here) for path in paths]
    return sorted(from_top + list(map(posixpath.normpath, paths)), key=lambda path: path.startswith("../"))


def _all_renames(root: Path) -> list[git.ChangedFile]:
    with suppress(UsageError):
        return git.renames_since(root, None)
    return []


def _todays_path(project: Project, path: str, renames: Callable[[], list[git.ChangedFile]]) -> str:
    if not (project.root / path).exists() and _is_product(project, path):
        for rename in renames():
            path = rename.path if rename.old_path == path else path
    return path


def _admitted(project: Project, fix: Fix, status: str, path: str) -> str | None:
    if not _is_product(project, path):
        return None
    file = project.root / path
    if path.startswith(("../", "/")):
        reason = "it is outside the project"
    elif status == "A":
        reason = "the fix added it"
    elif status == "D":
        reason = "the fix deleted it"
    elif not file.exists():
        raise UsageError(f"{fix.title} no longer applies: {path} is gone")
    elif file.is_symlink() or path not in project.files:
        reason = "it is not a plain file of the project"
    else:
        return path
    fix.left.append((path, f"{path} is left as it is, because {reason}"))
    return None


def _is_product(project: Project, path: str) -> bool:
    if project.settings.sources and path in project.sources:
        return True
    return not is_test_code(path) and not _BESIDE_THE_PRODUCT.search(re.sub(r"^(\.\./)+", "", path))
