"""Each problem is solved again, without ``plain``, from the words and tables that it shows."""

import json
import math
import re
from itertools import combinations

import numpy as np
import pytest
from scipy import special, stats
from scipy.spatial import distance
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.isotonic import isotonic_regression
from sklearn.linear_model import Perceptron
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier

from mini_ml_book.browser.practice import check, roll, sheet
from mini_ml_book.notebooks import prose
from mini_ml_book.practice import KINDS
from mini_ml_book.practice.problem import Part
from tests import BOOK, ROOT

SEEDS = range(100)
every_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


class Seen:
    """The numbers of the question's text, the rows of its table, and the numbers in its labels."""

    def __init__(self, problem):
        def numbers(text):
            return [float(x) for x in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", text)]

        def cell(text):
            return float(text) if re.fullmatch(r"-?[\d.]+", text) else text

        self.text, *table = problem.question
        self.numbers = numbers(self.text)
        self.asked = [numbers(part.label) for part in problem.parts]
        self.labels = " ".join(part.label for part in problem.parts)
        lines = "".join(table).replace("−", "-").splitlines()[2:]
        self.rows = [np.array(list(map(cell, x.strip("| ").split(" | ")[1:]))) for x in lines]


def slope(f, x, h=1e-4):
    return (f(x + h) - f(x - h)) / (2 * h)


def mean_loss(z, y):
    return -np.mean(stats.bernoulli.logpmf(y, special.expit(z)))


def only_least(values):
    """Where the least value is. A tie would make the question ambiguous."""
    assert np.diff(np.sort(values))[0] > 1e-6
    return int(np.argmin(values))


def log_loss(seen):
    w1, w2, b, x1, x2, y = seen.numbers
    z = w1 * x1 + w2 * x2 + b
    return z, special.expit(z), mean_loss(z, y)


def odds(seen):
    p, _, w, rise = seen.numbers
    new = p / (1 - p) * math.exp(w) ** rise
    return math.exp(special.logit(p)), new, new / (1 + new)


def gradient_step(seen):
    (b, w, eta), (x, y) = seen.numbers, seen.rows
    return (
        b - eta * slope(lambda b: mean_loss(b + w * x, y), b),
        w - eta * slope(lambda w: mean_loss(b + w * x, y), w),
    )


def newton_step(seen):
    n, ones, _, b = seen.numbers

    def loss(b):
        return math.log1p(math.exp(b)) - b * ones / n

    g, h = slope(loss, b), slope(lambda b: slope(loss, b), b)
    return g, h, b - g / h


def confusion_matrix(seen):
    cells = [0, 0, 1, 1], [0, 1, 0, 1]
    p, r, f, _ = metrics.precision_recall_fscore_support(*cells, sample_weight=np.ravel(seen.rows))
    return p[1], r[1], r[0], f[1]


def auc(seen):
    return [metrics.roc_auc_score(*seen.rows[::-1])]


def entropy(seen):
    return [stats.entropy(seen.rows[0], base=2)]


def kl_divergence(seen):
    kl = stats.entropy(*seen.rows, base=2)
    assert np.sum(seen.rows, axis=1) == pytest.approx(1)
    return kl + stats.entropy(seen.rows[0], base=2), kl


def softmax(seen):
    z, y, k = np.array(seen.numbers[:3]), int(seen.numbers[-1]), int(seen.asked[0][0])

    def loss(shift):
        return -special.log_softmax(z + shift * (np.arange(1, 4) == y))[y - 1]

    assert f"z_{y}" in seen.labels
    return special.softmax(z)[k - 1], loss(0), slope(loss, 0)


def maximum_entropy(seen):
    faces, _, low, known, *_ = seen.numbers
    first, last = known / low, (1 - known) / (faces - low)
    return first, last, math.log(first / last)


def one_versus_one(seen):
    pairs = zip(combinations([1, 2, 3, 4], 2), seen.rows[0], strict=True)
    votes = np.bincount([second if z > 0 else first for (first, second), z in pairs])
    assert seen.rows[0].all()
    return only_least(-votes), math.comb(int(seen.asked[1][0]), 2)


def output_code(seen):
    words = np.array(seen.rows) == "+"
    away = distance.cdist(words[3:], words[:3], "cityblock")[0]
    return only_least(away) + 1, away.min(), distance.pdist(words[:3], "cityblock").min()


def f1_averages(seen):
    one = np.eye(3)
    Y, Y_hat = np.vstack([one, 0 * one, one]), np.vstack([one, one, 0 * one])
    return [
        metrics.f1_score(Y, Y_hat, average=name, sample_weight=np.ravel(seen.rows))
        for name in re.findall(r"(\w+) f1", seen.labels.lower())
    ]


def information_gain(seen):
    gain = metrics.mutual_info_score(None, None, contingency=np.array(seen.rows, dtype=int))
    return gain / math.log(2), gain / stats.entropy(np.sum(seen.rows, axis=0))


def gini_split(seen):
    x, y = seen.rows
    cuts = (x[1:] + x[:-1]) / 2
    scores = [sum(2 * s.mean() * y[s].var() for s in (x < t, x > t)) for t in cuts]
    return cuts[only_least(scores)], min(scores)


def weakest_link(seen):
    root, a, b, c, d, e, f = seen.rows[0]
    prices = [(root - c - d - e - f) / 3, a - c - d, b - e - f]
    assert root > a + b
    return prices[0], prices[only_least(prices)]


def boosting_round(seen):
    (cut, eta), (y,), (at,) = seen.numbers, seen.rows, seen.asked[0]
    model = GradientBoostingRegressor(n_estimators=1, learning_rate=eta, max_depth=1)
    (F,) = model.fit(np.arange(1, 6)[:, None], y).predict([[at]])
    assert model.estimators_[0, 0].tree_.threshold[0] == cut
    return F, y[int(at) - 1] - F


def adaboost_round(seen):
    (w, y, h), i = seen.rows, int(seen.asked[2][0]) - 1
    error = 1 - metrics.accuracy_score(y, h, sample_weight=w)
    assert w.sum() == pytest.approx(1)
    # Afterwards the mistakes hold half of the weight.
    return error, math.atanh(1 - 2 * error), w[i] / 2 / (error if y[i] != h[i] else 1 - error)


def nearest_neighbours(seen):
    (k, *q), (*X, y) = seen.numbers, seen.rows
    metric = re.search("Manhattan|Euclidean", seen.text)[0].lower()
    models = [
        KNeighborsClassifier(int(k), weights=weights, metric=metric).fit(np.transpose(X), y)
        for weights in ("uniform", "distance")
    ]
    *_, last, left_out = models[0].kneighbors([q], int(k) + 1)[0][0]
    assert last < left_out
    return last, *(model.predict_proba([q])[0, 1] for model in models)


def bayes_theorem(seen):
    ill, found, alarms, c_fp, c_fn = seen.numbers
    p = 1 / (1 + (100 - ill) * alarms / (ill * found))
    return p, min(p * c_fn, (1 - p) * c_fp)


def mahalanobis(seen):
    m1, m2, a, d, c, *x = seen.numbers
    return [distance.mahalanobis([m1, m2], x, np.linalg.inv([[a, c], [c, d]]))]


def lda(seen):
    x, y = seen.rows
    model = LinearDiscriminantAnalysis(solver="lsqr").fit(x[:, None], y)
    return model.covariance_[0, 0], model.predict_proba([seen.asked[1][1:]])[0, 1]


def naive_bayes(seen):
    *X, y = seen.rows
    new = re.search(r"the type (\w) and the grade (\w)", seen.text).groups()
    codes = [np.unique([*x, v], return_inverse=True)[1] for x, v in zip(X, new, strict=True)]
    *X, q = np.transpose(codes)
    model, k = CategoricalNB(alpha=1).fit(X, y), int(seen.asked[0][0])
    return np.exp(model.feature_log_prob_[0][k, q[0]]), model.predict_proba([q])[0, 1]


def cost_of_decisions(seen):
    (c_fp, c_fn, _), (p, y) = seen.numbers, seen.rows
    saving = p * c_fn - (1 - p) * c_fp
    assert np.abs(saving).min() > 1e-6
    paid = [np.where(h, c_fp * (1 - y), c_fn * y).sum() for h in (saving > 0, True, False)]
    return 1 / (1 + c_fn / c_fp), paid[0], min(paid[1:])


def bias_and_variance(seen):
    (truth, noise), (fits,) = seen.numbers, seen.rows
    labels = truth + np.sqrt(noise) * np.array([[-1], [1]])
    return np.mean(fits - truth) ** 2, fits.var(), np.mean((labels - fits) ** 2)


def proximal_step(seen):
    (C, n, eta), (w, g), v = seen.numbers, seen.rows, np.arange(-4000, 4001)[:, None] / 1000
    return v[np.argmin(g * v + (v - w) ** 2 / (2 * eta) + np.abs(v) / (C * n), axis=0), 0]


def brier_score(seen):
    p, y = seen.rows
    return metrics.brier_score_loss(y, p), y.var()


def isotonic(seen):
    z, y = seen.rows
    assert np.diff(z).min() > 0
    return [isotonic_regression(y)[int(i) - 1] for (i,) in seen.asked]


def perceptron(seen):
    *X, y = seen.rows
    model = Perceptron(max_iter=1, tol=None, shuffle=False).fit(np.transpose(X), y)
    return *model.intercept_, *model.coef_[0]


def hinge_loss(seen):
    (w1, w2, b), (x1, x2, y) = seen.numbers, seen.rows
    z = w1 * x1 + w2 * x2 + b
    return abs(z[0]) / math.hypot(w1, w2), 3 * metrics.hinge_loss(y, z)


@every_kind
def test_the_answers_follow_from_what_the_question_shows(kind):
    solve = globals()[kind.name.removesuffix("-regression").replace("-", "_")]
    for problem in map(kind.draw, SEEDS):
        answers = [part.answer for part in problem.parts]
        assert answers == pytest.approx(list(solve(Seen(problem))), abs=2e-5), problem.question


@every_kind
def test_the_answer_passes_and_each_mistake_gets_its_own_hint(kind):
    for part in (part for seed in SEEDS for part in kind.draw(seed).parts):
        assert part.mark(f"{part.answer:.3f}") == ("right", "")
        assert part.mark(f"{part.answer + 0.002:.3f}")[0] == "wrong"
        assert part.exercise.mistakes
        for wrong, hint in part.exercise.mistakes:
            assert part.mark(f"{wrong:.3f}") == ("wrong", hint)


def value(tex):
    """Of a formula that holds only numbers."""
    text = re.sub(r"\^\{(.*?)\}", r"**(\1)", tex).replace("^", "**")
    text = re.sub(r"\\sqrt\{(.*?)\}", r"sqrt(\1)", text)
    text = re.sub(r"\\dfrac\{(.*?)\}\{(.*?)\}", r"((\1)/(\2))", text).replace(r"\times", "*")
    text = re.sub(r"\\log(?:_(2))? ([\d.]+|\(.*?\)\))", r"log\1(\2)", text)
    return eval(re.sub(r"(?<=[\d)]) log", "*log", text), vars(math).copy())


@every_kind
def test_the_working_adds_up_and_reaches_each_answer(kind):
    for problem in map(kind.draw, SEEDS):
        assert any("$ $=" in line or "|" in line for line in problem.working)
        for line in problem.working:
            _, *sides = re.split(r"\$ \$(?:=|\\approx)", line.removesuffix("$"))
            values = [value(side.replace("$ ${}", " ")) for side in sides]
            assert values == pytest.approx(values[-1:] * len(values), abs=1e-3, rel=1e-3), line
        shown = re.findall(r"-?\d+\.?\d*", " ".join(problem.working).replace("−", "-"))
        for part in problem.parts:
            assert min(abs(float(x) - part.answer) for x in shown) < 6e-4


@every_kind
def test_the_numbers_are_friendly_and_fresh(kind):
    questions = [" ".join(kind.draw(seed).question) for seed in SEEDS]
    assert not re.search(r"\d{3}\.|\d{4}|nan|np\.", " ".join(questions))
    assert len(set(questions)) > 75


@pytest.mark.parametrize("chapter", range(2, 1 + len(list(BOOK.glob("[0-9]*.ipynb")))))
def test_a_chapter_has_problems_on_its_own_sections_and_links_to_them(chapter):
    text = prose(*BOOK.glob(f"{chapter:02}-*.ipynb"))
    anchors = {kind.anchor for kind in KINDS.values() if kind.chapter == chapter}
    assert anchors and anchors <= set(re.findall(r'<a id="(.+?)">', text))
    assert f"](practice.md#chapter-{chapter})" in text


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        *(
            (x, "right")
            for x in [
                "-0.75",
                " -.75 ",
                "−0,75",
                "-3/4",
                "- 3 / 4",
                "－０．７５",
                "-0。75",
                "-75%",
                "-1.5/2",
                "-0.75.",
            ]
        ),
        *((x, "wrong") for x in ["0.75", "-75", "-0.7", "-4/3", "1e300"]),
        *(
            (x, "blank")
            for x in ["", "...", "half", "3/0", "nan", "1e999", "1/2/3", "0.7 5", "1, 2", "-3/"]
        ),
    ],
)
def test_a_number_is_read_as_people_type_it(typed, verdict):
    assert Part("", -0.75, "").mark(typed)[0] == verdict


def test_the_key_of_a_sheet_passes_the_marker():
    for kind, shown in zip(KINDS, sheet(None, "word", "name", *KINDS)["problems"], strict=True):
        assert {verdict for verdict, _ in check(None, kind, "word name", *shown["answers"])} == {
            "right"
        }


def test_a_sheet_depends_on_the_word_and_the_name_but_not_on_how_they_are_typed():
    first = sheet(None, "Maple tree", "Student Zoë", "auc", "lda")
    assert sheet(None, " maple  TREE", "ｓｔｕｄｅｎｔ\u3000Zoe\u0308\u200b", "auc", "lda") == first
    assert sheet(None, "Maple tree", "Student Zoë", "lda")["problems"] == first["problems"][1:]
    for other in [("Maple trees", "Student Zoë"), ("Maple tree", "Student Zoe")]:
        assert sheet(None, *other, "auc", "lda")["code"] != first["code"]


def test_a_word_gives_the_sheets_that_it_gave():
    """A lecturer may make the key weeks after the sheets, on a newer site."""
    recorded = json.loads((ROOT / "tests" / "stored" / "homework.json").read_text("utf-8"))
    assert list(recorded) == list(KINDS), "Add the answers of a new kind, and change no others."
    for name, answers in recorded.items():
        sheets = (sheet(None, "word", student, name) for student in "ABC")
        assert ", ".join(" ".join(x["problems"][0]["answers"]) for x in sheets) == answers


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        ("Student 1\r\n\r\n  学生\t二 \t002\n", ["Student 1", "学生 二 002"]),
        ("One, Student", ["One, Student"]),
        ("A, B, C", "a line of its own"),
        ("甲、乙、丙", "a line of its own"),
        (" \n\u200b", "from 1 to 500"),
        ("\n".join(map(str, range(501))), "from 1 to 500"),
        ("学生一\nB\n学生 一", "“学生 一” is listed twice"),
    ],
    ids=range(7),
)
def test_a_pasted_list_gives_names_or_the_reason_why_not(pasted, expected):
    names = roll(None, pasted)
    assert names == expected if isinstance(expected, list) else expected in names
