"""Marks leave a program as it was, and are passed only where its lines are run."""

import json
import subprocess

import pytest

from node.helpers import mutant
from redproof.execute.runners.node.marks import Marks
from redproof.model import Edit
from redproof.project.sources import decode, edited

pytestmark = pytest.mark.external
PROGRAM = """\
"use strict"; // é 🎉
const seen = []
class Base { constructor(size = 1) { this.size = size } }
function pick(kind) {
  "use strict";
  if (kind) seen.push("taken"); else if (seen) seen.push("other")
  for (const each of []) seen.push("never looped");
  try { seen.push("tried") } catch { seen.push("never caught") }
  try {} catch {}
  switch (kind) { case 1: seen.push("one"); break; default: seen.push("never default") }
  Promise.resolve().catch((error) => ({ text: "never rejected" }));
  return hoisted();
  function hoisted() { return (() => () => "inner")()() }
}
function idle() { return "never called" }
console.log(JSON.stringify([pick(1), new Base().size, seen, (function () { return !this })()]));
"""


def run(root, stored, edits):
    """What the program prints, and the marks that it passes."""
    (root / "marked.js").write_bytes(edited(decode("a.js", stored), edits))
    host = (
        "const m = []; process.redproofMark = (n) => m.push(n); require('./marked.js'); console.log('%j', m)"
    )
    printed, passed = subprocess.check_output(["node", "-e", host], cwd=root, text=True).splitlines()
    return printed, json.loads(passed)


@pytest.mark.parametrize(
    "text", [PROGRAM, "\ufeff" + PROGRAM.replace("\n", "\r\n").rstrip()], ids=["lf", "bom"]
)
def test_marks_everywhere_change_nothing_and_tell_what_ran(tmp_path, text):
    stored = text.encode()
    (tmp_path / "a.js").write_bytes(stored)
    words = ["taken", "other", "tried", "one", "inner"]
    words += [f"never {what}" for what in ("looped", "caught", "default", "rejected", "called")]
    named = {word: mutant(tmp_path, "a.js", f'"{word}"', '"x"').edits[0] for word in words}
    everywhere = [Edit("a.js", at, at + size, "@") for at in range(len(stored)) for size in (0, 1, 40)]
    marks = Marks(tmp_path, [*named.values(), *everywhere])

    printed, passed = run(tmp_path, stored, marks.edits())

    assert printed == run(tmp_path, stored, [])[0]
    reached = [word for word, edit in named.items() if marks.places[edit].statement in passed]
    assert reached == ["taken", "tried", "one", "inner"]


def test_an_addition_at_the_end_of_a_statement_is_reached_with_it(tmp_path):
    stored = b"function act() { return; skipped(); }\nact(); console.log(1);"
    (tmp_path / "a.js").write_bytes(stored)
    edit = Edit("a.js", stored.index(b" }"), stored.index(b" }"), " } catch {}")
    marks = Marks(tmp_path, [edit])

    _, passed = run(tmp_path, stored, marks.edits())

    assert marks.places[edit].entry in passed
    assert marks.places[edit].statement not in passed
