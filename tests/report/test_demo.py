import re
from html import unescape

import pytest

from redproof.model.errors import NothingJudgedError
from redproof.report import check_destination
from report.runs import demo


def test_a_chapter_tells_the_bug_the_green_suite_the_harm_the_guard_and_the_red(tmp_path):
    html = demo(tmp_path).read_text()
    text = unescape(re.sub(r"<.*?>", "", html.partition("<article")[2]))
    landmarks = ['f"receipt:{order.id}"', "stays green", "queue.enqueue, made at", "Nothing is <sent>"]
    landmarks += ["def test_real_queue", "FAILED test_real_queue", "Job ID must only contain letters"]
    assert sorted(landmarks, key=text.index) == landmarks
    assert all((tmp_path / link).is_file() for link in re.findall(r'href="(\w+/index.html)', html))


def test_the_demos_folder_is_marked_and_can_be_written_again(tmp_path):
    demo(tmp_path)
    check_destination(tmp_path)
    assert (tmp_path / ".redproof-report").exists()


def test_a_story_about_an_unjudged_mutant_is_refused(tmp_path):
    with pytest.raises(NothingJudgedError, match="absent"):
        demo(tmp_path, "absent")
