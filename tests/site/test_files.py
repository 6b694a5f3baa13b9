"""The files of the built site, read without a browser."""

import inspect
import re
import subprocess
from functools import cache
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit
from zipfile import ZipFile

import pytest

import mini_ml
import mini_ml.course
from mini_ml import plain
from mini_ml_book.notebooks import prose
from tests import ROOT, SITE
from tests.stored import interface

NAMES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text("utf-8"))
DECKS = [name.replace("/", "/slides/") for name in NAMES if re.match(r"book/\d", name)]
every_page = pytest.mark.parametrize("name", [f"{name}.html" for name in NAMES + DECKS])


@cache
def source(path):
    return path.read_text("utf-8")


def text(html):
    return unescape(re.sub(r"<.*?>", "", html, flags=re.S))


def entry(page, name):
    """The HTML of one entry of a reference page."""
    html = source(SITE / "book" / "reference" / f"{page}.html")
    anchor = f"{page}-{name}".lower().replace("_", "-").replace("--", "-")
    return html.split(f'id="{anchor}"')[1].split("</section>")[0]


@every_page
def test_every_internal_link_leads_to_a_file_and_an_anchor(name):
    here = SITE / name
    for address in re.findall(r'<(?:a|link|img|script) [^>]*?(?:href|src)="(.*?)"', source(here)):
        link = urlsplit(unescape(address))
        if not link.scheme:
            assert not link.path.startswith("/"), f"{address} would break under a sub-path"
            target = (here.parent / unquote(link.path)).resolve() if link.path else here
            assert target.is_file(), address
            if link.fragment and "=" not in link.fragment:  # with =, a scene of the playground
                assert f'id="{unquote(link.fragment)}"' in source(target), address


@every_page
def test_a_page_and_its_images_stay_under_3_mb(name):
    images = set(re.findall(r'src="[./]*(_images/.*?)"', source(SITE / name)))
    assert sum((SITE / part).stat().st_size for part in [name, *images]) < 3e6


@pytest.mark.parametrize("name", [name for name in NAMES if (ROOT / f"{name}.ipynb").exists()])
def test_every_anchor_written_in_a_notebook_is_on_its_page_once(name):
    for anchor in re.findall(r' id="([\w-]+)"', prose(ROOT / f"{name}.ipynb")):
        assert source(SITE / f"{name}.html").count(f' id="{anchor}"') == 1, anchor


def test_every_api_entry_links_to_its_source_and_every_algorithm_to_a_chapter():
    names = [name for name in mini_ml.__all__ if callable(getattr(mini_ml, name))]
    everything = names + mini_ml.course.__all__
    assert [name for name in everything if "_modules/mini_ml" not in entry("api", name)] == []
    algorithms = [n for n in names if not re.search("(Error|Warning|Result|^load)$", n)]
    assert [name for name in algorithms if not re.search(r'"\.\./\d\d-', entry("api", name))] == []
    assert "../05-entropy.html#" in entry("api", "kl_divergence")
    assert "../11-cart.html#" in entry("api", "DecisionTreeClassifier")


def test_the_api_page_compares_methods_and_attributes_with_scikit_learn():
    ours, theirs = text(entry("api", "LogisticRegression")).split("Beside scikit-learn")
    assert "coef_" in ours and "predict_proba(" in ours
    assert re.search(r"Arguments\..*tol=1e-08 \(theirs is 0.0001\)", theirs)
    assert re.search(r"Methods\..*Not offered:.*sparsify", theirs)
    attributes = text(entry("api", "LinearDiscriminantAnalysis")).split("Attributes.")[-1]
    assert re.search("Not offered:.*scalings_", attributes) and "means_" not in attributes


@pytest.mark.parametrize(
    "name", [n for n in mini_ml.__all__ if hasattr(getattr(mini_ml, n), "fit")]
)
def test_an_estimators_entry_explains_each_argument_and_lists_only_members_that_exist(name):
    estimator, html = getattr(mini_ml, name), entry("api", name)
    members = re.findall(rf'<dt [^>]*id="mini_ml\.{name}\.(\w+)">.*?<dd>(.*?)</dd>', html, re.S)
    assert "fit" in dict(members)
    assert [key for key, words in members if not (hasattr(estimator, key) and text(words))] == []
    assert ("predict_proba" in dict(members)) == hasattr(estimator, "predict_proba")
    listed = html.split(">Parameters<")[1].split("</dd>")[0]
    explained = re.findall(r"<strong>(\w+)</strong>(.*?)</p>", listed, re.S)
    assert [key for key, _ in explained] == list(inspect.signature(estimator).parameters)
    assert [key for key, words in explained if len(text(words).split()) < 4] == []
    assert "As in " not in text(listed)


def test_a_shared_argument_is_explained_in_the_words_that_suit_the_estimator():
    forest, tree = (
        text(entry("api", n)) for n in ("RandomForestClassifier", "DecisionTreeRegressor")
    )
    assert "The fewest rows that a leaf may hold" in forest and forest.count("plain bagging") == 1
    assert "By default all" not in forest  # true of a tree, but a forest draws a few features
    assert "The most questions on the way" in tree and "gini" not in tree


def test_the_page_of_plain_code_holds_every_line_and_links_every_piece():
    shown = set(text(source(SITE / "book" / "reference" / "plain.html")).splitlines())
    for module in Path(plain.__file__).parent.glob("[!_]*.py"):
        code = source(module).split('"""', 2)[2]
        assert set(code.splitlines()) - shown == set(), module.name
        for name in re.findall(r"^(?:def|class) (\w+)", code, re.M):
            assert re.search(r'"\.\./\d\d-', entry("plain", name)), name


def test_the_download_holds_exactly_the_files_of_the_repository():
    assert 'href="../classification-course.zip"' in source(SITE / "book" / "setup.html")
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    with ZipFile(SITE / "classification-course.zip") as archive:
        packed = {name.removeprefix("classification-course/") for name in archive.namelist()}
        assert packed - set(tracked) == set(), "Add these files to git."
        assert set(tracked) - packed == set(), "Build again, or add a pattern to book_download.py."
        assert archive.testzip() is None


@pytest.mark.parametrize("read", interface.OF_THE_SITE)
def test_every_released_address_anchor_exercise_and_playground_link_is_kept(read):
    now, then = read(SITE), [line.split() for line in interface.released(read.__name__)]
    assert len(then) > 20
    assert [key for key, *_ in then if key not in now] == []
    assert [(key, word) for key, *words in then for word in words if word not in now[key]] == []
