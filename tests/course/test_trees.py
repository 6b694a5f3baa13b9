import itertools

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from sklearn.datasets import load_breast_cancer, load_diabetes

from mini_ml._base import NotFittedError
from mini_ml.course import TwoGaussians
from mini_ml.datasets import weather
from mini_ml.ensemble import RandomForestClassifier
from mini_ml.tree import DecisionTreeClassifier, DecisionTreeRegressor, ID3Classifier
from mini_ml_book.figures.trees import draw_tree

CANCER = load_breast_cancer(return_X_y=True, as_frame=True)
DIABETES = load_diabetes(return_X_y=True, as_frame=True)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize(
    ("model", "data", "depth"),
    [
        (DecisionTreeClassifier(), CANCER, 3),
        (DecisionTreeClassifier(), CANCER, 4),
        (DecisionTreeRegressor(), DIABETES, 3),
        (ID3Classifier(), weather()[:2], 3),
        (DecisionTreeRegressor(), ([[1], [2]], [5, 5]), 3),
    ],
)
def test_boxes_are_legible_apart_and_inside_a_seven_inch_figure(model, data, depth):
    ax = draw_tree(model.fit(*data), max_depth=depth)
    ax.figure.canvas.draw()
    boxes = [text.get_bbox_patch().get_window_extent() for text in ax.texts]
    assert ax.figure.get_figwidth() == 7
    assert min(text.get_fontsize() for text in ax.texts) >= 7
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


@pytest.mark.parametrize("dpi", [100, 130, 170])
@pytest.mark.parametrize("later", ["nothing", "a narrower figure"])
def test_boxes_are_apart_as_drawn_whatever_changes_after_draw_tree(dpi, later):
    # Chapter 11's growing tree at five splits, in a panel of the same size.
    model = DecisionTreeClassifier(max_depth=3).fit(*TwoGaussians().sample(30, seed=5))
    ax = plt.figure(figsize=(7.4 * 0.555, 3.43), dpi=100, layout="none").add_axes((0, 0, 1, 1))
    draw_tree(model, ax, decimals=2)
    if later == "a narrower figure":
        ax.figure.set_figwidth(3)
    ax.figure.set_dpi(dpi)  # letters are fitted to pixels, so their widths change
    ax.figure.canvas.draw()
    boxes = [text.get_bbox_patch().get_window_extent() for text in ax.texts]
    assert min(text.get_fontsize() for text in ax.texts) >= 4
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_a_stump_shows_its_question_answers_and_tinted_leaves():
    model = DecisionTreeClassifier().fit([[1], [2], [3]], ["b", "a", "a"])
    _, given = plt.subplots()
    assert draw_tree(model, given, feature_names=["dose"]) is given
    texts = {text.get_text(): text.get_bbox_patch() for text in given.texts}
    assert list(texts) == ["dose?", "b\n100% of 1", "≤ 1.5", "a\n100% of 2", "> 1.5"]
    assert texts["b\n100% of 1"].get_edgecolor()[:3] == to_rgb("C1")
    assert texts["a\n100% of 2"].get_edgecolor()[:3] == to_rgb("C0")


def test_thresholds_can_be_drawn_to_fewer_places():
    model = DecisionTreeClassifier().fit([[0.1234], [0.1236]], ["a", "b"])
    assert "≤ 0.1235" in [text.get_text() for text in draw_tree(model).texts]
    assert "≤ 0.12" in [text.get_text() for text in draw_tree(model, decimals=2).texts]


def test_only_subtrees_that_are_cut_off_are_marked():
    model = ID3Classifier().fit(*weather()[:2])
    assert sum("…" in text.get_text() for text in draw_tree(model, max_depth=1).texts) == 2
    assert not any("…" in text.get_text() for text in draw_tree(model, max_depth=None).texts)


def test_a_very_deep_tree_is_drawn_to_the_depth_asked():
    x = np.arange(1200)
    ax = draw_tree(DecisionTreeClassifier().fit(x[:, None], x % 2))
    assert sum(text.get_text() == "x0?" for text in ax.texts) == 3


def test_what_cannot_be_drawn_is_explained():
    with pytest.raises(NotFittedError):
        draw_tree(ID3Classifier())
    with pytest.raises(TypeError, match="estimators_"):
        draw_tree(RandomForestClassifier())
