"""Files as people save them, and files that cannot be read."""

import random
import re

import pytest

from discovery.helpers import applied
from typescript.helpers import QUEUE, found, shapes

SAVED = {
    "crlf": lambda code: code.replace(b"\n", b"\r\n"),
    "bom": lambda code: b"\xef\xbb\xbf" + code,
    "comments": lambda code: code.replace(b"await ", "/* é😀 */ await ".encode()),
    "names": lambda code: code.replace(b"reports", "raporty_ż".encode()),
    "tabs": lambda code: code.replace(b"  ", b"\t"),
    "no final newline": bytes.rstrip,
    "no semicolons": lambda code: code.replace(b";\n", b"\n"),
}


def meaning(root, files, plainly=lambda code: code):
    """Each mutant's and each twin's files, without what the ways of saving change."""

    def tokens(edits):
        changed = applied(root, edits).items()
        return {
            path: re.sub(r"/\* é😀 \*/|[\s;\ufeff]", "", plainly(code.decode())) for path, code in changed
        }

    return {
        each.id: (each.line, tokens(each.edits), tokens(each.twin)) for each in found(root, files).mutants
    }


@pytest.mark.parametrize("seed", range(4))
def test_the_way_a_file_is_saved_changes_no_mutant(tmp_path, seed):
    chance, files = random.Random(seed), shapes()
    for path in sorted(path for path in files if path.endswith(".ts")):
        for name in ("no semicolons", "names", *chance.sample(sorted(SAVED.keys() - {"names"}), 3))[
            seed % 2 :
        ]:
            files[path] = SAVED[name](files[path])

    saved = meaning(tmp_path / "saved", files, lambda code: code.replace("raporty_ż", "reports"))

    assert len(saved) > 50
    assert list(saved.values()) == list(meaning(tmp_path / "clean", shapes()).values())
    renamed = {path: SAVED["names"](code) for path, code in shapes().items()}
    assert saved.keys() == meaning(tmp_path / "renamed", renamed).keys()


def test_new_lines_end_as_the_files_do(tmp_path):
    files = {path: SAVED["crlf"](code) for path, code in shapes().items()}

    texts = [edit.text for each in found(tmp_path, files).mutants for edit in each.edits + each.twin]

    assert any("\n" in text for text in texts)
    assert not any(re.search(r"(?<!\r)\n", text) for text in texts)


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_file_is_named_or_mutated_into_code_that_parses(tmp_path, seed):
    chance = random.Random(seed)
    for _ in range(6):
        files = shapes()
        for path in sorted(path for path in files if path.endswith(".ts")):
            words = re.split(rb"(\W)", files[path])
            del words[chance.randrange(len(words))]
            files[path] = b"".join(words)

        discovery = found(tmp_path, files)

        unreadable = {each.path for each in discovery.notes if each.kind == "unreadable"}
        assert unreadable.isdisjoint(each.path for each in discovery.mutants)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (b"let a = 1;\nlet b = (2;", "does not parse at line 2"),
        (b"class {", "does not parse at line 1"),
        (b"// \xe9", "encoding"),
        (b"f(1);" * 6000, "over 10,000 tokens"),
        (b"x = " + b"[\n" * 6000 + b"queue.add" + b"]\n" * 6000, "nested too deeply"),
        (b" " * 4_000_001, "larger than"),
    ],
    ids=range(6),
)
def test_an_unreadable_file_is_named_and_the_rest_goes_on(tmp_path, code, reason):
    discovery = found(tmp_path, {"bad.ts": code, "app.ts": QUEUE + "await queue.add('a', {});"})

    (note,) = (each for each in discovery.notes if each.kind == "unreadable")
    assert note.path == "bad.ts" and reason in note.message
    assert discovery.mutants


@pytest.mark.parametrize(
    "code",
    [
        "",
        "#!/usr/bin/env node\n// nothing else",
        'export type * from "./types";',
        "const rows = sql<Array<{\n id: string }>>`SELECT 1`, separator = '\0';",
        "export interface Member {\n  abstract?: boolean;\n  abstract: 1\n}\nlet a;",
        "interface Box<out T> { value: T }",
        'const real = await actual<typeof import("./real")>();',
        'let jobs: import("bullmq").Job<string>[];',
        'import data from "./data.json" assert { type: "json" };',
    ],
)
def test_valid_code_is_read(tmp_path, code):
    assert not [each for each in found(tmp_path, {"app.ts": code}).notes if each.kind == "unreadable"]
