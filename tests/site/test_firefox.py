"""The menu, formulas and sliders in Firefox, driven by its own protocol, WebDriver BiDi."""

import json
import os
import shutil
import subprocess
import time
from contextlib import closing

import pytest
import websocket

pytestmark = pytest.mark.deep

END_KEY = "\ue010"


class Firefox:
    def __init__(self, socket):
        self.socket, self.target = socket, {}
        self.ask("session.new", capabilities={})
        self.target = {"context": self.ask("browsingContext.create", type="tab")["context"]}

    def ask(self, method, **parameters):
        self.socket.send(
            json.dumps({"id": 1, "method": method, "params": self.target | parameters})
        )
        answer = json.loads(self.socket.recv())
        assert answer["type"] == "success", answer
        return answer["result"]

    def evaluate(self, code):
        answer = self.ask("script.evaluate", expression=code, target=self.target, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"].get("value")

    def wait_for(self, condition):
        deadline = time.monotonic() + 30
        while not self.evaluate(f"Boolean({condition})"):
            assert time.monotonic() < deadline, condition
            time.sleep(0.2)

    def act(self, device, *actions):
        self.ask(
            "input.performActions", actions=[{"type": device, "id": device, "actions": actions}]
        )

    def click(self, selector):
        x, y = json.loads(
            self.evaluate(f"""{{
              const element = document.querySelector("{selector}");
              element.scrollIntoView({{ block: "center" }});
              const {{ x, y, width, height }} = element.getBoundingClientRect();
              JSON.stringify([x + width / 2, y + height / 2].map(Math.round));
            }}""")
        )
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.act("pointer", {"type": "pointerMove", "x": x, "y": y}, *presses)


@pytest.fixture(scope="module")
def firefox(site, tmp_path_factory):
    """Chapter 2 in a narrow window, once its formulas are set."""
    program = shutil.which(os.environ.get("FIREFOX", "firefox-esr")) or shutil.which("firefox")
    assert program, "Install Firefox, or name it in the environment variable FIREFOX."
    profile = tmp_path_factory.mktemp("firefox")
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if "BiDi listening" in line).split()[-1]
            socket = websocket.create_connection(f"{address}/session", 120, suppress_origin=True)
            with closing(socket):
                browser = Firefox(socket)
                browser.ask("browsingContext.setViewport", viewport={"width": 500, "height": 800})
                url = f"{site}book/02-logistic-regression.html"
                browser.ask("browsingContext.navigate", url=url, wait="complete")
                browser.evaluate("formulasSet")
                yield browser
        finally:
            process.terminate()


def test_every_formula_is_set(firefox):
    assert firefox.evaluate("document.querySelectorAll('.math mjx-math').length") > 100
    assert firefox.evaluate("document.querySelector('.chain mjx-math').offsetWidth") > 10
    unset = "mjx-merror, .math:not(:has(mjx-container))"
    assert firefox.evaluate(f"document.querySelectorAll('{unset}').length") == 0


def test_a_slider_moves_the_picture(firefox):
    picture = "document.querySelector('.movable img').src"
    firefox.click(".movable [type=range]")
    before = firefox.evaluate(picture)
    firefox.act("key", *({"type": kind, "value": END_KEY} for kind in ("keyDown", "keyUp")))
    firefox.wait_for("document.activeElement.value === document.activeElement.max")
    assert firefox.evaluate(picture) != before


def test_the_menu_opens_with_the_chapters(firefox):
    firefox.click(".primary-toggle")
    firefox.wait_for("document.querySelector('dialog[open]')?.innerText.includes('5. Entropy')")
