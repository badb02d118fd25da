"""Files as people save them, files that cannot be read, and the ids of mutants."""

import subprocess
import sys

import pytest

from discovery.helpers import added, found
from redproof.analysis.program import LARGEST_FILE
from redproof.discover import discover
from support import write_project

CODE = """import rq
def send(queue, n):
    if n == "é":
        queue.enqueue("café",
            job_id=f"mail-{n}")
    try:
        queue.enqueue("né", job_id="a-" + n)
    except OSError:
        raise
"""
SAVED = {
    "crlf": CODE.replace("\n", "\r\n").encode(),
    "cr": CODE.replace("\n", "\r").encode(),
    "tabs": CODE.replace("    ", "\t").encode(),
    "bom": CODE.encode("utf-8-sig"),
    "latin-1": CODE.replace("import rq\n", "# coding: latin-1\nimport rq\n").encode("latin-1"),
    "no final newline": CODE.rstrip().encode(),
    "form feed": CODE.replace("def", "\f\n# \u2028\ndef").encode(),
}


def described(root, stored):
    mutants = found(root, {"my app/app.py": stored}).mutants
    return [(each.id, added(root, each.edits).split(), added(root, each.twin).split()) for each in mutants]


@pytest.mark.parametrize("way", SAVED)
def test_the_way_a_file_is_saved_changes_nothing(tmp_path, way):
    assert described(tmp_path, SAVED[way]) == described(tmp_path, CODE.encode()) != []


def test_new_lines_end_as_the_files_own_do(tmp_path):
    texts = [edit.text for each in found(tmp_path, {"app.py": SAVED["crlf"]}).mutants for edit in each.edits]

    assert "".join(texts).count("\n") == "".join(texts).count("\r\n") > 0


@pytest.mark.parametrize(
    ("stored", "reason"),
    [
        (b"def broken(:", "does not parse"),
        (b"x = f'{'", "does not parse"),
        (b"x = '\0'", "null bytes"),
        (b"x = '\xff'", "encoding"),
        (b"# coding: martian\n", "encoding"),
        (b"x = " + b"(" * 5000 + b")" * 5000, "nested"),
        (b"x = " + b"-" * 100_000 + b"1", "nested"),
        (b"import rq\nx = 1" + b" + y" * 100_000, "nested"),
        (b"#" * (LARGEST_FILE + 1), "larger than"),
    ],
    ids=range(9),
)
def test_an_unreadable_file_is_named_and_the_rest_goes_on(tmp_path, stored, reason):
    discovery = found(tmp_path, {"app.py": CODE, "bad.py": stored})

    (note,) = [each for each in discovery.notes if each.kind == "unreadable"]
    assert note.path == "bad.py"
    assert reason in note.message
    assert discovery.mutants


def test_long_chains_within_the_limit_are_read(tmp_path):
    branches = "".join(f"    elif n == {index}: n = n + 'x'\n" for index in range(500))
    code = (
        "import rq\ndef send(queue, n):\n    if n: pass\n"
        f"{branches}    queue.enqueue('t', job_id='a-'{' + n' * 500})"
    )

    assert len(found(tmp_path, code, "colon-job-id").mutants) == 1


def test_code_that_refers_to_itself_is_traced_to_an_end(tmp_path):
    code = """
        import rq
        from app import loop
        class A(A): ...
        def key(n): return key(n) + "-" + other(n)
        def other(n): return key(n)
        def submit(task, **options):
            submit(task, **options)
            rq.Queue().enqueue(task, **options)
        submit(A().x, job_id=key(loop))
    """

    assert found(tmp_path, code, "colon-job-id").mutants


def test_syntax_of_a_newer_python_is_read(tmp_path):
    code = """
        lazy import rq
        lazy from os import path
        FLAT = [*each for each in ()], {**each for each in ()}, sum(*each for each in ())
        type Key[T] = list[T]
        class Sender[
            T: int,
        ]:
            def send[U](self, queue, n):
                try: int("é")
                except ValueError, TypeError: raise
                queue.enqueue(t"{n}", job_id=f"{n["id"]}-mail")
    """

    discovery = discover(write_project(tmp_path, {"app.py": code}), ["colon-job-id", "swallowed-error"])

    assert [each.function for each in discovery.mutants] == ["Sender.send"] * 2
    assert added(tmp_path, discovery.mutants[0].edits).endswith('f"{n["id"]}:mail")')


def test_ids_are_unique_and_outlive_moved_lines_and_reformatting(tmp_path):
    before = [each.id for each in found(tmp_path, CODE).mutants]
    moved = "def other(): ...\n\n" + CODE.replace('"', "'").replace(",\n            ", ", ")

    assert [each.id for each in found(tmp_path, moved).mutants] == before
    assert len(set(before)) == len(before)


def test_the_catalogue_imports_no_parser():
    code = "import sys, redproof.discover as d; d.built_in(); print(*sys.modules)"

    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout

    assert "redproof.defects.colon_job_id" in modules
    assert "libcst" not in modules
    assert "redproof.analysis.languages" not in modules


@pytest.mark.parametrize("call", ["x3000.enqueue('t')", "x0.enqueue('t', job_id=x3000)"])
def test_a_trail_without_end_is_named(tmp_path, call):
    steps = "".join(f"x{index + 1} = x{index}\n" for index in range(3000))

    notes = found(tmp_path, f"import rq\nx0 = rq.Queue()\n{steps}{call}").notes

    assert any("too many steps" in note.message for note in notes)
