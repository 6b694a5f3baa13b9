import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import rosen, rosen_der, rosen_hess

from mini_ml.optimize import gradient_descent, lbfgs, newton, stochastic_gradient_descent

A, b = np.array([[3.0, 1.0], [1.0, 2.0]]), np.array([5.0, 5.0])  # A x = b at x = (1, 2)


def bowl(x, rows=None):
    return x @ A @ x / 2 - b @ x, A @ x - b


def valley(x):
    return rosen(x), rosen_der(x)


def log_cosh(x):
    return np.logaddexp(x, -x).sum(), np.tanh(x)


every_optimiser = pytest.mark.parametrize(
    "run",
    [
        gradient_descent,
        lbfgs,
        lambda f, start, **stop: newton(f, lambda x: A, start, **stop),
        lambda f, start, **stop: stochastic_gradient_descent(f, start, 64, **stop),
    ],
    ids=["gd", "lbfgs", "newton", "sgd"],
)


@every_optimiser
def test_the_bottom_of_a_bowl_is_found_and_the_way_recorded(run):
    result = run(bowl, [9, -4])
    assert result.converged
    assert_allclose([*result.x, result.loss], [1, 2, -7.5], atol=1e-7)
    assert_array_equal(result.path[[0, result.n_iter]], [[9, -4], result.x])
    assert_allclose(result.losses, [bowl(x)[0] for x in result.path])
    assert_array_equal(run(bowl, [9, -4], keep_path=False).path, [result.x])


@every_optimiser
def test_a_start_at_the_bottom_takes_no_step(run):
    result = run(bowl, [1, 2], tol=0)
    assert (result.converged, result.n_iter) == (True, 0)


@every_optimiser
@pytest.mark.parametrize(
    ("objective", "start", "stop", "cause"),
    [
        (bowl, [np.nan, 0], {}, "start has 1 missing"),
        (bowl, [0, 0], {"tol": -1}, "tol must"),
        (bowl, [0, 0], {"max_iter": 0}, "max_iter must"),
        (bowl, [0, 0], {"max_iter": 2.5}, "max_iter must"),
        (lambda x: (0, np.array([1, np.nan])), [0, 0], {}, "not finite at start"),
        (lambda x: (0, np.zeros(3)), [0, 0], {}, "one length"),
        (lambda x: (np.inf, x), [0, 0], {}, "not finite at start"),
    ],
)
def test_an_unusable_problem_names_its_cause(run, objective, start, stop, cause):
    with pytest.raises(ValueError, match=cause):
        run(objective, start, **stop)


def test_running_out_of_steps_is_reported():
    result = gradient_descent(bowl, [0, 0], max_iter=1)
    assert (result.converged, result.n_iter, result.x.tolist()) == (False, 1, [0.5, 0.5])


def test_too_long_a_step_ends_with_finite_numbers():
    result = gradient_descent(bowl, [0, 0], step_size=10)
    assert not result.converged and np.isfinite(result.losses).all()


@pytest.mark.parametrize("start", [[-1.2, 1], [0, 1], [10, -10], [0] * 10])
def test_rosenbrocks_valley_is_followed_downhill_to_its_end(start):
    for result in lbfgs(valley, start), newton(valley, rosen_hess, start):
        assert result.converged and result.n_iter < 150
        assert_allclose(result.x, 1, atol=1e-6)
        assert np.all(np.diff(result.losses) <= 0)


@pytest.mark.parametrize(
    ("objective", "start"),
    [(log_cosh, [5000]), (lambda x: (-np.exp(-x @ x), 2 * x * np.exp(-x @ x)), [3.5])],
    ids=["straight slope", "rim of a well"],
)
def test_lbfgs_crosses_ground_that_does_not_curve_upwards(objective, start):
    assert_allclose(lbfgs(objective, start, max_iter=30).x, 0, atol=1e-7)


def test_newton_cuts_down_an_enormous_step():
    assert_allclose(newton(log_cosh, lambda x: np.cosh(x) ** -2, [30]).x, 0, atol=1e-7)


def test_newton_takes_one_step_whatever_the_units():
    units = np.array([1e9, 1e-9])

    def stretched(x):
        return bowl(units * x)[0], units * bowl(units * x)[1]

    result = newton(stretched, lambda x: A * np.outer(units, units), [0, 0], max_iter=1)
    assert_allclose(units * result.x, [1, 2])


def test_newton_does_not_move_along_a_flat_direction():
    def trough(x):
        return (x.sum() - 2) ** 2 / 2, np.full(2, x.sum() - 2)

    assert_allclose(newton(trough, lambda x: np.ones((2, 2)), [0, 0]).x, [1, 1])


def test_a_wrong_gradient_does_not_pass_for_convergence():
    assert not lbfgs(lambda x: (x @ x, -2 * x), [1]).converged


def test_each_epoch_visits_every_sample_once_in_a_seeded_new_order():
    def visits(seed):
        seen = []

        def objective(x, rows=()):
            seen.extend(rows)
            return x[0], np.ones(1)

        stochastic_gradient_descent(objective, [0], 10, batch_size=4, max_iter=2, random_state=seed)
        return seen

    first, second = np.reshape(visits(0), (2, 10)).tolist()
    assert sorted(first) == sorted(second) == list(range(10)) and first != second
    assert visits(0) == visits(0) != visits(1)


def test_steps_decay_and_a_short_batch_counts_for_less():
    result = stochastic_gradient_descent(
        lambda x, rows=None: (x[0], np.ones(1)), [0], 3, batch_size=2, step_size=1, decay=1
    )
    assert_allclose(np.diff(result.path[:4, 0]), [-1.5, -1.5 / 2, -1.5 / 3])


@pytest.mark.parametrize("name", ["n_samples", "batch_size", "memory"])
def test_a_count_may_be_one_but_not_a_fraction(name):
    def run(value):
        if name == "memory":
            return lbfgs(bowl, [0, 0], memory=value)
        return stochastic_gradient_descent(bowl, [0, 0], **{"n_samples": 2, name: value})

    assert_allclose(run(1).x, [1, 2], atol=1e-5)
    with pytest.raises(ValueError, match=f"{name} must"):
        run(2.5)


def test_a_walk_stops_before_any_part_of_the_gradient_is_lost():
    def cliff(x):
        return x.sum(), np.array([1, 1 if x[0] > -1.5 else np.nan])

    assert gradient_descent(cliff, [0, 0], step_size=1).x.tolist() == [-1, -1]


def test_a_step_that_raises_the_loss_however_little_is_halved():
    result = newton(lambda x: (x @ x, 2 * x), lambda x: [[0.99999]], [1], max_iter=1)
    assert_allclose(result.x, 0, atol=1e-4)


@pytest.mark.parametrize(
    "run",
    [
        gradient_descent,
        lbfgs,
        lambda f, start: newton(f, lambda x: 2 * math.cosh(0 * x), start),
        lambda f, start: stochastic_gradient_descent(lambda x, rows=None: f(x), start, 64),
    ],
    ids=["gd", "lbfgs", "newton", "sgd"],
)
@pytest.mark.parametrize("start", [0.0, 0, [0]])
@pytest.mark.parametrize(
    "objective",
    [
        lambda x: ((x - 3) ** 2, 2 * (x - 3)),
        lambda x: ((x - 3) ** 2, [2 * (x - 3)]),
        lambda x: ((x[0] - 3) ** 2, [2 * (x[0] - 3)]),
        lambda x: ((x[0] - 3) ** 2, 2 * (x[0] - 3)),
        lambda x: (math.pow(x - 3, 2), 2 * (x - 3)),
    ],
)
@pytest.mark.filterwarnings("ignore:Conversion of an array:DeprecationWarning")  # before NumPy 2.4
def test_a_function_of_one_number_may_be_written_in_any_natural_way(run, start, objective):
    result = run(objective, start)
    assert_allclose(result.x, [3], atol=1e-7)
    assert result.losses.shape == (result.n_iter + 1,)


@every_optimiser
@pytest.mark.parametrize("kind", [list, tuple, np.vstack])
def test_a_gradient_may_be_a_list_a_tuple_or_a_column(run, kind):
    result = run(lambda x, rows=None: (bowl(x)[0], kind(bowl(x)[1])), (9, -4))
    assert_array_equal(result.path, run(bowl, [9, -4]).path)


@every_optimiser
@pytest.mark.parametrize("objective", [lambda x: x @ x, lambda x: 2 * x, lambda x: (x**2, 2 * x)])
def test_an_objective_that_gives_no_single_loss_with_its_gradient_is_named(run, objective):
    with pytest.raises(ValueError, match="one loss, and its gradient"):
        run(objective, [1, 2])
