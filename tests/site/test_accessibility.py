"""axe-core finds no serious fault on a page of each kind."""

import pytest

from tests import NODE_MODULES

pytestmark = pytest.mark.deep

AXE = NODE_MODULES / "axe-core" / "axe.min.js"
KINDS = [
    "book/index.html",
    "book/setup.html",
    "book/teaching.html",
    "book/gradebook.html",
    "book/slides/02-logistic-regression.html",
    "book/08-multiclass.html",
    "book/labs/03-logistic-regression.html",
    "book/reference/glossary.html",
    "book/reference/formulas.html",
    "book/reference/api.html",
    "_modules/mini_ml/links.html",
    "search.html?q=entropy",
]
# The inside of a formula is hidden from screen readers, and would take axe minutes.
SERIOUS = """async () => {
  const { violations } = await axe.run({ exclude: ["mjx-math"] }, { resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.slice(0, 3).map((n) => id + n.html + n.failureSummary));
}"""


@pytest.mark.parametrize("address", KINDS)
@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 390)])
def test_axe_finds_no_serious_fault(visit, site, address, theme, width):
    assert AXE.exists(), "Fetch axe-core first, with make runtime."
    page = visit(site + address, color_scheme=theme, viewport={"width": width, "height": 800})
    page.evaluate("document.querySelectorAll('details:not(.hide)').forEach(d => d.open = true)")
    page.wait_for_timeout(1000)  # the theme waits before it makes wide code a tab stop
    page.evaluate(AXE.read_text("utf-8"))
    faults = page.evaluate(SERIOUS)
    assert not faults, "\n".join(faults)
