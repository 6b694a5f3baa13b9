from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from scipy.sparse import csr_array

from mini_ml._categories import as_categories
from mini_ml._validation import (
    as_generator,
    as_labels,
    as_matrix,
    as_weights,
    check_number,
    check_option,
)


@pytest.mark.parametrize(
    "X",
    [
        [[1, 0]],
        [[True, False]],
        [[Decimal(1), Fraction(0)]],
        np.array([[1, 0]], dtype=np.uint8),
        np.ma.array([[1, 0]]),
        pd.DataFrame({"a": pd.array([1], "Int64"), "b": pd.array([False], "boolean")}),
    ],
)
def test_numbers_of_every_kind_become_a_plain_table_of_doubles(X):
    table = as_matrix(X)
    assert (type(table), table.dtype, table.tolist()) == (np.ndarray, np.float64, [[1, 0]])


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        (pd.DataFrame({"a": [1, 2], "b": [np.nan] * 2}), "2 missing values.*column 'b'"),
        (pd.DataFrame({"a": [1.5], "b": pd.array([None], "Int64")}), "1 missing value .*'b'"),
        ([[1, None]], "missing.*column 1"),
        (np.ma.array([[1, 2]], mask=[[0, 1]]), "missing.*column 1"),
        ([[1, -np.inf]], "infinity.*column 1"),
        ([[1e200, 1]], "too large.*column 0"),
        ([[1, "2"]], "text.*'2' in column 1"),
        (pd.DataFrame({"a": [1], "b": pd.to_datetime(["2024-03-01"])}), "dates"),
        (np.array([[3]], dtype="m8[ns]"), "durations"),
        ([[1j]], "Complex"),
        ([[1, 2], [3]], "different lengths"),
        ([1, 2], "reshape"),
        (np.empty((0, 2)), "0 rows"),
        (np.empty((2, 0)), "0 feature"),
    ],
)
def test_an_unusable_table_names_the_cause_and_the_place(X, cause):
    with pytest.raises(ValueError, match=cause):
        as_matrix(X)


def test_exact_numbers_count_as_numbers():
    assert as_matrix([[Fraction(1, 2), Decimal("0.25"), sp.pi]]).tolist() == [[0.5, 0.25, np.pi]]


def test_a_sparse_matrix_is_refused_with_the_cure():
    with pytest.raises(TypeError, match="toarray"):
        as_matrix(csr_array([[1]]))


def test_categories_keep_text_and_numbers_apart():
    assert as_categories([["a", 1]]).tolist() == [["a", 1]]
    assert as_categories(pd.DataFrame({"a": [2**60 + 1], "b": [0.5]}))[0, 0] == 2**60 + 1
    with pytest.raises(ValueError, match="missing"):
        as_categories([["a", np.nan]])


@pytest.mark.parametrize("dtype", ["Int64", "category", object])
def test_whole_number_labels_stay_whole_numbers(dtype):
    labels = as_labels(pd.Series([2, 7], dtype=dtype))
    assert (labels.dtype.kind, labels.tolist()) == ("i", [2, 7])


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        (None, "is None"),
        ([], "empty"),
        ([[0, 1], [1, 0]], "one value a sample"),
        (["a", np.nan], "missing.*position 1"),
        (pd.Series(["a", None], dtype="string"), "missing.*position 1"),
        (pd.array([1, None], dtype="Int64"), "missing.*position 1"),
        (["1", 1], "mixes text and numbers"),
        ([0, 0.5], "continuous values, such as 0.5"),
        ([0, np.inf], "infinity"),
    ],
)
def test_unusable_labels_name_their_cause(y, cause):
    with pytest.raises(ValueError, match=cause):
        as_labels(y)


def test_weights_are_ones_unless_given():
    assert as_weights(None, 2).tolist() == [1, 1]
    assert as_weights([0, 3], 2).tolist() == [0, 3]


@pytest.mark.parametrize("weights", [[1, -1], [0, 0], [1], [1, np.nan]])
def test_unusable_weights_are_refused(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        as_weights(weights, 2)


@pytest.mark.parametrize(
    ("limits", "good", "bad"),
    [
        ({"above": 0}, 1e-300, 0),
        ({"at_least": 1}, 1, 0.99),
        ({"at_most": 1}, 1, 1.01),
        ({"whole": True}, np.int64(2), 2.5),
        ({"infinite": True}, np.inf, np.nan),
        ({}, 1e300, np.inf),
        ({}, 1, True),
        ({}, 1, "1"),
    ],
)
def test_a_number_is_accepted_up_to_its_limit(limits, good, bad):
    check_number("k", good, **limits)
    with pytest.raises(ValueError, match=f"k must be a .*got {bad!r}"):
        check_number("k", bad, **limits)


def test_a_wrong_option_lists_the_right_ones():
    check_option("kind", None, ["a", None])
    with pytest.raises(ValueError, match="one of 'a', None; got 'b'"):
        check_option("kind", "b", ["a", None])


@pytest.mark.parametrize("seed", [int, np.random.default_rng, np.random.RandomState])
def test_the_same_seed_gives_the_same_numbers(seed):
    first, again, other = (as_generator(seed(k)).random() for k in (0, 0, 1))
    assert first == again != other
