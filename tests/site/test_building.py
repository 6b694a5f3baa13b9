"""The book's extensions, on a book of two pages."""

import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest

from tests import ROOT


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    book = tmp_path_factory.mktemp("book")
    cells = [
        nbformat.v4.new_markdown_cell("# Trial"),
        nbformat.v4.new_code_cell("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), book / "plot.ipynb")
    (book / "index.md").write_text("<!-- generated: download -->\n\n```{toctree}\nplot\n```\n")
    (book / "patients.csv").write_text("private\n")
    (book / "conf.py").write_text(
        f"import os, sys\nsys.path.append({str(ROOT / 'book' / '_ext')!r})\n"
        "os.environ.update(GITHUB_SERVER_URL='https://example.org', GITHUB_REPOSITORY='a/b')\n"
        "extensions = ['myst_nb', 'book_cells', 'book_download', 'book_reference']\n"
        "exclude_patterns = ['_build']\n"
    )
    subprocess.run([sys.executable, "-m", "sphinx", "-qW", book, book / "_build"], check=True)
    return book / "_build"


def test_a_plain_matplotlib_figure_is_shown(built):
    assert 'alt="A plot."' in (built / "plot.html").read_text("utf-8")


def test_the_repository_is_named_when_the_workflow_knows_it(built):
    assert 'href="https://example.org/a/b"' in (built / "index.html").read_text("utf-8")


def test_the_download_needs_no_git_and_leaves_out_stray_files(built):
    with ZipFile(built / "classification-course.zip") as archive:
        assert [Path(name).name for name in archive.namelist()] == ["index.md", "plot.ipynb"]
