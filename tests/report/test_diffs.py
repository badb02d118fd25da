import random
import subprocess

import pytest

from redproof.model import Edit, Source
from redproof.project.sources import decode, edited
from redproof.report import diffs

FILES = {
    "plain.py": b"a = 1\nb = 'x-y'\nc = 3\n",
    "crlf.py": b"a = 1\r\nb = 'x-y'\r\nc = 3\r\n",
    "bom.py": b"\xef\xbb\xbfb = 'x-y'\n",
    "latin.py": b"# coding: latin-1\nb = '\xe9 x-y'\n",
    "unended.py": b"a = 1\nb = 'x-y'",
    "feeds.py": b"a = 1\n\x0c\nz = 2\rb = 'x-y'\n",
    "a folder/with spaces.py": b"b = 'x-y'\n",
    'caf\u00e9 "quoted"\t.ts': b"b = 'x-y'\n",
}


@pytest.mark.parametrize("project", [".", "services/shop"])
def test_git_applies_the_patch_in_the_projects_folder(tmp_path, project):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    root = tmp_path / project
    for path, stored in FILES.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(stored)
    edits = [
        Edit(path, stored.index(b"x-y"), stored.index(b"x-y") + 2, "é:") for path, stored in FILES.items()
    ]
    patch = diffs.patch(edits, {path: decode(path, stored) for path, stored in FILES.items()})
    subprocess.run(["git", "apply"], input=patch, cwd=root, check=True)
    for path, stored in FILES.items():
        encoding = "latin-1" if path == "latin.py" else "utf-8"
        assert (root / path).read_bytes() == stored.replace(b"x-y", "é:y".encode(encoding))


def test_hunks_rebuild_the_edited_file():
    chance = random.Random(6)

    def words(most):
        return "".join(chance.choices(["a", "b", "\n", "\n"], k=chance.randrange(most)))

    for _ in range(3000):
        source = Source(words(14))
        places = range(len(source.text) + 1)
        starts = sorted(chance.sample(places, min(chance.randint(1, 3), len(places))))
        limits = [*starts[1:], len(source.text)]
        edits = [Edit("f", a, chance.randint(a, b), words(4)) for a, b in zip(starts, limits, strict=True)]
        files = diffs.index({"f": source})
        lines = list(files["f"].text)
        for hunk in reversed(diffs.hunks(edits, files)):
            lines[hunk.line - 1 : hunk.line - 1 + hunk.removed] = hunk.added
        assert lines == edited(source, edits).decode().splitlines(), (source, edits)


def test_a_hunk_holds_only_the_lines_that_change():
    files = diffs.index({"f": Source("a\r\nb\r\nc\r\n")})
    assert diffs.hunks([Edit("f", 0, 9, "a\r\nB\r\nc\r\n")], files) == [diffs.Hunk("f", 2, 1, ["B"])]


def test_columns_count_as_an_editor_does():
    text = "\ufeffé😀x"
    assert diffs.Lines(Source(text)).position(text.encode().index(b"x")) == (1, 4)


@pytest.mark.parametrize(("old", "new", "shared"), [("a-b", "a:b", (1, 1)), ("a-b", "a--b", (2, 1))])
def test_margins_never_overlap(old, new, shared):
    assert diffs.margins([old], [new]) == shared
