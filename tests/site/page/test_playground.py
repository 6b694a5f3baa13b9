"""The playground, by mouse, touch and keyboard."""

import json
import re
from html import unescape

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.neighbors import KNeighborsClassifier

from mini_ml_book.browser.models import MODELS
from mini_ml_book.browser.point_sets import points
from tests import ROOT, SITE

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
DRAWN = "points=A:-2,0;A:-1,1;B:2,0;B:1,-1;b:0.5,0&left=knn,n_neighbors=1&right=logistic"
TINT = """(canvas, [u, v]) => {
  const at = [(u + 3) / 6, (3 - v) / 6].map((share) => share * canvas.width);
  const [red, , blue] = canvas.getContext("2d").getImageData(...at, 1, 1).data;
  return red > blue ? "B" : "A";
}"""


def settle(page):
    expect(page.locator(".playground-panel[aria-busy=false]")).to_have_count(2)
    page.evaluate("new Promise(requestAnimationFrame)")


def go(page, scene):
    page.evaluate(
        """(scene) => new Promise((done) => {
          if (location.hash === `#${scene}`) done();
          addEventListener("hashchange", done);
          location.hash = scene;
        })""",
        scene,
    )
    settle(page)


def board(page, side=0):
    return page.locator(".playground-board canvas").nth(side)


def place(page, u, v):
    box = board(page).bounding_box()
    return box["x"] + box["width"] * (u + 3) / 6, box["y"] + box["height"] * (3 - v) / 6


def drag(page, start, end, steps=10):
    page.mouse.move(*place(page, *start))
    page.mouse.down()
    page.mouse.move(*place(page, *end), steps=steps)
    page.mouse.up()


def linked_points(page):
    page.get_by_role("button", name="Copy link").evaluate("button => button.click()")
    found = re.findall(r"([ABCabc]):([-\d.]+),([-\d.]+)", page.evaluate("location.hash"))
    return [(letter, round(float(u), 1), round(float(v), 1)) for letter, u, v in found]


def errors(page):
    return re.findall(
        r"(\d+) of \d+", " ".join(page.locator(".playground-errors").all_inner_texts())
    )


@pytest.mark.deep
def test_every_link_in_the_book_restores_its_scene_and_every_model_fits(reader):
    pages = [path.read_text("utf-8") for path in (SITE / "book").rglob("*.html")]
    links = re.findall(r'href="(?:[./]*playground.html)#([^"]*=[^"]*)"', "".join(pages))
    assert links
    names = [*MODELS, "knn"]
    others = [
        f"points=xor&classes=3&left={a}&right={b}"
        for a, b in zip(names[::2], names[1::2], strict=False)
    ]
    page = reader("playground.html")
    settle(page)
    for scene in sorted({*map(unescape, links), *others}):
        go(page, scene)
        assert page.locator(".playground-notice").inner_text() == "", scene
        asked = dict(part.split("=", 1) for part in scene.split("&"))
        for side, panel in zip(
            ["left", "right"], page.locator(".playground-panel").all(), strict=True
        ):
            name, *settings = asked[side].split(",")
            assert panel.get_by_role("combobox").input_value() == name
            if name.startswith("my-") or asked["points"] == "blank":
                assert re.search("passes its check|Draw points", panel.inner_text()), scene
                continue
            assert "Training error" in panel.inner_text(), (scene, panel.inner_text())
            call = panel.locator("code").inner_text().replace("'", "").lower()
            assert MODELS[name].estimator.lower() in call
            for setting in settings:
                assert setting.lower() in call or setting.startswith(("degree", "bins")), scene


def test_the_opening_scene_shows_before_python_starts_and_gives_way_to_any_other(reader):
    page, stalled = reader("setup.html"), []
    page.route("**/course.zip", lambda route: stalled.append(route))
    page.goto(page.url.replace("setup", "playground"))
    expect(page.locator(".playground-errors b")).to_have_count(6)
    page.evaluate("new Promise(requestAnimationFrame)")
    early = page.locator(".playground-errors, .playground-notes").all_inner_texts()
    tints = [board(page, side).evaluate(TINT, [0, v]) for side in (0, 1) for v in (2.6, -2.6)]
    assert tints == ["A", "B", "A", "B"]
    choice = page.get_by_role("combobox").first
    choice.select_option("tree")
    assert len(errors(page)) == 2
    choice.select_option("logistic")
    page.unroute("**/course.zip")  # which lets the stalled requests go on
    settle(page)
    assert stalled
    assert page.locator(".playground-errors, .playground-notes").all_inner_texts() == early


def test_the_mouse_moves_draws_and_erases_and_the_link_keeps_it_all(reader):
    scene = "points=overlap&sample=2&left=knn,n_neighbors=15&right=lda"
    page = reader(f"playground.html#{scene}", viewport={"width": 1280, "height": 900})
    settle(page)
    table = np.array(points("overlap", sample=2))
    X, y, held = table[:, :2], table[:, 2], table[:, 3] > 0
    wrong = KNeighborsClassifier(15).fit(X[~held], y[~held]).predict(X) != y
    assert errors(page)[:2] == [str(wrong[~held].sum()), str(wrong[held].sum())]

    go(page, DRAWN)
    assert board(page).evaluate(TINT, [1.5, 2.6]) == "B"
    drag(page, (-1, 1), (1, 2))
    settle(page)
    assert board(page).evaluate(TINT, [1.5, 2.6]) == "A"
    assert linked_points(page)[1] == ("A", 1, 2)
    expect(page.locator(".playground-reading").first).to_contain_text("A 100%")

    page.get_by_role("button", name="Draw C").click()
    drag(page, (-2, -2), (2, -2), steps=30)
    assert {letter for letter, *_ in linked_points(page)[5:]} == {"C", "c"}
    page.get_by_role("button", name="Erase").click()
    page.mouse.click(*place(page, -2, 0))
    assert ("A", -2, 0) not in linked_points(page)
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("combobox").first.select_option("tree")
    page.get_by_role("slider", name="Depth").press("End")
    settle(page)
    drawn, text = linked_points(page), page.locator(".playground-panels").inner_text()
    assert ("A", -2, 0) in drawn and "max_depth=None" in text
    page.reload()
    settle(page)
    assert page.locator(".playground-panels").inner_text() == text

    go(page, "points=A:9,9&left=knn,n_neighbors=-1&right=constructor&colour=red")
    notice = page.locator(".playground-notice").inner_text()
    assert all(part in notice for part in ["A:9,9", "n_neighbors=-1", "constructor", "colour"])
    assert len(errors(page)) == 4


def test_the_keyboard_and_a_finger_can_do_what_the_mouse_does(reader):
    page = reader(f"playground.html#{DRAWN}", **PHONE)
    settle(page)
    board(page).focus()
    for key in ["n", "Enter", "ArrowUp", "Shift+ArrowRight", "Enter", "n", "h", "n", "Delete"]:
        page.keyboard.press(key)
    for key in ["Shift+ArrowUp", "3"]:
        page.keyboard.press(key)
    expected = [("A", -1.5, 0.1), ("a", -1, 1), ("B", 2, 0), ("B", 1, -1), ("C", 0.5, 0.5)]
    assert linked_points(page) == expected

    touch = page.context.new_cdp_session(page)

    def swipe(start, end):
        for i, (x, y) in enumerate(np.linspace(place(page, *start), place(page, *end), 8)):
            event = {"type": "touchMove" if i else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            touch.send("Input.dispatchTouchEvent", event)
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    top = page.evaluate("scrollY")
    swipe((2, 0), (2, 2))
    assert (linked_points(page)[2], page.evaluate("scrollY")) == (("B", 2, 2), top)
    swipe((-2, -2), (-2, 2))  # from an empty place
    page.wait_for_function("top => scrollY > top", arg=top)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_model_that_never_ends_holds_up_neither_dragging_nor_the_other_side(reader):
    page = reader(f"playground.html#{DRAWN}")
    settle(page)
    lab = json.loads((SITE / "_static/page/playground.json").read_text("utf-8"))
    step = lab["models"]["logistic"]["lab"]["cells"][-1]["id"]
    endless = {"version": 1, "code": "while True: pass", "right": True, "saved": "2026-01-01"}
    page.evaluate(
        "([k, v]) => localStorage[k] = v", [f"mini_ml.answer.{step}", json.dumps(endless)]
    )
    slow = page.locator(".playground-panel").last
    slow.get_by_role("combobox").select_option("my-logistic")
    expect(slow).to_contain_text("Still fitting")
    drag(page, (-1, 1), (1, 2))
    page.wait_for_function(
        f"() => ({TINT})(document.querySelector('.playground-board canvas'), [1.5, 2.6]) === 'A'"
    )
    slow.get_by_role("button", name="Stop").click()
    expect(slow).to_contain_text("Stopped.")
    slow.get_by_role("combobox").select_option("logistic")
    expect(slow).to_contain_text("Training error")


@pytest.mark.parametrize("k", range(3))
def test_a_class_has_the_colour_and_marker_of_the_books_figures(k):
    import matplotlib as mpl

    from mini_ml.course import class_style, use_style

    script = (ROOT / "book/_static/page/playground/drawing.js").read_text("utf-8")
    colours, markers = (json.loads(text) for text in re.findall(r"S = (\[.*\]);", script))
    with mpl.rc_context():
        use_style()
        assert colours[k].lower() == mpl.colors.to_hex(class_style(k)["color"])
    assert markers[k] == {"o": "●", "^": "▲", "s": "■"}[class_style(k)["marker"]]
