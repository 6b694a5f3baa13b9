"""A reader may change an experiment; the book itself may not say anything false."""

import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from mini_ml_book.checks import NOTE, STRICT
from mini_ml_book.notebooks import code, notebooks, read
from tests import BOOK, ROOT

pytestmark = pytest.mark.deep

NOTEBOOKS = notebooks(BOOK)
SEED = re.compile(r"(random_state ?= ?|seed ?= ?|default_rng\()(\d+)")


def program(notebook):
    return "\n".join(code(notebook))


def run(arguments, folder, **options):
    """Run a command of this environment as a reader would, for whom a false claim is a note."""
    settings = {name: value for name, value in os.environ.items() if name != STRICT}
    command = [Path(sys.executable).with_name(arguments[0]), *arguments[1:]]
    settings |= {"MPLBACKEND": "agg", "PYTHONUTF8": "1"}
    return subprocess.run(
        command, cwd=folder, env=settings, capture_output=True, encoding="utf-8", **options
    )


@pytest.mark.parametrize(
    "notebook", [path for path in NOTEBOOKS if SEED.search(program(path))], ids=lambda p: p.stem
)
def test_a_notebook_runs_to_its_end_with_other_seeds(notebook, tmp_path):
    changed = SEED.sub(lambda seed: f"{seed[1]}{int(seed[2]) + 1}", program(notebook))
    result = run(["python", "-"], tmp_path, input=changed + "\nprint('the end')")
    assert result.stdout.endswith("the end\n"), result.stderr[-3000:]
    assert NOTE in result.stdout or not notebook.name.startswith("01")


@pytest.mark.parametrize("command", ["pytest", "jupyter-book build ."])
@pytest.mark.parametrize("line", ["claim({} == 2)", "check_close('two', {}, 2, quoted=True)"])
def test_a_false_claim_fails_the_plain_commands_of_the_conda_route(command, line, tmp_path):
    """The project's own settings, around a book of one cell."""
    tests = ["tests/__init__.py", "tests/plugin.py", "tests/book/nbval-sanitize.cfg"]
    for name in ["pyproject.toml", "_config.yml", *tests]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes((ROOT / name).read_bytes())
    (tmp_path / "book").mkdir()
    for name in ["_ext", "_static"]:
        (tmp_path / "book" / name).symlink_to(BOOK / name)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/page\n")
    source = "from mini_ml.course import check_close, claim\n" + line.format(1)
    page = read(NOTEBOOKS[0])
    page.cells = [nbformat.v4.new_markdown_cell("# Page"), nbformat.v4.new_code_cell(source)]
    nbformat.write(page, tmp_path / "book" / "page.ipynb")
    result = run(command.split(), tmp_path)
    assert result.returncode != 0
    assert "this cell does not bear out" in result.stdout + result.stderr
