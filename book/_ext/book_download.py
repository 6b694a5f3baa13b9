"""Offer the whole course as a zip file, and each notebook as a file that the browser saves."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from sphinx.application import Sphinx

_NAME = "classification-course"
# Only what matches is published, so a table or a note left in the folder stays private.
_SOURCES = {
    ".": "README.md CHANGELOG.md Makefile *.toml *.yml .gitignore",
    ".ci": "*",
    ".github": "**/*.yml",
    "book": "_ext/*.py _ext/templates/*.html _static/**/*",
    "book/_runtime": "*.py *.js *.txt package.json .npmrc licences/*",
    "book/mini_ml_book": "**/*.py py.typed **/*.js **/*.css **/*.mplstyle",
    "mini_ml": "**/*.py py.typed",
    "tests": "**/*.py **/*.cfg **/*.txt **/*.json stored/*/*.pickle stored/*/*.csv",
}


def offer() -> str:
    """How to get the course, for a page in ``book``. GitHub's workflows name the repository."""
    text = f'<a href="../{_NAME}.zip" download>Download the course</a> and unpack it.'
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        address = f"{os.environ['GITHUB_SERVER_URL']}/{repository}"
        text += f" Or clone [its repository]({address}): `git clone {address} {_NAME}`."
    return text


def _sources(root: Path) -> Iterator[Path]:
    for folder, patterns in _SOURCES.items():
        for pattern in patterns.split():
            yield from filter(Path.is_file, (root / folder).glob(pattern))


def _write(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    root, site = Path(app.srcdir), Path(app.outdir)
    pages = [Path(app.env.doc2path(name)) for name in app.env.found_docs]
    with ZipFile(site / f"{_NAME}.zip", "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted({*_sources(root), *pages}):
            archive.write(path, _NAME / path.relative_to(root))
    # A page opened from disk may neither read nor save a file, but it may run a script.
    for path in (page for page in pages if page.suffix == ".ipynb"):
        script = f"document.currentScript.notebook = {json.dumps(path.read_text('utf-8'))};\n"
        (site / "_sources" / f"{path.relative_to(root)}.js").write_text(script, "utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("build-finished", _write)
    return {"parallel_read_safe": True}
