import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from mini_ml.links import log_softmax, logit, sigmoid, softmax


def test_sigmoid_agrees_with_scipy_far_into_both_tails():
    z = np.r_[-np.inf, -1e300, -1000, np.linspace(-700, 700, 57), 1e-20, 1000, np.inf]
    assert_allclose(sigmoid(z), special.expit(z), rtol=1e-14)


def test_logit_agrees_with_scipy_up_to_certainty():
    p = [0, 1e-300, 0.1, 0.5, 0.8, 1 - 1e-15, 1]
    assert_allclose(logit(p), special.logit(p), rtol=1e-14)


def test_a_number_gives_a_number_and_a_table_a_table():
    assert isinstance(sigmoid(0), float) and isinstance(logit(0.5), float)
    assert sigmoid(np.zeros((2, 3))).shape == (2, 3)


def test_small_integers_do_not_wrap_around():
    z = np.array([3, 200], dtype=np.uint8)
    assert_allclose(sigmoid(z), special.expit([3.0, 200.0]))
    assert_allclose(softmax(z), special.softmax([3.0, 200.0]))


@pytest.mark.parametrize("axis", [0, 1, -1])
@pytest.mark.parametrize("size", [1, 1000])
def test_softmax_and_its_logarithm_agree_with_scipy(axis, size):
    z = size * np.random.default_rng(0).normal(size=(4, 3))
    assert_allclose(softmax(z, axis), special.softmax(z, axis), rtol=1e-13)
    assert_allclose(log_softmax(z, axis), special.log_softmax(z, axis), atol=1e-13)


def test_a_score_of_minus_infinity_rules_a_class_out():
    assert softmax([0, -np.inf, 0]).tolist() == [0.5, 0, 0.5]
    assert log_softmax([0, -np.inf]).tolist() == [0, -np.inf]


@pytest.mark.parametrize(
    ("link", "value", "cause"),
    [
        (sigmoid, [np.nan], "missing"),
        (sigmoid, "one", "text"),
        (logit, 1.5, "between 0 and 1"),
        (logit, -0.1, "between 0 and 1"),
        (softmax, [], "one score for each class"),
        (softmax, 3, "one score for each class"),
        (softmax, [np.inf, 0], "finite"),
        (softmax, [[0, 1], [-np.inf, -np.inf]], "largest must be finite"),
        (log_softmax, [-np.inf, -np.inf], "finite"),
    ],
)
def test_unusable_input_names_its_cause(link, value, cause):
    with pytest.raises(ValueError, match=cause):
        link(value)
