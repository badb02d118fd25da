import os
import sys

import pytest

from redproof.discover import discover
from redproof.model.errors import UsageError
from support import read_results, redproof, write_project

PLUGIN = """\
from redproof.defects import Change, Defect

def changes(sites):
    for call in sites.program.calls_named("abs"):
        yield Change(kind="sign", summary="The sign stays", at=call, edits=(call.replaced("-1"),))

DEFECT = Defect(
    name="sign", title="t", story="s", remedy="r", gated=True, changes=changes, needs_queue=False, examples=()
)
"""
APP = {
    "app.py": "def size(n):\n    return abs(n)\n",
    "test_app.py": "from app import size\n\ndef test_size():\n    assert size(-1) > 0\n",
}


def with_plugin(root, code, name="ours.py"):
    return write_project(root, APP | {"redproof.toml": f"plugins = [{name!r}]", "ours.py": code})


def test_a_file_defines_a_class_and_is_not_mutated(tmp_path):
    project = with_plugin(tmp_path, PLUGIN + "DEFECTS = [DEFECT]\nabs(1)\n", "./ours.py")
    assert [(each.defect, each.path) for each in discover(project).mutants] == [("sign", "app.py")]
    assert not (tmp_path / "__pycache__").exists()


def test_a_plugins_mutant_must_compile(tmp_path):
    found = discover(with_plugin(tmp_path, PLUGIN.replace('"-1"', '"("')), ["sign"])
    assert not found.mutants
    assert "does not compile" in found.notes[0].message


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def (", "ours.py cannot be loaded: SyntaxError"),
        ("\nimport nowhere", "No module named 'nowhere' (ours.py, line 2)"),
        ("raise SystemExit(0)", "cannot be loaded: SystemExit"),
        ("DEFECT = 1", "must define `DEFECT`"),
        ("", "must define `DEFECT`"),
        (PLUGIN.replace('story="s"', "story=None"), "has a malformed class"),
        (PLUGIN.replace("calls_named", "nothing"), "failed in `changes` of `sign`: AttributeError"),
        (PLUGIN.replace("yield Change", "yield dict"), "expected a Change, got dict"),
        (PLUGIN.replace('"-1"),)', '"-1"))'), "must be tuples"),
        (PLUGIN.replace('"-1"', "-1"), "Expected `str`"),
        (PLUGIN.replace("examples=()", "examples=(), findings=lambda sites: [1]"), "expected Finding"),
        (PLUGIN.replace('name="sign"', 'name="replay"'), "taken by a built-in class"),
    ],
)
def test_a_broken_plugin_is_named(tmp_path, code, message):
    with pytest.raises(UsageError) as raised:
        discover(with_plugin(tmp_path, code))
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("../outside.py", "not a file in the project"),
        ("absent.py", "not a file in the project"),
        ("acme", "nor an entry point in the group `redproof.defects`"),
    ],
)
def test_a_plugin_must_be_in_the_project_or_installed(tmp_path, name, message):
    (tmp_path / "outside.py").write_text(PLUGIN)
    with pytest.raises(UsageError, match=message):
        discover(with_plugin(tmp_path / "project", "", name))


def test_a_changed_entry_point_is_not_answered_from_the_cache(tmp_path):
    site, root = tmp_path / "site", tmp_path / "project"
    installed = {
        "acme/__init__.py": "",
        "acme/signs.py": PLUGIN,
        "acme-1.dist-info/METADATA": "Name: acme\nVersion: 1\n",
        "acme-1.dist-info/entry_points.txt": "[redproof.defects]\nacme = acme.signs:DEFECT\n",
    }
    write_project(site, installed)
    with_plugin(root, "", "acme")

    def verdicts():
        done = redproof("run", root, "--python", sys.executable, env=os.environ | {"PYTHONPATH": str(site)})
        return done.returncode, [each["verdict"] for each in read_results(root)["mutants"]]

    assert verdicts() == (0, ["caught"])
    (site / "acme/signs.py").write_text(PLUGIN.replace('"-1"', '"200"'))
    assert verdicts() == (1, ["missed"])
