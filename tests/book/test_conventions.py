"""The conventions that every notebook keeps."""

import json
import re

import pytest

from mini_ml_book.checks import NOTE
from mini_ml_book.notebooks import cells, notebooks, outputs, prose, tags
from tests import BOOK

CHAPTERS = notebooks(BOOK)
every_chapter = pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)


@every_chapter
def test_no_cell_escapes_the_comparison_of_outputs(chapter):
    for cell in cells(chapter):
        assert set(tags(cell)) <= {"hide-input", "exercise"}
        assert "NBVAL" not in cell["source"]
        assert cell["cell_type"] == "markdown" or cell["execution_count"]


@every_chapter
def test_a_cell_folded_on_the_site_is_folded_in_jupyterlab(chapter):
    for cell in cells(chapter):
        collapsed = cell["metadata"].get("jupyter", {}).get("source_hidden", False)
        assert collapsed == ("hide-input" in tags(cell))


@every_chapter
def test_text_uses_no_syntax_that_only_the_site_understands(chapter):
    assert not re.search(r"```\{|^:::|\{(ref|doc|cite|eq)\}`|\\newcommand", prose(chapter), re.M)


@every_chapter
def test_outputs_hold_no_warning_and_every_figure_has_alt_text(chapter):
    for output in outputs(chapter):
        assert output.get("name") != "stderr"
        if "image/png" in output.get("data", {}):
            assert output["metadata"]["image/png"]["alt"]


@every_chapter
def test_no_assert_can_stop_a_reader_and_no_stored_claim_is_false(chapter):
    for cell in cells(chapter):
        assert cell["cell_type"] != "code" or not re.search(r"^\s*assert ", cell["source"], re.M)
        assert NOTE not in json.dumps(cell.get("outputs"), ensure_ascii=False)


@pytest.mark.parametrize("chapter", sorted(BOOK.glob("[0-9]*.ipynb")), ids=lambda path: path.stem)
def test_a_chapter_shows_a_picture_within_its_first_ten_cells(chapter):
    shown = [output for cell in cells(chapter)[:10] for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in shown)
