"""The HTML report in headless Chromium."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from gate.records import mutant, run
from redproof.model import Source, Verdict
from report.runs import JOBS, RECEIPT, demo, hostile, large, ordinary, written

pytestmark = pytest.mark.external
VIEWS = ["#overview", "#guards", "#mutants", "#source", "#pinned1"]


@pytest.fixture
def index(tmp_path):
    return written(ordinary(), tmp_path, previous=run(mutant("missed1", "caught")))


def test_the_first_screen_has_the_findings_and_then_the_matrix(visit, index):
    page = visit(index)
    findings, matrix = page.locator(".findings").bounding_box(), page.locator(".matrix").bounding_box()
    assert findings["y"] < matrix["y"] < 800 - matrix["height"]
    expect(page.locator(".matrix .guard")).to_have_text(["receipt", "invoice", "real queue", "check:lint"])
    cells = page.locator(".matrix tbody tr").first.locator(".cell a")
    assert [cell.get_attribute("class") for cell in cells.all()] == [
        "mark pinned",
        "mark missed",
        "mark caught",
    ]
    for words in ("No longer caught", "tests/conftest.py:12", "Alerted by the caller"):
        expect(page.get_by_text(words)).to_be_visible()


def test_a_link_opens_one_mutant_in_full(visit, index):
    shown = visit(index, "#pinned1").locator("[data-view=mutant]")
    expect(shown.locator(".added mark")).to_have_text([":", "-"])
    for words in (
        RECEIPT,
        "test_jobs.py:9: AssertionError",
        "On the twin",
        "Remedy of colon-job-id",
        "rq.Queue",
    ):
        expect(shown).to_contain_text(words)
    expect(shown).to_contain_text("reaches send_invoice")
    expect(shown.locator(".command pre")).to_have_text("redproof run --only pinned1 -- -k 'not slow'")


@pytest.mark.parametrize(
    ("address", "verdicts"),
    [
        ("#mutants?verdict=failing", ["pinned", "missed"]),
        ("#mutants?verdict=gap&class=generic", ["unreached"]),
        ("#mutants?q=REAL_queue+colon", ["caught"]),
        (f"#mutants?test={RECEIPT}", ["pinned"]),
        ("#mutants?cause=2", ["unreached"]),
        ("#mutants?change=lost", ["missed"]),
        ("#0123456789", []),
    ],
)
def test_an_address_selects_mutants(visit, index, address, verdicts):
    page = visit(index, address)
    expect(page.locator("#matches")).to_contain_text(f"{len(verdicts)} of 5 mutants")
    expect(page.locator("#list .verdict")).to_have_text(verdicts)


def test_the_keyboard_searches_and_opens_a_mutant(visit, index):
    page = visit(index)
    page.keyboard.type("/jobs.py:10")
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#list .detail")).to_contain_text("Its harmless twin")
    assert page.url.endswith("#mutants?q=jobs.py%3A10")


def test_going_back_returns_to_the_same_place(visit, index):
    page = visit(index)
    row = page.locator(".cause .row").last
    row.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    row.click()
    expect(page.locator("[data-view=mutant] h1")).to_be_in_viewport()
    page.go_back()
    expect(row).to_be_in_viewport()
    assert page.evaluate("scrollY") == place > 0


def test_the_source_carries_its_findings_and_mutants(visit, index):
    page = visit(index, "#source?file=shop/jobs.py&line=10")
    expect(page.locator(".listing > .line")).to_have_count(len(JOBS.splitlines()))
    expect(page.locator(".target + .remarks .row")).to_contain_text(["The id holds a colon", "pinned"])


def test_a_very_long_source_keeps_the_lines_near_its_mutants(visit, tmp_path):
    results = replace(ordinary(), sources={"shop/jobs.py": Source(JOBS + "# padding\n" * 300_000)})
    index = written(results, tmp_path)
    assert index.stat().st_size < 2_000_000
    expect(visit(index, "#source").locator(".listing > .line")).to_contain_text(
        ["order.net + order.tax", "⋮"]
    )


def test_hostile_text_stays_text_in_every_view(visit, tmp_path):
    page = visit(written(hostile(), tmp_path))
    for address in (*VIEWS, "#caught1", "#error1", "#ignored1"):
        page.evaluate("address => { location.hash = address; route(); }", address)
        expect(page.locator("[data-view]:visible")).to_contain_text(
            '</script><img src=x onerror="window.harmed=1">'
        )
        assert page.evaluate("[document.images.length, window.harmed]") == [0, None]


def test_links_with_hostile_names_find_their_targets(visit, tmp_path):
    page = visit(written(hostile(), tmp_path))
    page.locator(".matrix .cell a").click()
    expect(page.locator("#matches")).to_contain_text("3 of 4 mutants")
    page.go_back()
    page.locator(".findings .row").click()
    expect(page.locator(".target + .remarks")).to_contain_text("in the code")


def test_each_verdict_has_a_shape_of_its_own(visit, tmp_path):
    page = visit(written(run(*(mutant(verdict, verdict) for verdict in Verdict)), tmp_path))
    page.add_style_tag(
        content=".mark { color: black !important; position: fixed; inset: 8px; display: none }"
    )
    shapes = set()
    for mark in page.locator(".totals .mark").all():
        mark.evaluate("mark => mark.style.display = 'block'")
        shapes.add(page.screenshot(clip={"x": 0, "y": 0, "width": 30, "height": 30}))
        mark.evaluate("mark => mark.style.display = ''")
    assert len(shapes) == len(Verdict)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_and_a_phone_needs_no_sideways_scrolling(visit, node_modules, index, theme):
    for file, address in [(demo(index.parent / "demo"), ""), *((index, view) for view in VIEWS)]:
        page = visit(file, address, width=375, color_scheme=theme)
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        page.add_script_tag(path=node_modules / "axe-core/axe.min.js")
        found = page.evaluate("axe.run({runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa']})")["violations"]
        assert [(rule["id"], rule["nodes"][0]["html"]) for rule in found] == [], address


def test_the_theme_follows_the_system_and_the_button_and_paper_is_white(visit, index):
    page = visit(index, color_scheme="dark")
    card = page.locator(".findings")
    expect(card).not_to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(media="print")
    expect(card).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Light theme").click()
    expect(card).to_have_css("background-color", "rgb(255, 255, 255)")


def test_paper_is_not_laid_out_as_a_phone(visit, index):
    page = visit(index, width=700)
    page.emulate_media(media="print")
    place, summary = (page.locator(f".cause .row > :nth-child({n})").first.bounding_box() for n in (2, 4))
    assert summary["x"] > place["x"]


def test_a_long_list_comes_in_pages_and_is_printed_whole(visit, tmp_path):
    page = visit(written(large(250), tmp_path), "#mutants")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#list > details")).to_have_count(200)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("#list > details")).to_have_count(250)


def test_the_summaries_need_no_script(visit, index):
    page = visit(index, java_script_enabled=False)
    for title in ("Which guards go red", "What to fix first", "Never go red"):
        expect(page.get_by_role("heading", name=title)).to_be_visible()


@pytest.mark.parametrize("results", [run(), run(mutant("pinned1"), classes=())], ids=["empty", "bare"])
def test_every_view_opens_on_the_least_of_results(visit, tmp_path, results):
    index = written(results, tmp_path)
    for address in VIEWS:
        expect(visit(index, address).locator("h1:visible")).to_have_count(1)
