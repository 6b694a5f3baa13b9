"""Each chapter opens with a guide in Chinese, which agrees with the map and the glossary."""

import re

import pytest

from mini_ml_book.notebooks import cells, prose
from tests import BOOK

MAP, GLOSSARY = (
    (BOOK / "reference" / name).read_text("utf-8") for name in ("lecture-notes.md", "glossary.md")
)
GUIDE = re.compile(
    r'# .+\n\n<details lang="zh-Hans"><summary>中文导读</summary>\n\n'
    r"\*\*问题\*\*：.+\n\n\*\*结论\*\*：.+\n\n"
    r"\*\*术语\*\*：(?P<terms>.+)。\n\n\*\*讲义\*\*：(?P<notes>.+)\n\n</details>\n\n"
)
every_chapter = pytest.mark.parametrize(
    "chapter", sorted(BOOK.glob("[0-9]*.ipynb")), ids=lambda path: path.stem
)


def guide(chapter):
    found = GUIDE.match(cells(chapter)[0].source)
    assert found, "Under the title, put a guide in the form of chapter 2's."
    return found


@every_chapter
def test_a_guide_has_about_200_characters(chapter):
    assert 150 <= len(re.findall("[一-鿿]", guide(chapter)[0])) <= 250


@every_chapter
def test_a_guide_names_the_sections_that_the_map_gives_its_chapter(chapter):
    mapped = [
        (notes, number)
        for notes, table in re.findall(r"^## (LC|CC): (.+?)(?=^## )", MAP, re.M | re.S)
        for number in re.findall(rf"^\| ([\d.]+) .*/{chapter.name}", table, re.M)
    ]
    line = guide(chapter)["notes"]
    named = [
        (notes, number)
        for notes, numbers in re.findall("（(LC|CC)）第 (.+?) 节", line)
        for number in numbers.split("、")
    ]
    assert named == mapped
    assert "](reference/lecture-notes.md)" in line
    assert (
        ("超出了讲义" in line)
        == ("goes beyond the lecture notes" in prose(chapter))
        != bool(mapped)
    )


@every_chapter
def test_a_guide_translates_its_terms_as_the_glossary_does(chapter):
    pairs = {
        f"{chinese}（{english}）"
        for names, translations in re.findall(r"^\| \[(.+?)\]\(.+?\) \| (.+?) \|", GLOSSARY, re.M)
        for english in names.split(", ")
        for chinese in translations.split(", ")
    }
    assert set(guide(chapter)["terms"].split("、")) - pairs == set()
