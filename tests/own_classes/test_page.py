"""Follows docs/own-classes.md as a reader would."""

import re
import shlex
import sys
import tomllib

from redproof.discover import discover
from support import REPOSITORY, redproof, write_project

PAGE = (REPOSITORY / "docs/own-classes.md").read_text()
STEP = re.compile(r"(?:`(?P<path>[\w/]+\.\w+)`:\n\n```\w+|```console)\n(?P<text>.*?)```", re.DOTALL)
COMMAND = re.compile(r"\$ redproof (.*)\n((?:[^$].*\n)*)(?:\$ echo \$\?\n(\d))?")


def test_every_command_prints_what_the_page_says(tmp_path):
    commands = 0
    for step in STEP.finditer(PAGE):
        if step["path"]:
            write_project(tmp_path, {step["path"]: step["text"]})
            continue
        arguments, shown, status = COMMAND.match(step["text"]).groups()
        python = ["--python", sys.executable] if arguments == "run" else []
        done = redproof(*shlex.split(arguments), *python, cwd=tmp_path)
        assert done.returncode == int(status or 0), done.stdout + done.stderr
        for line in shown.splitlines():
            assert " ".join(line.split()) in " ".join(done.stdout.split())
        commands += 1
    assert commands == PAGE.count("$ redproof")
    assert "A call to the bank had no timeout" in (tmp_path / "reports/redproof/index.html").read_text()


def test_the_tables_patterns_and_the_rule_find_their_code(tmp_path):
    rows = re.findall(r'^\| A lost .* \| `(".*")` \| `(".*")` \|$', PAGE, re.MULTILINE)
    rule = re.search(r"^lint = \{.*", PAGE, re.MULTILINE)[0]
    settings = "".join(
        f'[[classes]]\nname = "c{number}"\nstory = "s"\nremedy = "r"\n{rule}\n'
        f"pattern = {pattern}\nreplacement = {replacement}\n"
        for number, (pattern, replacement) in enumerate(rows)
    )
    code = """
        def pay(user, rows, http):
            require_owner(user)
            with transaction.atomic():
                http.post(rows.select_for_update())
                http.post("/", timeout=1)
    """
    names = [each["name"] for each in tomllib.loads(settings)["classes"]]
    found = discover(write_project(tmp_path, {"redproof.toml": settings, "app.py": code}), names)
    assert [(each.defect, each.line) for each in found.mutants] == [("c0", 4), ("c1", 5), ("c2", 3)]
    assert {each.line for each in found.findings} == {5}
