"""The plain algorithms give the values in the textbooks."""

import numpy as np
from pytest import approx
from sklearn.datasets import load_iris

from mini_ml import datasets, plain


def codes(table):
    X, y, _ = table
    *columns, y = (np.unique(column, return_inverse=True)[1] for column in [*X.T, y])
    return np.column_stack(columns), y


def test_logistic_regression_fits_the_challenger_flights():
    X, y, _ = datasets.challenger()
    model = plain.LogisticRegression(C=np.inf).fit(X, y)
    assert model.theta_ == approx([15.0429, -0.2322], abs=5e-5)
    errors = np.diag(np.linalg.inv(23 * plain.logistic_hessian(model.theta_, plain.with_ones(X))))
    assert np.sqrt(errors) == approx([7.3786, 0.1082], abs=5e-5)


def test_fawcetts_twenty_scores():
    y = np.array([int(c == "p") for c in "ppnpppnnpnpnpnnnpnpn"])
    scores = np.array([90, 80, 70, 60, 55, 54, 53, 52, 51, 50.5, 40, *range(39, 32, -1), 30, 10])
    fpr, tpr = plain.roc_curve(y, scores)
    assert plain.confusion_matrix(y, 1 * (scores >= 54)).tolist() == [[9, 1], [5, 5]]
    assert [plain.roc_auc_score(y, scores), np.trapezoid(tpr, fpr)] == approx([0.68, 0.68])


def test_cover_and_thomass_joint_table():
    joint = np.array([[4, 2, 1, 1], [2, 4, 1, 1], [2, 2, 2, 2], [8, 0, 0, 0]]) / 32
    assert plain.entropy(joint) == approx(27 / 8)
    assert plain.conditional_entropy(joint) == approx(11 / 8)
    assert plain.mutual_information(joint) == approx(3 / 8)


def test_jayness_die():
    p, lam = plain.max_entropy_distribution(np.arange(1, 7), [lambda k: k], np.array([4.5]))
    assert p == approx([0.05435, 0.07877, 0.11416, 0.16545, 0.23977, 0.34749], abs=5e-6)
    assert lam == approx([0.37105], abs=5e-6)


def test_id3_on_lis_loans_asks_about_the_house_and_then_the_job():
    X, y = codes(datasets.loan_applications())
    gains, ratios = ([f(x, y) for x in X.T] for f in (plain.information_gain, plain.gain_ratio))
    assert gains == approx([0.0830, 0.3237, 0.4200, 0.3630], abs=5e-5)
    assert ratios == approx([0.0524, 0.3524, 0.4325, 0.2319], abs=5e-5)
    model = plain.ID3Classifier().fit(X, y)
    assert (model.root_.feature, model.root_.children[0].feature) == (2, 1)
    assert model.predict(X).tolist() == y.tolist()
    assert model.predict_proba(np.array([[0, 0, 7, 0]])) == approx(np.array([[0.4, 0.6]]))


def test_cart_gives_lis_gini_values():
    X, y = codes(datasets.loan_applications())
    Y = plain.one_hot(y, 2)
    after = [(plain.squared_error(Y) - plain.split_gains(x, Y)[1][0]) / 15 for x in X.T[1:3]]
    assert after == approx([0.32, 0.2667], abs=5e-5)


def test_adaboost_on_lis_ten_points():
    X, y = np.arange(10.0)[:, None], np.array([1, 1, 1, 0, 0, 0, 1, 1, 1, 0])
    model = plain.AdaBoostClassifier(3).fit(X, y)
    assert [stump.threshold_ for stump in model.stumps_] == [2.5, 8.5, 5.5]
    assert model.alphas_ == approx([0.4236, 0.6496, 0.7520], abs=5e-5)
    assert model.predict(X).tolist() == y.tolist()


def test_boosted_stumps_on_lis_ten_values():
    X = np.arange(1.0, 11)[:, None]
    y = np.array([5.56, 5.70, 5.91, 6.40, 6.80, 7.05, 8.90, 8.70, 9.00, 9.05])
    model = plain.GradientBoostingRegressor(6, learning_rate=1, max_depth=1).fit(X, y)
    assert [tree.root_.threshold for tree in model.trees_] == [6.5, 3.5, 6.5, 4.5, 6.5, 2.5]
    assert model.predict(X) == approx([5.63, 5.63, 5.82, 6.55, 6.82, 6.82, *[8.95] * 4], abs=5e-3)


def test_lda_and_qda_miss_fishers_three_flowers():
    X, y = load_iris(return_X_y=True)
    for model in (plain.LinearDiscriminantAnalysis(), plain.QuadraticDiscriminantAnalysis()):
        assert (np.flatnonzero(model.fit(X, y).predict(X) != y) + 1).tolist() == [71, 84, 134]


def test_naive_bayes_on_han_and_kambers_customers():
    X, y = codes(datasets.customers())
    youth_medium_student_fair = np.array([[2, 2, 1, 1]])
    p = plain.CategoricalNB(alpha=0).fit(X, y).predict_proba(youth_medium_student_fair)
    assert p[0, 1] == approx(0.8045, abs=5e-5)
    assert plain.posterior(np.ones(2), np.array([0.00686, 0.02822]))[1] == approx(0.8045, abs=1e-4)


def test_multinomial_naive_bayes_on_mannings_documents():
    X = np.array([[2, 1, 0, 0, 0, 0], [2, 0, 1, 0, 0, 0], [1, 0, 0, 1, 0, 0], [1, 0, 0, 0, 1, 1]])
    model = plain.MultinomialNB().fit(X, np.array([1, 1, 1, 0]))
    assert model.predict_proba(np.array([[3, 0, 0, 0, 1, 1]]))[0, 1] == approx(0.6898, abs=5e-5)
