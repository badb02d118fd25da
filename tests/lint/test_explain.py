"""`redproof explain`, and the manual's page of classes."""

import os

from redproof.cli import main
from redproof.pipeline.catalogue import described, explained
from redproof.report.catalogue import manual_page
from support import REPOSITORY, write_project


def test_every_listed_class_can_be_explained(tmp_path, capsys):
    write_project(tmp_path, {"redproof.toml": "gate = ['unknown-task']"})
    main(["explain", "--project", str(tmp_path)])
    rows = [line.split() for line in capsys.readouterr().out.partition("\n\n")[0].splitlines()]

    assert {"colon-job-id", "unserialisable-payload", "generic", "replay"} < {row[0] for row in rows}
    assert [row[0] for row in rows if row[1] == "gated"] == ["unknown-task"]
    for name, *_ in rows:
        assert main(["explain", name, "--project", str(tmp_path)]) == 0
        assert "\nRemedy\n" in capsys.readouterr().out


def test_an_example_shows_its_mutant_and_its_twin(tmp_path, capsys):
    main(["explain", "colon-job-id", "--project", str(tmp_path)])

    out = capsys.readouterr().out
    assert out.index("send-receipt:{order}") < out.index("Its twin") < out.index("send-receiptx{order}")


def test_an_unknown_class_gets_the_nearest_name(tmp_path, capsys):
    assert main(["explain", "lost-rolback", "--project", str(tmp_path)]) == 2
    assert "`lost-rollback`" in capsys.readouterr().err


def test_the_manual_page_is_current(tmp_path):
    project = write_project(tmp_path, {})
    page = manual_page([explained(project, each.name) for each in described(project)])
    if os.environ.get("UPDATE_DOCS"):
        (REPOSITORY / "docs/classes.md").write_text(page, encoding="utf-8")

    assert (REPOSITORY / "docs/classes.md").read_text(encoding="utf-8") == page
