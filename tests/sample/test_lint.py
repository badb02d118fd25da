"""What discovery and lint make of the sample, repaired and with the incident put back."""

from redproof.defects import built_in
from redproof.discover import discover
from redproof.project import Project
from redproof.project.settings import load_settings
from redproof.project.sources import decode, edited
from sample.helpers import copy_of_sample
from support import SAMPLE, redproof

INCIDENT = {
    ("colon-job-id", "Transcriptions.request"),
    ("colon-job-id", "EventEmails.send_ticket"),
    ("swallowed-catch", "Transcriptions.request"),
    ("swallowed-catch", "EventEmails.send_ticket"),
}
NOTIFICATION = {
    '{"attempts": 3,': '{"jobId": f"answer-notify:{question_id}", "attempts": 3,',
    "            self.alerts.capture_exception(error)\n": "",
    "if not await self._enqueue(question_id):\n                return": "await self._enqueue(question_id)",
}


def test_the_repaired_sample_has_a_site_of_every_class_and_no_finding_or_note():
    found = discover(Project(SAMPLE, load_settings(SAMPLE)))

    assert {each.defect for each in found.mutants} == {each.name for each in built_in()}
    assert found.findings == found.notes == ()


def test_lint_finds_the_whole_incident(tmp_path):
    sample = copy_of_sample(tmp_path)
    mutants = discover(Project(sample, load_settings(sample))).mutants
    for path in ("answers/transcriptions.py", "answers/emails.py"):
        edits = [edit for m in mutants if (m.defect, m.function) in INCIDENT for edit in m.edits]
        source = decode(path, (sample / path).read_bytes())
        (sample / path).write_bytes(edited(source, [edit for edit in edits if edit.path == path]))
    notifications = sample / "answers/notifications.py"
    for old, new in NOTIFICATION.items():
        notifications.write_text(notifications.read_text().replace(old, new))

    done = redproof("lint", cwd=sample)

    assert done.returncode == 1
    assert sorted((line.partition(".")[0], line.split()[1]) for line in done.stdout.splitlines()) == [
        ("answers/emails", "colon-job-id"),
        ("answers/emails", "swallowed-catch"),
        ("answers/notifications", "colon-job-id"),
        ("answers/notifications", "fixed-job-id"),
        ("answers/notifications", "ignored-result"),
        ("answers/notifications", "swallowed-catch"),
        ("answers/transcriptions", "colon-job-id"),
        ("answers/transcriptions", "swallowed-catch"),
    ]
