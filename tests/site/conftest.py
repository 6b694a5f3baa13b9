"""The built site, served under a sub-path as on GitHub Pages, and a browser to open it in."""

import re

import pytest

from tests import ROOT, SITE
from tests.benchmarks.pages import chromium, served
from tests.plugin import sampled

NAMES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text("utf-8"))
SAMPLE = ["book/index", "book/02-logistic-regression", "book/labs/03-logistic-regression"]


@pytest.fixture(scope="session")
def site():
    with served() as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


def visits(browser):
    """Open an address once its formulas are set. Any fault while it is open fails the test."""
    faults, contexts = [], []

    def open_page(address, *, wait=True, **options):
        root = address[: address.index("/html/") + len("/html/")]

        def refuse(route):
            faults.append(f"outside request: {route.request.url}")
            route.abort()

        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.route(re.compile(f"^(?!{re.escape(root)})"), refuse)
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on("response", lambda r: r.status >= 400 and faults.append(f"{r.status}: {r.url}"))
        page.goto(address)
        if wait:
            page.evaluate("window.formulasSet")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def visit(browser):
    yield from visits(browser)


@pytest.fixture(scope="module", params=sampled(NAMES, lambda name: name in SAMPLE))
def page_from_disk(browser, request):
    """Each page in turn. The tests of a module share it, since its formulas take seconds."""
    for open_page in visits(browser):
        yield open_page((SITE / f"{request.param}.html").as_uri(), has_touch=True)
