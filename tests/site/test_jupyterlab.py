"""The notebooks as JupyterLab shows them."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from tests import BOOK

pytestmark = pytest.mark.deep


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """Open a trusted copy of a chapter, in a JupyterLab that keeps to a folder of its own."""
    home = tmp_path_factory.mktemp("lab")
    copies = [shutil.copy(path, home) for path in BOOK.glob("*.ipynb")]
    settings = os.environ | {
        f"JUPYTER{name}_DIR": str(home / "settings")
        for name in ("_CONFIG", "_DATA", "_RUNTIME", "LAB_SETTINGS", "LAB_WORKSPACES")
    }
    subprocess.run([sys.executable, "-m", "jupyter", "trust", *copies], env=settings, check=True)
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--LabApp.news_url="]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += ["--LabApp.extension_manager=readonly"]
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], cwd=home, env=settings
    )
    try:
        while not (found := [f.read_text() for f in home.glob("settings/jpserver-*.json")]):
            assert server.poll() is None
            time.sleep(0.5)
        address = json.loads(found[0])
        with browser.new_context() as context:
            page = context.new_page()
            page.set_default_timeout(120_000)

            def open_chapter(name):
                page.goto(f"{address['url']}lab/tree/{name}.ipynb?reset&token={address['token']}")
                return page

            yield open_chapter
    finally:
        server.terminate()
        server.wait()


def test_a_link_scrolls_to_a_section_of_its_own_notebook(lab):
    page = lab("11-cart")
    anchor = page.locator("[data-jupyter-id='how-deep'], #how-deep")
    # JupyterLab guesses the height of cells that it has not drawn, so it lands only nearby.
    windows_away = "anchor => Math.abs(anchor.getBoundingClientRect().top) / innerHeight"
    assert anchor.evaluate(windows_away) > 5
    page.locator(".jp-Notebook a[href='#how-deep']").first.click()
    page.wait_for_function(f"anchor => ({windows_away})(anchor) < 1", arg=anchor.element_handle())


def test_a_movable_figure_answers_its_buttons_and_the_arrow_keys(lab):
    figure = lab("08-multiclass").locator(".movable:has([type=range]):has([type=radio])").first
    slider, picture = figure.locator("[type=range]"), figure.locator("img")
    figure.evaluate("figure => figure.scrollIntoView()")
    slider.click()
    middle = int(slider.input_value())
    slider.press("ArrowDown")
    expect(slider).to_have_value(str(middle - 1))
    slider.press("End")
    before = picture.get_attribute("src")
    figure.locator("[type=radio]:not(:checked)").first.click()
    expect(picture).not_to_have_attribute("src", before)
