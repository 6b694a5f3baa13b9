import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

from mini_ml.course import check_answer, load_lab_data, stand_ins
from mini_ml_book.lab_data import CREDITS, FOLDER, export

LOSS = """
def logistic_loss(theta, X, y, C=np.inf):
    return (np.sum(np.logaddexp(0, X @ theta) - y * (X @ theta)) + sum(theta[1:] ** 2) / 2 / C) / len(y)
check_answer("lab3.1", logistic_loss)
"""  # noqa: E501
USE = """
with stand_ins("lab3") as whose:
    used = logistic_loss
"""


@pytest.fixture
def names():
    return {"np": np, "check_answer": check_answer, "stand_ins": stand_ins}


def test_a_piece_that_passed_is_used_until_it_is_redefined(names):
    exec(LOSS + USE, names)
    assert (names["used"], names["whose"]) == (names["logistic_loss"], "yours, with stand-ins")
    exec("logistic_loss = mine = lambda *_: 0" + USE, names)
    assert names["used"].__module__ == "mini_ml.plain.logistic"
    assert names["logistic_loss"] is names["mine"]
    assert "newton" not in names


def test_the_piece_being_marked_is_never_replaced(names, capsys):
    exec("def newton(*args): return newton(*args)\ncheck_answer('lab3.5', newton)", names)
    shown = capsys.readouterr().out
    assert "RecursionError" in shown
    assert "`logistic_hessian` stand in for yours" in shown


def test_the_readers_pieces_come_back_after_an_error(names):
    with pytest.raises(ZeroDivisionError):
        exec("newton = 'mine'\nwith stand_ins('lab3'): 1 / 0", names)
    assert names["newton"] == "mine"


def test_exported_data_is_the_data_of_the_libraries(tmp_path, monkeypatch):
    direct = {name: load_lab_data(name) for name in CREDITS}
    export(tmp_path)
    monkeypatch.setenv(FOLDER, str(tmp_path))
    for name, data in direct.items():
        np.testing.assert_equal(vars(load_lab_data(name)), vars(data))
        assert data.X_train.dtype.kind == ("i" if data.categories else "f")
        assert set(data.y_train) == set(data.y_test) == set(range(len(data.classes)))


def test_malignant_is_class_one_and_every_case_is_kept():
    X_train, X_test, y_train, y_test = load_lab_data("breast_cancer")
    X, benign = load_breast_cancer(return_X_y=True)
    ours = np.column_stack([np.vstack([X_train, X_test]), np.append(y_train, y_test)])
    assert sorted(ours.tolist()) == sorted(np.column_stack([X, 1 - benign]).tolist())


def test_standardising_learns_from_the_training_rows_alone():
    raw, scaled = load_lab_data("wine"), load_lab_data("wine", standardise=True)
    restored = scaled.X_test * raw.X_train.std(axis=0) + raw.X_train.mean(axis=0)
    np.testing.assert_allclose(restored, raw.X_test)
    assert np.isfinite(load_lab_data("digits", standardise=True).X_test).all()


def test_an_unknown_set_is_an_error_that_lists_the_others():
    with pytest.raises(ValueError, match="Choose from penguins"):
        load_lab_data("penguin")
