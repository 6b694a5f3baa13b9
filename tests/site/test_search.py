"""A search leads to the section that teaches what was asked for."""

import re

import pytest
from playwright.sync_api import expect

from tests import BOOK, SITE

SEARCH = (SITE / "search.html").as_uri()
GLOSSARY = (BOOK / "reference" / "glossary.md").read_text("utf-8")

# What people type, and the glossary does not spell out.
VARIANTS = {
    "最大熵": "07-maximum-entropy.html#assume-no-more-than-you-know",
    "KL散度": "05-entropy.html#the-cost-of-a-wrong-belief",
    "ＫＬ散度": "05-entropy.html#the-cost-of-a-wrong-belief",
    "Kullback-Leibler": "05-entropy.html#the-cost-of-a-wrong-belief",
    "crossentropy": "05-entropy.html#the-cost-of-a-wrong-belief",
    "基尼": "11-cart.html#the-gini-index",
    "gini": "11-cart.html#the-gini-index",
    "kNN": "13-nearest-neighbours.html#votes-weights-and-averages",
    "nearest neighbors": "13-nearest-neighbours.html#votes-weights-and-averages",
    "auc": "04-evaluation.html#the-area-under-the-curve",
    "ROC": "04-evaluation.html#every-threshold-at-once",
    "F1": "04-evaluation.html#one-number-for-both",
    "iid": "01-classification.html#how-far-can-a-score-be-trusted",
    "LBFGS": "03-gradient-descent.html#l-bfgs-curvature-without-the-hessian",
    "newton method": "03-gradient-descent.html#better-steps-newton-s-method",
    "one vs rest": "08-multiclass.html#one-against-the-rest",
    "naïve bayes": "16-naive-bayes.html#the-naive-assumption",
    "random forests": "12-ensembles.html#how-much-does-averaging-help",
    "roc_auc_score": "reference/api.html#roc-auc-score",
}
# Questions, and terms among other words.
PHRASES = {
    "最大熵模型": "07-maximum-entropy.html#from-a-die-to-a-classifier",
    "梯度下降法": "03-gradient-descent.html#which-way",
    "朴素贝叶斯分类器": "16-naive-bayes.html#the-naive-assumption",
    "随机森林算法原理": "12-ensembles.html#how-much-does-averaging-help",
    "信息增益比怎么算": "10-decision-trees.html#the-gain-ratio",
    "sigmoid 求导": "02-logistic-regression.html#the-slope-of-the-sigmoid",
    "softmax 的导数": "06-softmax.html#how-scores-move-probabilities",
    "softmax derivative": "06-softmax.html#how-scores-move-probabilities",
    "how does softmax work": "06-softmax.html#one-score-for-each-class",
    "prune a decision tree": "11-cart.html#pruning",
    "entorpy": "05-entropy.html#surprise-and-its-mean",
    "max_bins": "reference/api.html#gradientboostingclassifier",
}
FIRST = {
    "chain rule": "refresher.html#chain-rule",
    "链式法则": "refresher.html#chain-rule",
    "求导": "refresher.html#derivatives",
    "导数": "refresher.html#derivatives",
    "微分": "refresher.html#derivatives",
    "slope": "refresher.html#derivatives",
    "求偏导": "refresher.html#partial-derivatives",
    "偏导数": "refresher.html#partial-derivatives",
    "积分": "refresher.html#gaussian",
    "二阶导数": "02-logistic-regression.html#one-valley",
    "极值": "02-logistic-regression.html#one-valley",
    "驻点": "07-maximum-entropy.html#lagrange-multipliers",
    "信息增益": "10-decision-trees.html#which-question-first",
    "中文": "chinese.html#chinese",
    "输入法": "chinese.html#keyboards",
    "Bernoulli": "refresher.html#bernoulli",
    "predict_proba": "reference/api.html#api",
    "model.predict_proba(X)": "reference/api.html#api",
}
FIRST_THREE = """queries => queries.map((query) => {
  const field = document.querySelector("article input");
  field.value = query;
  field.dispatchEvent(new Event("input"));
  return [...document.querySelectorAll("#search-results a")].slice(0, 3).map((link) => link.href);
})"""


def missed(page, wanted):
    found = page.evaluate(FIRST_THREE, [query for query, _ in wanted])
    return {
        query: [hit.rpartition("/")[2] for hit in hits]
        for (query, place), hits in zip(wanted, found, strict=True)
        if not any(hit.endswith(place) or place.endswith("#") and place in hit for hit in hits)
    }


def test_every_name_of_every_glossary_term_finds_its_section_among_three_hits(visit):
    rows = re.findall(r"^\| \[(.+?)\]\(\.\./(.+?)\.\w+#?([\w-]*)\) \| (.+?) \|", GLOSSARY, re.M)
    assert len(rows) == GLOSSARY.count("\n| [") > 300
    wanted = {
        (spelling, f"{file}.html#{anchor}")
        for english, file, anchor, chinese in rows
        for name in re.split(", (?!of |in )", english) + chinese.split(", ")
        for spelling in (name, re.sub(r"is(?=e$|er|ation)", "iz", name).replace("bour", "bor"))
    }
    wanted = [(name.partition(", ")[0], place) for name, place in sorted(wanted)]
    assert missed(visit(SEARCH), wanted) == {}


def test_other_spellings_find_the_section_too(visit):
    assert missed(visit(SEARCH), list(VARIANTS.items())) == {}


def test_a_question_finds_the_section_that_answers_it(visit):
    page = visit(SEARCH)
    assert missed(page, list(PHRASES.items())) == {}
    found = zip(FIRST, page.evaluate(FIRST_THREE, list(FIRST)), strict=True)
    assert {query: hits[0].partition("/html/book/")[2] for query, hits in found if hits} == FIRST


def test_a_word_that_the_book_lacks_loses_no_term(visit):
    wanted = [
        (query, place)
        for term, place in list(VARIANTS.items())[::2]
        for query in (f"{term} zzzz", f"请教{term}")
    ]
    assert missed(visit(SEARCH), wanted) == {}


def test_a_reader_types_in_the_search_box_follows_a_hit_and_comes_back(visit, site):
    page = visit(f"{site}book/index.html")
    page.locator(".search-button__button:visible").click()
    page.keyboard.type("entropy\n")
    page.wait_for_url("**/search.html?q=entropy")
    page.locator("article input").fill("AUC")
    page.locator("#search-results a").first.click()
    expect(page.locator("#the-area-under-the-curve > h2")).to_be_in_viewport(timeout=60_000)
    page.go_back()
    expect(page.locator("#search-count")).to_contain_text("AUC")


def test_an_excerpt_is_a_sentence_that_holds_the_query(visit):
    page = visit(f"{SEARCH}?q=flights")
    excerpts = page.locator("#search-results p").all_inner_texts()[1:6]
    assert len(excerpts) == 5 and all("flight" in text.lower() for text in excerpts)


@pytest.mark.parametrize("query", ["subplots", "zzzz", "(*", "<b>qqq</b>"])  # the first is in code
def test_a_search_that_finds_nothing_says_so(visit, query):
    page = visit(SEARCH)
    page.locator("article input").fill(query)
    expect(page.locator("#search-count")).to_contain_text(f"“{query}”: none")
