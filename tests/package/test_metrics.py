import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn import metrics as theirs

from mini_ml import metrics as ours

RATIOS = ["precision_score", "recall_score", "f1_score"]
AVERAGES = ["micro", "macro", "weighted", None]
FAWCETT_Y = np.array([c == "p" for c in "ppnpppnnpnpnpnnnpnpn"])
FAWCETT_SCORES = np.array(
    [0.9, 0.8, 0.7, 0.6, 0.55, 0.54, 0.53, 0.52, 0.51, 0.505]
    + [0.4, 0.39, 0.38, 0.37, 0.36, 0.35, 0.34, 0.33, 0.3, 0.1]
)


def draw(classes, seed=0):
    rng = np.random.default_rng(seed)
    return np.array(classes)[rng.integers(len(classes), size=(2, 80))]


def multi_label():
    """True and predicted tables in which every row has both a 0 and a 1."""
    rng = np.random.default_rng(0)
    tables = (rng.random((2, 120, 4)) < [0.2, 0.4, 0.5, 0.7]).astype(int)
    return tables[:, (np.ptp(tables, axis=2) == 1).all(axis=0)]


def test_fawcetts_values_are_reproduced():
    y, predicted = FAWCETT_Y, FAWCETT_SCORES >= 0.54
    fpr, tpr, thresholds = ours.roc_curve(y, FAWCETT_SCORES)
    assert ours.roc_auc_score(y, FAWCETT_SCORES) == approx(0.68)
    assert np.trapezoid(tpr, fpr) == approx(0.68)
    assert (fpr[6], tpr[6], thresholds[6]) == (0.1, 0.5, 0.54)
    assert ours.confusion_matrix(y, predicted).tolist() == [[9, 1], [5, 5]]
    assert ours.precision_score(y, predicted) == approx(5 / 6)
    assert ours.specificity_score(y, predicted) == approx(0.9)


@pytest.mark.parametrize("name", RATIOS)
@pytest.mark.parametrize("classes", [[0, 1], ["no", "yes"], [False, True], [-1, 1], [2, 7]])
def test_binary_scores_agree_with_scikit_learn_for_either_positive_class(name, classes):
    true, pred = draw(classes)
    for label in classes:
        expected = getattr(theirs, name)(true, pred, pos_label=label)
        assert getattr(ours, name)(true, pred, pos_label=label) == approx(expected)


@pytest.mark.parametrize("name", RATIOS)
@pytest.mark.parametrize("average", AVERAGES)
@pytest.mark.parametrize("classes", [[0, 1], [9, 2, 7], ["owl", "ant", "bee", "bee", "cat"]])
def test_averages_agree_with_scikit_learn(name, average, classes):
    true, pred = draw(classes)
    expected = getattr(theirs, name)(true, pred, average=average)
    assert_allclose(getattr(ours, name)(true, pred, average=average), expected, strict=True)


@pytest.mark.parametrize("name", RATIOS)
@pytest.mark.parametrize("average", [*AVERAGES, "samples"])
def test_multi_label_averages_agree_with_scikit_learn(name, average):
    true, pred = multi_label()
    expected = getattr(theirs, name)(true, pred, average=average)
    for form in np.asarray, np.ndarray.tolist, lambda Y: pd.DataFrame(Y, dtype="boolean"):
        assert_allclose(getattr(ours, name)(form(true), form(pred), average=average), expected)


@pytest.mark.filterwarnings("ignore:The score is undefined")
@pytest.mark.parametrize("name", RATIOS)
@pytest.mark.parametrize("average", AVERAGES)
def test_averages_agree_with_scikit_learn_when_classes_are_absent(name, average):
    rng = np.random.default_rng(0)
    tables = (rng.random((10, 2, 2, 3)) < 0.2).astype(int)
    for true, pred in [*rng.integers(5, size=(10, 2, 4)), *tables]:
        expected = getattr(theirs, name)(true, pred, average=average, zero_division=0)
        assert_allclose(getattr(ours, name)(true, pred, average=average), expected)


@pytest.mark.parametrize("data", [draw(["a", "b", "b", "c"]), multi_label()])
def test_specificity_follows_from_scikit_learns_counts(data):
    tn, fp, fn, tp = theirs.multilabel_confusion_matrix(*data).reshape(-1, 4).T
    each = tn / (tn + fp)
    expected = [tn.sum() / (tn + fp).sum(), each.mean(), np.average(each, weights=tp + fn), each]
    for average, value in zip(AVERAGES, expected, strict=True):
        assert_allclose(ours.specificity_score(*data, average=average), value)


def test_specificity_by_sample_is_recall_of_the_zeros():
    true, pred = multi_label()
    expected = theirs.recall_score(1 - true, 1 - pred, average="samples")
    assert ours.specificity_score(true, pred, average="samples") == approx(expected)


@pytest.mark.parametrize("data", [draw(["a", "b", "c"]), multi_label()])
def test_accuracy_and_hamming_loss_agree_with_scikit_learn(data):
    assert ours.accuracy_score(*data) == approx(theirs.accuracy_score(*data))
    assert ours.hamming_loss(*data) == approx(theirs.hamming_loss(*data))


def test_exact_match_and_hamming_loss_take_columns_of_any_classes():
    true, pred = [["a", 3], ["b", 5]], [["a", 3], ["b", 4]]
    assert (ours.accuracy_score(true, pred), ours.hamming_loss(true, pred)) == (0.5, 0.25)


@pytest.mark.parametrize("labels", [None, ["c", "a"], ["b", "z", "a", "c"]])
def test_confusion_matrix_agrees_with_scikit_learn(labels):
    true, pred = draw(["a", "b", "c"])
    true[true == "b"] = "a"
    expected = theirs.confusion_matrix(true, pred, labels=labels)
    assert_array_equal(ours.confusion_matrix(true, pred, labels=labels), expected)


def test_series_are_matched_by_position_and_one_column_counts_as_labels():
    true, pred = draw(["no", "yes"])
    series = pd.Series(true, index=np.arange(80, 0, -1), dtype="category")
    for form in series, series.to_frame(), true[:, None]:
        score = ours.f1_score(form, pd.Series(pred), pos_label="yes")
        assert score == approx(theirs.f1_score(true, pred, pos_label="yes"))


def test_small_integers_do_not_wrap_around():
    y = np.arange(256, dtype=np.uint8)
    assert_array_equal(ours.confusion_matrix(y, y), np.eye(256))
    assert ours.roc_curve(y > 99, y)[2][:3].tolist() == [np.inf, 255, 254]


@pytest.mark.parametrize("decimals", [0, 1, 9])
@pytest.mark.parametrize("classes", [[0, 1], [-1, 1], ["no", "yes"], [7, 2]])
def test_curves_and_auc_agree_with_scikit_learn_with_and_without_ties(classes, decimals):
    y, _ = draw(classes)
    scores = np.random.default_rng(1).normal(y == classes[1]).round(decimals)
    label = None if classes[1] == 1 else classes[1]
    roc = ours.roc_curve(y, scores, pos_label=label)
    assert len(roc[0]) == len(np.unique(scores)) + 1
    assert_allclose(roc, theirs.roc_curve(y, scores, pos_label=label, drop_intermediate=False))
    expected = theirs.precision_recall_curve(y, scores, pos_label=label)
    for a, b in zip(ours.precision_recall_curve(y, scores, pos_label=label), expected, strict=True):
        assert_allclose(a, b)
    assert ours.roc_auc_score(y, scores) == approx(theirs.roc_auc_score(y, scores))


def test_auc_counts_a_tie_as_half_in_any_row_order():
    y, scores = np.array([1, 0, 1, 0, 0]), np.array([0.4, 0.4, 0.8, 0.1, 0.4])
    for seed in range(10):
        order = np.random.default_rng(seed).permutation(5)
        assert ours.roc_auc_score(y[order], scores[order]) == 5 / 6
        assert ours.roc_curve(y[order], scores[order])[0].tolist() == [0, 0, 2 / 3, 1]


def test_auc_separates_scores_that_single_precision_merges():
    assert ours.roc_auc_score([0, 0, 0, 1], 20240301 + np.arange(4)) == 1


@pytest.mark.parametrize("average", [*AVERAGES, "samples"])
def test_multi_label_auc_agrees_with_scikit_learn(average):
    Y, _ = multi_label()
    scores = np.random.default_rng(1).normal(Y).round(1)
    expected = theirs.roc_auc_score(Y, scores, average=average)
    assert_allclose(ours.roc_auc_score(Y, scores, average=average), expected)


def test_log_loss_agrees_with_scikit_learn():
    y, _ = draw(["a", "b", "c"])
    p = np.random.default_rng(0).dirichlet([1, 1, 1], size=80)
    classes, absent = ["a", "b", "c"], np.where(y == "b", "c", y)
    assert ours.log_loss(y, p) == approx(theirs.log_loss(y, p))
    assert ours.log_loss(y[:, None] == classes, p) == approx(theirs.log_loss(y, p))
    assert ours.log_loss(y == "a", p[:, 0]) == approx(theirs.log_loss(y == "a", p[:, 0]))
    expected = theirs.log_loss(absent, p, labels=classes)
    assert ours.log_loss(absent, p, labels=classes) == approx(expected)


def test_a_certain_mistake_has_a_finite_log_loss():
    assert ours.log_loss([0, 1], [1.0, 0.0]) == approx(52 * np.log(2))
    assert str(ours.log_loss([0, 1], [0.0, 1.0])) == "0.0"


def test_an_undefined_ratio_is_zero_with_a_warning():
    with pytest.warns(UserWarning, match="no predicted positive"):
        assert ours.precision_score([0, 1], [0, 0]) == 0
    with pytest.warns(UserWarning, match="no actual positive"):
        assert ours.recall_score(["no"], ["no"], pos_label="yes") == 0
    with pytest.warns(UserWarning, match="no actual negative"):
        assert ours.specificity_score([1, 1], [0, 1]) == 0
    assert ours.f1_score([0, 1], [0, 0]) == 0


@pytest.mark.parametrize(
    "call, cause",
    [
        (
            lambda: ours.f1_score([0, 1], [0, 1], pos_label=0, average="macro"),
            "pos_label is ignored",
        ),
        (lambda: ours.log_loss([0, 1], [[0.9, 0.1], [0.1, 0.1]]), "sum to one"),
        (
            lambda: ours.precision_score([0, 1, 2], [0, 1, 1], average="macro"),
            "no predicted positive",
        ),
    ],
)
def test_a_doubtful_call_draws_a_warning_that_points_at_it(call, cause):
    with pytest.warns(UserWarning, match=cause) as caught:
        call()
    assert (caught[0].filename, caught[0].lineno) == (__file__, call.__code__.co_firstlineno)


@pytest.mark.parametrize("labels", [[0], [0, 5], [2, 1]])
def test_a_confusion_matrix_may_leave_classes_out(labels):
    true, pred = draw([0, 1, 2])
    expected = [[np.sum((true == a) & (pred == b)) for b in labels] for a in labels]
    assert ours.confusion_matrix(true, pred, labels=labels).tolist() == expected


def test_curves_reach_a_positive_with_the_lowest_score():
    y, scores = [0, 0, 1], [3, 2, 1]
    assert_allclose(ours.roc_curve(y, scores)[:2], [[0, 0.5, 1, 1], [0, 0, 0, 1]])
    assert_allclose(ours.precision_recall_curve(y, scores)[:2], [[1 / 3, 0, 0, 1], [1, 0, 0, 0]])


def test_a_single_row_of_labels_is_a_table():
    assert ours.accuracy_score([[1, 0, 1]], [[1, 0, 0]]) == 0
    assert ours.hamming_loss([[1, 0, 1]], [[1, 0, 0]]) == approx(1 / 3)


EYE, FRAME = np.eye(2), pd.DataFrame({"a": [0, 1], "b": [1, 0]})


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: ours.accuracy_score(["1", "0"], [1, 0]), "text and numbers"),
        (lambda: ours.hamming_loss([["1", "0"]], [[1, 0]]), "text and numbers"),
        (lambda: ours.confusion_matrix([0, 1], [0, 1], labels=["0", "1"]), "text and numbers"),
        (lambda: ours.confusion_matrix([0, 1], [0, 1], labels=[0, 0]), "once"),
        (lambda: ours.confusion_matrix([0, 1], [0, 1], labels=[5]), "None of labels"),
        (lambda: ours.confusion_matrix(EYE, EYE), "one value a sample"),
        (lambda: ours.accuracy_score([], []), "empty"),
        (lambda: ours.accuracy_score([0, 1], [0]), "Unequal"),
        (lambda: ours.accuracy_score([0, 1], [0.2, 0.9]), "continuous"),
        (lambda: ours.accuracy_score([0, np.nan], [0, 1]), "missing"),
        (lambda: ours.accuracy_score(EYE, [0, 1]), "shape"),
        (lambda: ours.accuracy_score(FRAME, FRAME[["b", "a"]]), "columns"),
        (lambda: ours.f1_score(["a", "b"], ["a", "b"]), "pos_label"),
        (lambda: ours.f1_score(["a"], ["a"]), "pos_label"),
        (lambda: ours.f1_score([0, 1, 2], [0, 1, 2]), "3 classes, average"),
        (lambda: ours.f1_score([0, 1], [0, 1], average="samples"), "one label"),
        (lambda: ours.f1_score([0, 1], [0, 1], average="mean"), "average"),
        (lambda: ours.f1_score(EYE, EYE), "several labels"),
        (lambda: ours.f1_score(2 * EYE, EYE, average="macro"), "only 0 and 1"),
        (lambda: ours.roc_auc_score([1, 1], [0.1, 0.2]), "one class"),
        (lambda: ours.roc_auc_score([0, 1, 2], [1, 2, 3]), "more than two"),
        (lambda: ours.roc_auc_score([0, 1], EYE), r"\[:, 1\]"),
        (lambda: ours.roc_auc_score(EYE, [0, 1]), "shape"),
        (lambda: ours.roc_auc_score([0, 1], [0, np.nan]), "missing"),
        (lambda: ours.roc_auc_score([0, 1], [0, np.inf]), "infinity"),
        (lambda: ours.roc_curve([0, 0], [0.1, 0.2]), "one class"),
        (lambda: ours.roc_curve([1, 2], [0.1, 0.2]), "pos_label"),
        (lambda: ours.precision_recall_curve([0, 0], [0.1, 0.2]), "no positive"),
        (lambda: ours.log_loss([0, 1], [-1, 2]), "between 0 and 1"),
        (lambda: ours.log_loss([1, 1], [0.2, 0.9]), "labels="),
        (lambda: ours.log_loss([0, 1], EYE, labels=[1, 0]), "sorted"),
        (lambda: ours.log_loss([0, 2], EYE, labels=[0, 1]), "every class"),
        (lambda: ours.log_loss([0, 1, 2], np.eye(3), labels=[0, 2, 1]), "sorted"),
        (lambda: ours.log_loss([[1, 0], [1, 1]], EYE), "one-hot"),
        (lambda: ours.hamming_loss(np.ones((0, 2)), np.ones((0, 2))), "one value a sample"),
    ],
)
def test_unusable_input_is_an_error_that_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("K", [2, 4])
def test_balanced_accuracy_is_scikit_learns(K):
    true, pred = np.random.default_rng(K).geometric(0.6, (2, 200)).clip(max=K)
    expected = theirs.balanced_accuracy_score(true, pred)
    assert ours.balanced_accuracy_score(true, pred) == approx(expected)


def test_a_class_that_is_only_predicted_has_no_recall_to_average():
    with pytest.warns(UserWarning, match="y_true lacks"):
        assert ours.balanced_accuracy_score(list("aabb"), list("acbb")) == 0.75


@pytest.mark.parametrize("average", ["micro", "macro", "weighted", "samples", None])
def test_average_precision_of_tied_scores_is_scikit_learns(average):
    rng = np.random.default_rng(0)
    Y = (rng.random((60, 3)) < 0.3) | (np.arange(60)[:, None] % 3 == np.arange(3))
    scores, labels = (Y + rng.normal(size=Y.shape)).round(1), np.where(Y[:, 0], "ill", "well")
    for given, more in [((Y, scores), {}), ((labels, scores[:, 0]), {"pos_label": "ill"})]:
        expected = theirs.average_precision_score(*given, average=average, **more)
        assert ours.average_precision_score(*given, average=average, **more) == approx(expected)


@pytest.mark.parametrize(("y", "cause"), [([0, 0], "no positive"), (["a", "b"], "pos_label")])
def test_average_precision_needs_a_positive(y, cause):
    with pytest.raises(ValueError, match=cause):
        ours.average_precision_score(y, [0.1, 0.2])
