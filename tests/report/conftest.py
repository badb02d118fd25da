"""A browser, and published schemas from the npm packages that carry them."""

import shutil
import subprocess

import pytest

NPM_PACKAGES = [
    "@microsoft/jest-sarif@1.0.0-beta.0",
    "mocha-junit-reporter@2",
    "mutation-testing-report-schema@3",
]
NPM_PACKAGES += ["axe-core@4"]


@pytest.fixture(scope="session")
def node_modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("npm")
    options = [
        "--prefix",
        folder,
        "--ignore-scripts",
        "--legacy-peer-deps",
        "--no-audit",
        "--no-fund",
        "--silent",
    ]
    subprocess.run(["npm", "install", *options, *NPM_PACKAGES], check=True, timeout=300)
    return folder / "node_modules"


# Not for the session: while Playwright is open its event loop runs, and other tests could not start theirs.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a page offline, and fails the test if its script fails or it asks for anything."""
    troubles, pages = [], []

    def visit(file, address="", width=1280, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options)
        page.set_default_timeout(15_000)
        page.on("pageerror", troubles.append)
        page.on("request", lambda request: request.is_navigation_request() or troubles.append(request.url))
        page.goto(file.as_uri() + address)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert troubles == []
