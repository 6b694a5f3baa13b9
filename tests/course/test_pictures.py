"""The pictures of the labs, read back from their SVG as a reader would: by the axes' ticks."""

import base64
import re
from html import unescape
from xml.etree import ElementTree

import numpy as np
import pytest

from mini_ml import course, plain
from mini_ml.course import (
    show_bars,
    show_grid,
    show_histogram,
    show_images,
    show_lines,
    show_points,
    show_tree,
)
from mini_ml_book import display
from mini_ml_book.figures.pictures.svg import MOST_PICTURES, colour

BLUE, ORANGE = "#0072B2", "#D55E00"
CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
STUMP = plain.DecisionTreeClassifier().fit(CORNERS, np.array([0, 0, 1, 1]))


class Drawn:
    def __init__(self, bundle):
        self.bundle, self.alt, self.svg = bundle, bundle["text/plain"], bundle["image/svg+xml"]
        self.root = ElementTree.fromstring(self.svg)
        self.texts = [text.text or "" for text in self.all("text")]

    def all(self, tag, **attributes):
        found = self.root.iterfind(f".//{{*}}{tag}")
        return [part for part in found if attributes.items() <= part.attrib.items()]

    def values(self, places, scale=lambda value: value):
        """What places stand for, by the ticks. A text's middle is 0.35 em above its y."""
        columns = []
        for axis, (anchor, shift) in enumerate([("middle", 0), ("end", 4.55)]):
            ticks = [
                (
                    float(text.get("xy"[axis])) - shift,
                    float(re.sub(",", "", text.text).replace("−", "-")),
                )
                for text in self.all("text", **{"text-anchor": anchor})
                if re.fullmatch(r"[−\d.,e]+", text.text)
            ]
            at, value = np.transpose(ticks)
            columns.append(np.polyval(np.polyfit(at, scale(value), 1), np.array(places)[:, axis]))
        return np.column_stack(columns)

    def marks(self, fill):
        uses = self.all("g", fill=fill)[-1]
        return [list(map(float, re.findall(r"[\d.]+", use.get("transform"))[:2])) for use in uses]


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    monkeypatch.setattr(display, "listeners", [lambda bundle, metadata: bundles.append(bundle)])
    return bundles


@pytest.fixture
def draw(shown):
    def draw(show, *args, **named):
        show(*args, **named)
        assert not re.search(r'="[^"]*(nan|inf)', shown[-1]["image/svg+xml"])
        return Drawn(shown[-1])

    return draw


def test_a_line_passes_through_its_values_on_either_scale(draw):
    points = np.array([[1, 500], [10, 0.2], [1000, 30]])
    linear = draw(show_lines, *points.T)
    np.testing.assert_allclose(linear.values(linear.marks(BLUE)), points, atol=0.6)
    log = draw(show_lines, *points.T, log="xy")
    np.testing.assert_allclose(log.values(log.marks(BLUE), np.log10), np.log10(points), atol=0.01)


def test_the_usual_ways_to_give_a_line_draw_the_same(draw):
    scores = {3: 0.9, 1: 0.5}
    ways = [
        ([1, 3], [0.5, 0.9]),
        (scores,),
        (([1, 3], [0.5, 0.9]),),
        (range(1, 4, 2), iter([0.5, 0.9])),
    ]
    ways += [(np.array([[1], [3]]), {"a": 0.5, "b": 0.9}.values())]
    assert len({draw(show_lines, *way).svg for way in ways}) == 1


def test_what_cannot_be_drawn_leaves_a_gap_and_is_owned_up_to(draw):
    picture = draw(show_lines, [1, 2, np.nan, 3, np.inf, 0, 4], log="y")
    assert picture.all("path", stroke=BLUE)[0].get("d").count("M") == 3
    assert "3 of 7" in picture.alt and "3 of 7" in " ".join(picture.texts)


def test_a_long_line_is_small_and_keeps_its_one_spike(draw):
    y = np.zeros(10**6)
    y[123_457] = 7
    picture = draw(show_lines, y)
    corners = re.findall(r"L([\d.]+) ([\d.]+)", picture.all("path", stroke=BLUE)[0].get("d"))
    assert len(picture.svg) < 50_000
    assert picture.values(np.array(corners, dtype=float))[:, 1].max() == pytest.approx(7, abs=0.02)


@pytest.mark.parametrize(
    "values",
    [
        [0],
        [3, 3],
        [-5, -5],
        [0.3, 0.1 + 0.2],
        [-1e300, 1e300],
        [1e-320, 2e-320],
        [1, 1 + 1e-8],
        [1e308, 1],
    ],
    ids=str,
)
def test_constant_and_extreme_values_stay_inside_the_picture(draw, values):
    for show in (show_bars, show_histogram, show_grid):
        draw(show, values)
    lines = [draw(show_lines, values), draw(show_lines, np.abs(values) + 1e-310, log="y")]
    for picture in [*lines, draw(show_points, np.column_stack([values, values]))]:
        assert 0 < np.min(picture.marks(BLUE)) <= np.max(picture.marks(BLUE)) < 400


def test_the_tinted_region_is_where_the_model_says_so_and_few_places_are_asked(draw):
    X, asked = np.array([[-2, -2], [2, 2], [0, 0], [1.53, -1.47]]), []

    def predict(P):  # a disc, and an island that the coarse grid misses
        asked.append(len(P))
        return (np.hypot(*P.T) < 1) | (np.hypot(*(P - X[3]).T) < 0.06)

    picture = draw(show_points, X, [0, 0, 1, 1], predict)
    [region] = picture.all("path", fill=ORANGE)
    left, top, *cell = map(float, re.findall(r"[\d.]+", region.get("transform")))
    runs = np.array(re.findall(r"M(\d+) (\d+)h(\d+)", region.get("d")), dtype=int)
    cells = np.array([(j + k + 0.5, i + 0.5) for j, i, n in runs for k in range(n)])
    tinted = picture.values(cells * cell + [left, top])
    disc, island = np.hypot(*tinted.T) < 1.02, np.hypot(*(tinted - X[3]).T) < 0.08
    assert (disc | island).all() and island.any()
    assert disc.sum() * (4.32 / 256) ** 2 == pytest.approx(np.pi, rel=0.01)
    assert sum(asked) < 3000
    np.testing.assert_allclose(picture.values(picture.marks(ORANGE)), X[2:], atol=0.01)


def test_a_class_keeps_the_books_colour_when_another_is_absent(draw):
    import matplotlib as mpl

    with mpl.rc_context():
        course.use_style()
        assert all(colour(k).lower() == mpl.colors.to_hex(f"C{k}") for k in range(10))
    picture = draw(show_points, CORNERS, [0, 2, 2, 2], classes=["a", "b", "c"])
    assert len(picture.marks(colour(2))) == 3
    assert len(draw(show_points, CORNERS, [-1, 1, 1, 1]).marks(ORANGE)) == 3


def test_bars_counts_and_shades_follow_their_values(draw):
    bars = draw(show_bars, {"a": 2, "b": -1}).all("path", fill=BLUE)
    a, b = (float(re.search(r"h([-\d.]+)", bar.get("d"))[1]) for bar in bars)
    assert a / b == pytest.approx(-2, abs=0.01)
    counts = draw(show_histogram, {"a": [0, 1, 5], "b": [6, np.nan]}, bins=3)
    assert "2, 0, 1; and 0, 0, 1" in counts.alt
    cells = draw(show_images, [[0, 4, -2, 0]]).all("g")[0]
    assert [(cell.get("d")[:4], cell.get("fill"), cell.get("opacity")) for cell in cells] == [
        ("M0 1", ORANGE, "0.50"),
        ("M1 0", BLUE, "1.00"),
    ]


def test_a_tree_names_its_categories_and_says_where_it_is_cut_off(draw):
    model = plain.ID3Classifier().fit(CORNERS.astype(int), np.array([0, 0, 0, 1]))
    names = ["wind", "sky"], ["stay", "go"], [["calm", "strong"], ["grey", "blue"]]
    assert draw(show_tree, model, *names).alt == (
        "A tree. Depth 1, wind = calm: stay. Depth 1, wind = strong. "
        "Depth 2, sky = grey: stay. Depth 2, sky = blue: go."
    )
    assert "…" in draw(show_tree, model, *names, max_depth=1).texts
    model.root_.children = dict.fromkeys(range(50), model.root_)  # it never ends
    assert "first 100 nodes" in draw(show_tree, model, max_depth=10).alt


def test_a_readers_text_stays_text(draw):
    text = "<a>&\"'$树"
    pictures = [
        draw(show_lines, {text: [1, 2]}, title=text, xlabel=text, ylabel="\0\ud800"),
        draw(show_points, CORNERS, [text] * 4, title=text),
        draw(show_bars, {text: 1}),
        draw(show_histogram, {text: [1]}),
        draw(show_grid, [[1]], [text], [text]),
        draw(show_images, [[1]], [text]),
        draw(show_tree, STUMP, [text], [text, "b"]),
    ]
    for picture in pictures:
        assert text in picture.texts and text in picture.alt and not picture.all("a")
        tag = r'<img src="data:image/svg\+xml;base64,([^"<>]*)" alt="([^"<>]*)" width="\d+">'
        source, alt = re.fullmatch(tag, picture.bundle["text/html"]).groups()
        assert (base64.b64decode(source).decode(), unescape(alt)) == (picture.svg, picture.alt)


def test_rounding_errors_change_no_stored_picture(draw):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 41, (60, 2)) / 40 + 0.003
    for show, values in [
        (show_lines, X[:, 0]),
        (show_points, X),
        (show_grid, X),
        (show_bars, X[:, 0]),
    ]:
        noise = 1 + 1e-13 * rng.normal(size=values.shape)
        assert draw(show, values).svg == draw(show, values * noise).svg


def test_a_loop_of_pictures_ends_with_one_note_and_the_next_cell_draws_again(shown):
    for _ in range(100_000):
        show_lines([1, 2])
    assert len(shown) == MOST_PICTURES + 1 and "left out" in shown[-1]["text/plain"]
    display.listeners[:] = [lambda bundle, metadata: shown.append(bundle)]
    show_lines([1, 2])
    assert "image/svg+xml" in shown[-1]


@pytest.mark.parametrize(
    ("show", "args", "words"),
    [
        (show_lines, [[]], "is empty"),
        (show_lines, [{}], "is empty"),
        (show_lines, [[np.nan, np.inf]], "every value is NaN"),
        (show_lines, [[1, 2], [1, 2, 3]], "x has 2 values"),
        (show_lines, [["a", "b"], [1, 2]], "real numbers"),
        (show_lines, [np.array([1j, 2])], "real numbers"),
        (show_lines, [...], "real numbers"),
        (show_lines, [np.eye(3)], "dict of rows"),
        (show_lines, [{"a": 1, "b": 2}], "show_bars"),
        (show_lines, np.random.default_rng(0).random((2, 50_000)), "Sort its points"),
        (show_bars, [range(1000)], "100 bars"),
        (show_bars, [["a"], [1, 2]], "1 names"),
        (show_histogram, [None], "is empty"),
        (show_points, [np.eye(3)], "two columns"),
        (show_points, [CORNERS, [0, 1]], "each of 4 points"),
        (show_points, [CORNERS, [0, 1, np.nan, 1]], "missing labels"),
        (show_points, [CORNERS, [0, 0, 1, 1], STUMP], "model.predict"),
        (show_points, [CORNERS, [0, 0, 1, 1], STUMP.predict_proba], "one value for each"),
        (show_points, [np.ones((50, 2)), range(50)], "10 classes"),
        (show_grid, [np.ones((200, 200))], "20,000 numbers"),
        (show_grid, [[[1, 2], [3]]], "equal length"),
        (show_images, [np.ones((100, 64))], "up to 60"),
        (show_tree, [plain.DecisionTreeClassifier()], "fitted model"),
        (show_tree, [STUMP, ["a"], ["only"]], "class 1"),
    ],
)
def test_what_cannot_be_drawn_at_all_gets_a_message(shown, show, args, words):
    with pytest.raises((ValueError, TypeError), match=words):
        show(*args)
    assert shown == []
